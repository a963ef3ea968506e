#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "spec/json_graph.hpp"

namespace weft::spec {
namespace {

using Json = nlohmann::json;

// Format 1 put a node, and each dependency, under its name.
void move_names_inside(Json& node) {
    if (!node.is_object() || node.size() != 1) throw Error("a node is not under its name");
    Json inner = std::move(node.front());
    inner["name"] = node.begin().key();
    Json edges = Json::array();
    for (const auto& edge : inner["dependencies"].items()) {
        edges.emplace_back(edge.value())["name"] = edge.key();
    }
    inner["dependencies"] = std::move(edges);
    node = std::move(inner);
}

}  // namespace

void upgrade_node(Json& node, int version) {
    if (version == 1) move_names_inside(node);
    if (node.contains("external")) {
        Json& external = node["external"];
        if (external.contains("module")) {
            Json& modules = external["module"];
            if (modules.is_boolean()) modules = nullptr;
            if (modules.is_string()) modules = Json::array({modules});
        }
        if (!external.is_object()) node.erase("external");
    }
    for (Json& edge : node["dependencies"]) {
        if (edge.contains("parameters")) continue;
        edge["parameters"] = {{"deptypes", edge.at("type")}, {"virtuals", Json::array()}};
        edge.erase("type");
    }
    if (node["dependencies"].empty()) node.erase("dependencies");
    node["annotations"]["original_specfile_version"] = version;
    if (node.contains("compiler")) {
        const Json& compiler = node["compiler"];
        node["annotations"]["compiler"] =
            fmt::format("{}@={}", compiler.at("name").get<std::string>(),
                        compiler.at("version").get<std::string>());
        node.erase("compiler");
    }
}

}  // namespace weft::spec

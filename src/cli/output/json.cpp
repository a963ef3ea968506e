#include "cli/output/json.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "spec/json.hpp"

namespace weft::cli {

std::string json_text(const Json& json, int indent) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void print_json(const Json& json) {
    fmt::print("{}\n", json_text(json));
}

Json records(const std::vector<std::string>& keys,
             const std::vector<std::vector<std::string>>& rows) {
    Json all = Json::array();
    for (const std::vector<std::string>& row : rows) {
        Json& record = all.emplace_back();
        for (std::size_t at = 0; at < keys.size(); ++at)
            record[keys[at]] = at < row.size() ? Json(row[at]) : Json();
    }
    return all;
}

void print_nodes_as_json(const std::vector<spec::NodePtr>& nodes) {
    std::vector<std::string> texts;
    texts.reserve(nodes.size());
    for (const spec::NodePtr& node : nodes) texts.push_back(spec::node_to_json(*node));
    fmt::print("[{}]\n", join(texts, ","));
}

}  // namespace weft::cli

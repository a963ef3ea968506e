#include "spec/node_table.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "spec/json_graph.hpp"
#include "spec/json_node.hpp"
#include "spec/vet.hpp"

namespace weft::spec {
namespace {

using Json = nlohmann::json;

// Format 1 has {NAME: {...}} for {"name": NAME, ...}, in a node and in its dependencies.
Json with_names_inside(const Json& object) {
    auto named = Json::array();
    for (const auto& item : object.items()) named.emplace_back(item.value())["name"] = item.key();
    return named;
}

void modernise(Json& entry) {
    if (!entry.contains("name")) entry = Json(with_names_inside(entry).at(0));
    Json& edges = entry["dependencies"];
    if (edges.is_object()) edges = with_names_inside(edges);

    Json& external = entry["external"];
    if (!external.is_object()) {
        external = nullptr;
    } else if (Json& modules = external["module"]; !modules.is_array()) {
        modules = modules.is_string() ? Json::array({modules}) : Json();
    }
}

// A name and a version. `spack reindex` moves them from the attribute to an annotation.
std::optional<std::pair<std::string, std::string>> compiler_named_in(const Json& entry) {
    if (const auto compiler = entry.find("compiler"); compiler != entry.end())
        return {{compiler->at("name"), compiler->at("version")}};
    const auto notes = entry.find("annotations");
    if (notes == entry.end()) return {};
    const std::string text = replace_all(notes->value("compiler", ""), "@=", "@");
    const auto parts = split_once(text, '@');
    if (!parts) return {};
    return {{std::string(parts->first), std::string(parts->second)}};
}

}  // namespace

void NodeTable::add(const std::string& hash, Json entry) {
    const auto [found, is_new] = slots_.try_emplace(hash);
    if (!is_new) return;
    Slot& slot = found->second;
    try {
        read(hash, entry, slot);
    } catch (const Json::exception& error) {
        slot.fault = "/" + hash + ": " + reason(error);
    } catch (const Error& error) {
        slot.fault = "/" + hash + ": " + error.what();
    }
}

void NodeTable::add_graph(Json document) {
    Json& nodes = document.at("spec").at("nodes");
    // In format 2 an edge may hold another kind of hash, but no two nodes share a name.
    std::map<std::string, std::string> hashes;
    for (const Json& entry : nodes) hashes.emplace(entry.at("name"), entry.at("hash"));
    for (Json& entry : nodes) {
        for (Json& edge : entry["dependencies"]) {
            if (!edge.contains("hash")) edge["hash"] = hashes[edge.at("name")];
        }
        const std::string hash = entry["hash"];
        add(hash, std::move(entry));
    }
}

void NodeTable::read(const std::string& hash, Json& entry, Slot& slot) {
    modernise(entry);
    entry["hash"] = hash;
    slot.draft = read_attributes(entry);
    for (const Json& edge : entry["dependencies"]) {
        const bool is_old = edge.contains("type");  // before format 4, with no virtuals
        Reference reference{edge.at("name"), edge.at("hash")};
        for (const Json& type : is_old ? edge["type"] : edge.at("parameters").at("deptypes"))
            reference.types |= parse_deptypes(type.get_ref<const std::string&>());
        if (!is_old) edge["parameters"].at("virtuals").get_to(reference.virtuals);
        for (const auto& name : reference.virtuals) vet_name(name);
        slot.references.push_back(std::move(reference));
    }
    if (const auto named = compiler_named_in(entry); named && !slot.draft.external) {
        slot.draft.dependencies.push_back({compiler_for(slot.draft, named->first, named->second),
                                           dep::build,
                                           {"c", "cxx", "fortran"}});
    }
}

NodePtr NodeTable::compiler_for(const Node& node, const std::string& name,
                                const std::string& version) {
    NodePtr& compiler = compilers_[name + '@' + version + ' ' + node.arch.os + node.arch.target];
    if (!compiler) {
        NodePtr made = seal({.name = std::string(compiler_package(name)),
                             .repo = "builtin",
                             .version = Version::parse(version),
                             .arch = node.arch,
                             .external = External{}});
        vet(*made);
        // Its hash comes from its content, so it wins over a record that claims the same.
        slots_[made->hash].node = made;
        compiler = std::move(made);
    }
    return compiler;
}

bool NodeTable::lacks_dependency_of(const std::string& hash) const {
    return std::ranges::any_of(slots_.at(hash).references,
                               [&](const Reference& each) { return !slots_.contains(each.hash); });
}

NodePtr NodeTable::link(Slot& slot, int depth) {
    if (slot.node) return slot.node;
    if (!slot.fault.empty()) throw Error(slot.fault);
    const std::string label = slot.draft.name + '/' + slot.draft.hash.substr(0, 7);
    if (std::exchange(slot.started, true)) throw Error(label + " depends on itself");
    for (Reference& reference : slot.references) {
        try {
            const auto found = slots_.find(reference.hash);
            if (found == slots_.end()) {
                throw Error(label + " needs " + reference.name + '/' + reference.hash.substr(0, 7) +
                            ", of which there is no record");
            }
            Slot& below = found->second;
            auto child = depth < max_chain ? link(below, depth + 1) : nullptr;
            if (!child || below.height >= max_chain)
                throw Error("dependencies nest more than 1000 deep");
            slot.height = std::max(slot.height, below.height + 1);
            slot.draft.dependencies.push_back(
                {std::move(child), reference.types, std::move(reference.virtuals)});
        } catch (const Error& error) {
            if ((reference.types & (dep::link | dep::run)) == 0) continue;  // it runs without
            slot.fault = error.what();
            throw;
        }
    }
    slot.references = {};
    return slot.node = seal(std::move(slot.draft));
}

}  // namespace weft::spec

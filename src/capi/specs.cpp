#include <nlohmann/json.hpp>
#include <unordered_map>

#include "base/error.hpp"
#include "calls.hpp"
#include "capi.h"
#include "spec/format.hpp"
#include "spec/json.hpp"

using nlohmann::json;
using weft::capi::text_call;
using weft::capi::truth_call;
using namespace weft::spec;

struct weft_graph {
    std::unordered_map<std::string, NodePtr> nodes;  // by hash
    std::unordered_map<std::string, std::string> prefixes;
};

namespace {

json describe(const Variant& variant) {
    constexpr std::array kinds{"boolean", "single", "multi"};
    return {{"name", variant.name},
            {"kind", kinds.at(static_cast<std::size_t>(variant.kind))},
            {"values", variant.values},
            {"exact", variant.exact},
            {"propagate", variant.propagate},
            {"text", variant.str()}};
}

json describe(Spec spec) {
    json out{{"text", spec.str()},
             {"name", spec.name},
             {"namespace", spec.repo},
             {"hash", spec.hash},
             {"versions", spec.versions.str()},
             {"arch", json::array({spec.arch.platform, spec.arch.os, spec.arch.target})},
             {"variants", json::array()},
             {"flags", json::array()},
             {"edges", json::array()}};
    for (const auto& variant : spec.variants) out["variants"].push_back(describe(variant));
    for (const auto& flag : spec.flags) {
        out["flags"].push_back(json::array({flag.kind, flag.value}));
    }
    for (const auto& edge : spec.edges) {
        out["edges"].push_back({{"spec", edge.spec.str()},
                                {"types", edge.types},
                                {"virtuals", edge.virtuals},
                                {"direct", edge.direct},
                                {"when", edge.when ? edge.when->str() : ""}});
    }
    spec.edges.clear();
    out["node_text"] = spec.str();
    return out;
}

json describe(const Node& node) {
    auto out = describe(node.attributes());
    out["patches"] = node.patches;
    out["package_hash"] = node.package_hash;
    if (const auto& external = node.external) {
        out["external"] = {{"path", external->prefix},
                           {"modules", external->modules},
                           {"extra_attributes", external->extra_attributes}};
    }
    for (const auto& edge : node.dependencies) {
        out["edges"].push_back(
            {{"hash", edge.node->hash}, {"types", edge.types}, {"virtuals", edge.virtuals}});
    }
    return out;
}

}  // namespace

const char* weft_spec_describe(const char* spec) {
    return text_call([&] { return describe(Spec::parse(spec)).dump(); });
}

const char* weft_spec_constrain(const char* a, const char* b) {
    return text_call([&] {
        auto spec = Spec::parse(a);
        spec.constrain(Spec::parse(b));
        return spec.str();
    });
}

// Formats are for nodes. A detected external is nearly one: it has a single version.
const char* weft_spec_format(const char* spec, const char* pattern) {
    return text_call([&] {
        const auto parsed = Spec::parse(spec);
        const auto version = parsed.versions.single().value_or(Version());
        return format(
            {parsed.name, parsed.repo, version, parsed.variants, {}, parsed.flags, parsed.arch},
            pattern);
    });
}

int weft_spec_satisfies(const char* a, const char* b) {
    return truth_call([&] { return Spec::parse(a).satisfies(Spec::parse(b)); });
}

int weft_spec_intersects(const char* a, const char* b) {
    return truth_call([&] { return Spec::parse(a).intersects(Spec::parse(b)); });
}

weft_graph* weft_graph_new() {
    return new weft_graph;
}

void weft_graph_free(weft_graph* graph) {
    delete graph;
}

const char* weft_graph_add(weft_graph* graph, const char* document) {
    return text_call([&] {
        const auto roots = roots_from_json(document);
        for (const auto& node : postorder(roots)) graph->nodes.try_emplace(node->hash, node);
        std::string hashes;
        for (const auto& root : roots) hashes += root->hash + ' ';
        return hashes;
    });
}

int weft_node_set_prefix(weft_graph* graph, const char* hash, const char* prefix) {
    return truth_call([&] { return graph->prefixes.insert_or_assign(hash, prefix).second; });
}

const char* weft_node_describe(weft_graph* graph, const char* hash) {
    return text_call([&] { return describe(*graph->nodes.at(hash)).dump(); });
}

const char* weft_node_json(weft_graph* graph, const char* hash) {
    return text_call([&] { return to_json(graph->nodes.at(hash)); });
}

const char* weft_node_find(weft_graph* graph, const char* hash, const char* name) {
    return text_call([&] {
        const auto* found = graph->nodes.at(hash)->find(name);
        return found != nullptr ? found->hash : "";
    });
}

const char* weft_node_format(weft_graph* graph, const char* hash, const char* pattern) {
    const auto prefix = [&](const Node& node) {
        const auto found = graph->prefixes.find(node.hash);
        if (found == graph->prefixes.end()) throw weft::Error(node.name + " has no prefix");
        return found->second;
    };
    return text_call([&] { return format(*graph->nodes.at(hash), pattern, {.prefix = prefix}); });
}

int weft_node_satisfies(weft_graph* graph, const char* hash, const char* spec,
                        weft_provides provides) {
    const auto ask = [&](const Node& provider, const Spec& wanted) {
        return provides(provider.hash.c_str(), wanted.str().c_str()) != 0;
    };
    return truth_call([&] { return graph->nodes.at(hash)->satisfies(Spec::parse(spec), ask); });
}

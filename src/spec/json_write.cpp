#include <algorithm>
#include <unordered_set>

#include "spec/json.hpp"
#include "spec/json_node.hpp"
#include "spec/lexical.hpp"
#include "spec/target.hpp"

namespace weft::spec {
namespace {

// Every value is followed by a comma, and closing a bracket takes the last one back.
class Writer {
public:
    void open(char bracket) { out_ += bracket; }
    void close(char bracket) {
        if (out_.back() == ',') out_.pop_back();
        out_ += bracket;
        out_ += ',';
    }
    Writer& key(std::string_view name) {
        text(name);
        out_.back() = ':';
        return *this;
    }
    void raw(std::string_view json) {
        out_ += json;
        out_ += ',';
    }
    void text(std::string_view value) {
        const auto is_special = [](unsigned char c) { return c < ' ' || c == '"' || c == '\\'; };
        out_ += '"';
        while (true) {
            const auto* special = std::ranges::find_if(value, is_special);
            out_.append(value.begin(), special);
            if (special == value.end()) break;
            escape(*special);
            value = {special + 1, value.end()};
        }
        out_ += "\",";
    }
    template <typename Texts>
    void list(const Texts& values) {
        open('[');
        for (const auto& value : values) text(value);
        close(']');
    }
    void words(std::string_view spaced) {
        open('[');
        if (!spaced.empty()) lexical::each_piece(spaced, ' ', [&](auto word) { text(word); });
        close(']');
    }
    std::string finish() && {
        out_.pop_back();
        return std::move(out_);
    }

private:
    void escape(char c) {
        constexpr std::string_view hex = "0123456789abcdef";
        if (c == '"' || c == '\\') {
            out_ += {'\\', c};
        } else {
            out_ += {'\\', 'u', '0', '0', hex[c >> 4], hex[c & 15]};
        }
    }

    std::string out_;
};

void write_target(Writer& out, const std::string& name) {
    const auto* target = find_target(name);
    if (target == nullptr || target->vendor == "generic") return out.text(name);
    out.open('{');
    out.key("name").text(name);
    out.key("vendor").text(target->vendor);
    out.key("features").words(target->features);
    out.key("generation").raw(std::to_string(target->generation));
    out.key("parents").words(target->parents);
    out.key("cpupart").text(target->cpu_part);
    out.close('}');
}

void write_variant(Writer& out, const Variant& variant) {
    out.key(variant.name);
    if (variant.kind == Variant::Kind::multi || variant.values.size() != 1) {
        out.list(variant.values);
    } else if (variant.kind == Variant::Kind::boolean) {
        out.raw(variant.values[0] == "true" ? "true" : "false");
    } else {
        out.text(variant.values[0]);
    }
}

void write_parameters(Writer& out, const Node& node) {
    out.key("parameters").open('{');
    if (node.patches.empty()) {
        for (const auto& variant : node.variants) write_variant(out, variant);
    } else {
        for (const auto& variant : node.attributes().variants) write_variant(out, variant);
    }
    for (const auto kind : lexical::flag_kinds) {
        out.key(kind).open('[');
        for (const auto& flag : node.flags) {
            if (flag.kind == kind) out.text(flag.value);
        }
        out.close(']');
    }
    out.close('}');
}

void write_external(Writer& out, const External& external) {
    out.key("external").open('{');
    out.key("path");
    external.prefix.empty() ? out.raw("null") : out.text(external.prefix);
    out.key("module");
    external.modules.empty() ? out.raw("null") : out.list(external.modules);
    out.key("extra_attributes");
    external.extra_attributes.empty() ? out.raw("{}") : out.raw(external.extra_attributes);
    out.close('}');
}

void write_dependency(Writer& out, const Dependency& edge) {
    out.open('{');
    out.key("name").text(edge.node->name);
    out.key("hash").text(edge.node->hash);
    out.key("parameters").open('{');
    out.key("deptypes").list(deptype_names(edge.types));
    out.key("virtuals").list(edge.virtuals);
    out.close('}');
    out.close('}');
}

enum class Purpose : std::uint8_t { document, hashing };

void write_node(Writer& out, const Node& node, Purpose purpose) {
    out.open('{');
    out.key("name").text(node.name);
    out.key("version").text(node.version.str());
    out.key("arch").open('{');
    out.key("platform").text(node.arch.platform);
    out.key("platform_os").text(node.arch.os);
    out.key("target");
    purpose == Purpose::hashing ? out.text(node.arch.target) : write_target(out, node.arch.target);
    out.close('}');
    out.key("namespace").text(node.repo);
    write_parameters(out, node);
    if (node.external) write_external(out, *node.external);
    if (!node.patches.empty()) out.key("patches").list(node.patches);
    if (!node.package_hash.empty()) out.key("package_hash").text(node.package_hash);
    if (!node.dependencies.empty()) {
        out.key("dependencies").open('[');
        for (const auto& edge : node.dependencies) write_dependency(out, edge);
        out.close(']');
    }
    if (purpose == Purpose::document) {
        out.key("annotations").raw(R"({"original_specfile_version":5})");
        out.key("hash").text(node.hash);
    }
    out.close('}');
}

void write_graph(Writer& out, const Node& node, std::unordered_set<std::string_view>& seen) {
    if (!seen.insert(node.hash).second) return;
    write_node(out, node, Purpose::document);
    for (const auto& edge : node.dependencies) write_graph(out, *edge.node, seen);
}

}  // namespace

std::string to_json(const std::vector<NodePtr>& roots) {
    Writer out;
    out.open('{');
    out.key("spec").open('{');
    out.key("_meta").raw(R"({"version":5})");
    out.key("nodes").open('[');
    std::unordered_set<std::string_view> seen;
    for (const auto& root : roots) write_graph(out, *root, seen);
    out.close(']');
    out.close('}');
    out.close('}');
    return std::move(out).finish();
}

std::string node_to_json(const Node& node) {
    Writer out;
    write_node(out, node, Purpose::document);
    return std::move(out).finish();
}

std::string hashed_text(const Node& node) {
    Writer out;
    write_node(out, node, Purpose::hashing);
    return std::move(out).finish();
}

}  // namespace weft::spec

// A field is `{` [label] [`^`dependency`.`] attribute `}`. The label ("@", "/", " os=") is printed
// only when the attribute has a value.

#include "spec/format.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "spec/lexical.hpp"
#include "spec/print.hpp"
#include "spec/target.hpp"

namespace weft::spec {
namespace {

using lexical::npos;

constexpr std::string_view green = "0;32", cyan = "0;36", magenta = "0;35", blue = "0;94",
                           grey = "0;90";

struct Value {
    std::optional<std::string> text;  // none when the node has no such thing
    std::string_view color;
};

Value unless_empty(const std::string& text, std::string_view color = {}) {
    return {text.empty() ? std::nullopt : std::optional(text), color};
}

bool serves(const Dependency& edge, std::string_view language) {
    return std::ranges::find(edge.virtuals, language) != edge.virtuals.end();
}

constexpr std::array<std::string_view, 3> languages{"c", "cxx", "fortran"};

// " %c,cxx=gcc@12.2.0"
std::string compilers(const Node& node) {
    std::string out;
    for (const auto& edge : node.dependencies) {
        if (std::ranges::none_of(languages, [&](auto name) { return serves(edge, name); }))
            continue;
        out.append(" %").append(join(edge.virtuals, ",")).append("=");
        out.append(legacy_compiler_name(edge.node->name))
            .append("@")
            .append(edge.node->version.str());
    }
    return out;
}

Value compiler(const Node& node, std::string_view attribute) {
    for (const auto language : languages) {
        for (const auto& edge : node.dependencies) {
            if (!serves(edge, language)) continue;
            if (attribute == "name") return {edge.node->name, green};
            if (!attribute.empty()) return {edge.node->version.str(), green};
            return {format(*edge.node, "{name}{@version}{/hash}"), green};
        }
    }
    return {"none"};
}

std::vector<Variant> shown_variants(const Node& node) {
    if (node.patches.empty()) return node.variants;
    auto variants = node.attributes().variants;
    for (auto& digest : std::ranges::find(variants, "patches", &Variant::name)->values) {
        digest = digest.substr(0, 7);
    }
    return variants;
}

// "shared" or "shared.value".
Value variant(const Node& node, std::string_view attribute) {
    const bool value_only = attribute.ends_with(".value");
    const auto name = attribute.substr(0, value_only ? attribute.rfind('.') : npos);
    const auto variants = shown_variants(node);
    const auto found = std::ranges::find(variants, name, &Variant::name);
    if (found == variants.end()) {
        throw Error(node.name + " has no variant '" + std::string(name) + "'");
    }
    if (!value_only) return {found->str(), blue};
    if (found->kind != Variant::Kind::boolean) return {join(found->values, ","), blue};
    return {found->values[0] == "true" ? "True" : "False", blue};
}

std::optional<Value> architecture(const Arch& arch, std::string_view part) {
    if (part.empty()) return Value{arch.platform + '-' + arch.os + '-' + arch.target, magenta};
    if (part == "platform") return unless_empty(arch.platform, magenta);
    if (part == "os") return unless_empty(arch.os, magenta);
    if (part == "target" || part == "target.name") return unless_empty(arch.target, magenta);
    if (const auto* target = find_target(arch.target); part == "target.family") {
        return Value{target != nullptr ? std::string(target->family().name) : arch.target, magenta};
    }
    return std::nullopt;
}

std::optional<Value> version(const Version& version, std::string_view form) {
    auto text = version.str();
    const auto is_separator = [](char c) { return c == '.' || c == '-' || c == '_'; };
    if (form == "dotted" || form == "dashed" || form == "underscored") {
        std::ranges::replace_if(text, is_separator,
                                form == "dotted"   ? '.'
                                : form == "dashed" ? '-'
                                                   : '_');
    } else if (form == "joined") {
        std::erase_if(text, is_separator);
    } else if (form == "up_to_1" || form == "up_to_2" || form == "up_to_3") {
        const auto parts = version.components();
        const auto count = std::min<std::size_t>(form.back() - '0', parts.size());
        if (count > 0) text.assign(parts[0].begin(), parts[count - 1].end());
    } else if (!form.empty()) {
        return std::nullopt;
    }
    return unless_empty(text, cyan);
}

std::optional<Value> hash(const Node& node, std::string_view length) {
    std::size_t count = npos;
    if (!lexical::consists_of(length, lexical::digit)) return std::nullopt;
    std::from_chars(length.data(), length.data() + length.size(), count);
    return Value{node.hash.substr(0, count), grey};
}

std::optional<Value> lookup(const Node& node, std::string_view path, const FormatOptions& options) {
    const auto head = path.substr(0, path.find_first_of(".:"));
    const auto rest = path.substr(std::min(head.size() + 1, path.size()));
    if (head == "hash") return hash(node, rest);
    if (head == "version") return version(node.version, rest);
    if (head == "arch" || head == "architecture") return architecture(node.arch, rest);
    if (head == "platform" || head == "os" || head == "target")
        return architecture(node.arch, path);
    if (head == "variants" && !rest.empty()) return variant(node, rest);
    if (head == "compiler" && (rest.empty() || rest == "name" || rest.starts_with("version"))) {
        return compiler(node, rest);
    }
    if (path == "name") return Value{node.name};
    if (path == "fullname") return Value{node.repo + '.' + node.name};
    if (path == "namespace") return unless_empty(node.repo);
    if (path == "versions") return Value{VersionSet(node.version).str(), cyan};
    if (path == "variants") return Value{variants_text(shown_variants(node)), blue};
    if (path == "compiler_flags") return Value{flags_text(node.flags), green};
    if (path == "compilers") return Value{compilers(node), green};
    if (path == "external") return Value{node.external ? "True" : "False"};
    if (path == "external_path")
        return node.external ? unless_empty(node.external->prefix) : Value{};
    if (path == "namespace_if_anonymous" || path == "abstract_hash") return Value{};
    if (path == "prefix" && node.external) return Value{node.external->prefix};
    if (path == "prefix" && options.prefix) return Value{options.prefix(node)};
    return std::nullopt;
}

std::size_t label_length(std::string_view field) {
    const std::size_t sigil = field.starts_with(' ') ? 1 : 0;
    if (field.find_first_of("@%/") == sigil) return sigil + 1;
    const auto end = lexical::skip(field, 0, lexical::identifier | lexical::space);
    return end > 0 && field.substr(end).starts_with('=') ? end + 1 : 0;
}

void append_field(std::string& out, const Node& root, std::string_view field,
                  const FormatOptions& options) {
    const auto label = field.substr(0, label_length(field));
    auto path = field.substr(label.size());
    const Node* node = &root;
    if (const auto dot = path.find('.'); path.starts_with('^') && dot != npos) {
        const auto name = path.substr(1, dot - 1);
        node = root.find(name);
        if (node == nullptr) throw Error(root.name + " does not depend on " + std::string(name));
        path.remove_prefix(dot + 1);
    }

    auto value = lookup(*node, path, options);
    if (!value) value = lookup(*node, to_lower(path), options);
    if (!value) {
        throw Error("the format field {" + std::string(field) + "} is not known",
                    "some that are: {name} {@version} {/hash:7} {variants} {architecture} "
                    "{compiler.name} {prefix} {^mpi.name}");
    }
    if (!value->text) return;
    const bool paint = options.color && !value->color.empty() && !value->text->empty();
    if (paint) out.append("\033[").append(value->color).append("m");
    out.append(label).append(*value->text);
    if (paint) out += "\033[0m";
}

}  // namespace

std::string format(const Node& node, std::string_view pattern, const FormatOptions& options) {
    std::string out;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const char c = pattern[i];
        if (c == '\\' && i + 1 < pattern.size()) {
            out += pattern[++i];
        } else if (c != '{' && c != '}') {
            out += c;
        } else if (const auto close = pattern.find('}', i); close != npos && close > i) {
            append_field(out, node, pattern.substr(i + 1, close - i - 1), options);
            i = close;
        } else {
            throw Error("the format '" + std::string(pattern) + "' has an unmatched '" + c + "'",
                        "write \\{ or \\} for a brace itself");
        }
    }
    return std::string(trim(out));
}

}  // namespace weft::spec

// Specs as Spack prints them, except where its text would not be read back as the same spec.

#include "spec/print.hpp"

#include <algorithm>
#include <tuple>

#include "spec/lexical.hpp"

namespace weft::spec {
namespace {

using lexical::quote;

std::string node_text(const Spec& spec, std::string_view name) {
    std::string out;
    const auto setting = [&](std::string_view key, const std::string& value) {
        if (value.empty()) return;
        out.append(" ").append(key).append("=");
        const bool is_bare = value[0] != '=' && lexical::consists_of(value, lexical::bare_value);
        out += is_bare ? value : quote(value);
    };
    const bool is_dotted = !name.empty() && !spec.repo.empty() &&
                           std::ranges::all_of(split(spec.repo, '.'), lexical::is_name);
    if (is_dotted) out = spec.repo + '.';
    out += name;
    if (!spec.versions.is_any()) out += '@' + spec.versions.str();
    out += flags_text(spec.flags) + variants_text(spec.variants);
    if (!is_dotted) setting("namespace", spec.repo);
    setting("platform", spec.arch.platform);
    setting("os", spec.arch.os);
    setting("target", spec.arch.target);
    if (!spec.hash.empty()) {
        // A value or a git ref would swallow the slash.
        const bool swallows =
            out.find('=') != std::string::npos || out.find("git.") != std::string::npos;
        out += (swallows && !out.ends_with(' ') ? " /" : "/") + spec.hash;
    }
    return std::string(trim(out));
}

std::string edge_text(const Edge& edge, bool direct) {
    const auto& spec = edge.spec;
    std::vector<std::string> attributes;
    if (edge.when) {
        const auto when = quote(edge.when->str());
        attributes.push_back("when=" +
                             (when[0] == '\'' || when[0] == '"' ? when : "'" + when + "'"));
    }
    if (edge.types != 0) attributes.push_back("deptypes=" + join(deptype_names(edge.types), ","));
    const auto virtuals = join(edge.virtuals, ",");
    if (!virtuals.empty() && spec.name.empty()) attributes.push_back("virtuals=" + virtuals);

    std::string out = !direct ? "^" : edge.propagate ? "%%" : "%";
    if (!attributes.empty()) out += '[' + join(attributes, " ") + "] ";
    if (!virtuals.empty() && !spec.name.empty()) out += virtuals + '=';
    const auto node = node_text(spec, direct ? legacy_compiler_name(spec.name) : spec.name);
    // Without the star, `^cxxstd=17` would make a package called 17 provide cxxstd.
    if (spec.name.empty() && node.find_first_of("@+~") != 0) out += '*';
    return out + node;
}

std::vector<const Edge*> edges_by_name(const Spec& spec) {
    std::vector<const Edge*> edges;
    edges.reserve(spec.edges.size());
    for (const auto& edge : spec.edges) edges.push_back(&edge);
    std::ranges::stable_sort(edges, [](const Edge* a, const Edge* b) {
        return std::tie(a->spec.name, a->types) < std::tie(b->spec.name, b->types);
    });
    return edges;
}

void append_edges(std::string& out, const Spec& spec) {
    const auto edges = edges_by_name(spec);
    for (const auto* edge : edges) {
        if (edge->direct) out += ' ' + edge_text(*edge, true);
    }
    // Only a `^` can carry a `%`, so a direct dependency that has its own is named again.
    for (const auto* edge : edges) {
        if (edge->direct && edge->spec.edges.empty()) continue;
        out += ' ' + edge_text(*edge, false);
        append_edges(out, edge->spec);
    }
}

}  // namespace

std::string Variant::str() const {
    if (kind == Kind::boolean && !values.empty()) {
        return std::string(propagate ? 2 : 1, values[0] == "true" ? '+' : '~') + name;
    }
    return name + (kind == Kind::multi && exact ? ":" : "") + (propagate ? "==" : "=") +
           quote(values.empty() ? "*" : join(values, ","));
}

std::string variants_text(const std::vector<Variant>& variants) {
    std::string switches;
    std::string settings;
    for (const auto& variant : variants) {
        if (variant.kind == Variant::Kind::boolean) {
            switches += variant.str();
        } else {
            settings += ' ' + variant.str();
        }
    }
    return switches + settings;
}

std::string flags_text(const std::vector<Flag>& flags) {
    if (flags.empty()) return {};
    std::string out;
    for (const auto kind : lexical::flag_kinds) {
        for (const bool propagate : {false, true}) {
            std::vector<std::string_view> values;
            for (const auto& flag : flags) {
                if (flag.kind == kind && flag.propagate == propagate) values.push_back(flag.value);
            }
            if (values.empty()) continue;
            out.append(" ").append(kind).append(propagate ? "==" : "=");
            out += quote(join(values, " "));
        }
    }
    return out + ' ';
}

std::string Spec::str() const {
    auto out = node_text(*this, name);
    append_edges(out, *this);
    if (out.starts_with(' ')) out.erase(0, 1);
    return out;
}

}  // namespace weft::spec

#include "cache/label.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "spec/database.hpp"
#include "spec/format.hpp"
#include "spec/path_format.hpp"

namespace weft::cache {
namespace {

using spec::as_file_name;

std::string compiler_label(const spec::Node& node) {
    if (const spec::Node* old = spec::legacy_compiler(node))
        return fmt::format("{}-{}", spec::legacy_compiler_name(old->name), old->version.str());
    for (const char* language : {"c", "cxx", "fortran"}) {
        for (const spec::Dependency& edge : node.dependencies) {
            if (std::ranges::count(edge.virtuals, language) > 0)
                return edge.node->name + '-' + edge.node->version.str();
        }
    }
    return "none-none";
}

std::string old_stem(const Label& label) {
    const auto& [name, version, hash, arch, compiler] = label;
    return as_file_name(fmt::format("{}-{}-{}-{}-{}", arch, compiler, name, version, hash));
}

}  // namespace

Label Label::of(const spec::Node& node) {
    const auto& [platform, os, target] = node.arch;
    return {node.name, node.version.str(), node.hash, fmt::format("{}-{}-{}", platform, os, target),
            compiler_label(node)};
}

std::string Label::manifest() const {
    return fmt::format("v3/manifests/spec/{}/{}.spec.manifest.json", name,
                       as_file_name(fmt::format("{}-{}-{}", name, version, hash)));
}

std::string Label::old_spec() const {
    return fmt::format("build_cache/{}.spec.json", old_stem(*this));
}

std::string Label::old_archive() const {
    return fmt::format("build_cache/{}/{}/{}/{}.spack", as_file_name(arch), as_file_name(compiler),
                       as_file_name(name + '-' + version), old_stem(*this));
}

std::string Label::tag() const {
    constexpr std::size_t longest = 128;
    std::string text = fmt::format("{}-{}-{}.spack", name, version, hash);
    const auto is_barred = [](unsigned char c) {
        return std::isalnum(c) == 0 && c != '.' && c != '-';
    };
    std::ranges::replace_if(text, is_barred, '_');
    if (text.size() > longest) text.erase(longest / 2, text.size() - longest);
    return text;
}

std::string hash_in(std::string_view entry) {
    entry.remove_prefix(entry.rfind('-') + 1);
    return std::string(entry.substr(0, entry.find('.')));
}

}  // namespace weft::cache

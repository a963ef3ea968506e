#include "store/layout.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "spec/format.hpp"
#include "spec/path_format.hpp"

namespace weft::store {
namespace {

using spec::as_file_name;

constexpr std::string_view placeholder = "__spack_path_placeholder__";

// Folders that bring the root to `length` characters, named as tools that relocate expect.
std::filesystem::path padding(const std::filesystem::path& root, std::size_t length) {
    const std::size_t used = root.native().size() + 1;
    if (length <= used) return {};
    std::string text;
    while (text.size() < length - used) text.append(placeholder) += '/';
    text.resize(length - used);
    if (text.ends_with('/')) text.back() = '_';
    return text;
}

// Each folder is formatted by itself, so that no value can add one or lead out of the root.
std::filesystem::path project(const spec::Node& node, std::string_view pattern) {
    std::filesystem::path place;
    for (const std::string& part : spec::folders_of(pattern)) {
        const auto name = as_file_name(spec::format(node, part));
        if (name.starts_with('.'))
            throw Error("a folder's name, '" + name + "', starts with a dot");
        if (!name.empty()) place /= name;
    }
    if (place.empty()) throw Error("it comes to nothing");
    return place;
}

}  // namespace

std::filesystem::path index_file(const std::filesystem::path& root) {
    return root / own_folder / "index.sqlite";
}

std::filesystem::path externals_folder(const std::filesystem::path& root) {
    return root / own_folder / "externals";
}

bool is_padding(std::string_view name) {
    return !name.empty() && (placeholder.starts_with(name) || name.starts_with(placeholder));
}

std::string folder_name(const spec::Node& node) {
    return as_file_name(fmt::format("{}-{}-{}", node.name, node.version.str(), node.hash));
}

std::string usual_place(const spec::Node& node) {
    return as_file_name(node.arch.platform + '-' + node.arch.target) + '/' + folder_name(node);
}

std::string projected_place(const spec::Node& node, const std::filesystem::path& root,
                            const Options& options) {
    const auto pad = padding(root, options.padded_length);
    for (const Projection& projection : options.projections) {
        if (!node.satisfies(projection.when, options.provides)) continue;
        try {
            return pad / project(node, projection.pattern);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: this projection gives {} no prefix: {}", projection.where,
                                    node.name, error.what()),
                        error.hint());
        }
    }
    return pad / usual_place(node);
}

}  // namespace weft::store

// `include`: the scopes that a scope brings in. Each lies just below the one that names it, and
// the first named is the strongest.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "config/scopes.hpp"

namespace weft::config {

constexpr std::size_t max_include_depth = 100;
constexpr std::size_t max_scopes = 1000;  // files that include each other twice multiply

// A file with its sha256, or else a git repository at the first of the three that is set.
struct RemoteInclude {
    std::string url;
    std::string sha256;
    std::string commit;
    std::string tag;
    std::string branch;
    std::filesystem::path copy;  // the file or the checkout, in the cache
};

// Makes `copy`, or throws an Error. It is called only while there is none.
using FetchInclude = std::function<void(const RemoteInclude&)>;

void add_includes(Scopes& scopes, const FetchInclude& fetch);

// A file of sections, with or without `spack:` above them.
[[nodiscard]] Scope file_scope(std::string name, const std::filesystem::path& file);

}  // namespace weft::config

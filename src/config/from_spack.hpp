// Spack's own scopes, as copies that weft can use.
//
// They are copied rather than included, because they name folders that Spack writes into and weft
// must not, and because `$spack` and relative paths would change their meaning.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/include.hpp"
#include "config/value.hpp"

namespace weft::config {

struct SpackCopy {
    struct Part {
        std::filesystem::path from;  // empty for Spack's defaults
        Value sections;
    };

    std::vector<Part> parts;            // weakest first
    std::vector<std::string> left_out;  // each "file:line: key"
};

// `root` is where Spack is, or empty if that is not known.
[[nodiscard]] SpackCopy copy_spack_settings(const std::filesystem::path& root,
                                            const FetchInclude& fetch, const Home& own);

}  // namespace weft::config

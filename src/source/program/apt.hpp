// The distribution's archive, as this machine reaches it. apt is asked rather than its files
// read, so both of its source formats and every way to configure it are honoured.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::source {

struct AptArchive {
    std::string url;                   // the folder that holds pool/
    std::optional<std::string> proxy;  // "" for none; unset leaves it to the environment
    std::vector<std::string> components;
    std::string repository;  // as apt names it: the same for all in a list of mirrors
};

// "pool/main/u/ucx/ucx_1.13.1.orig.tar.xz", if the URL leads into the pool of a Debian archive.
[[nodiscard]] std::optional<std::string> pool_path(std::string_view url);

// The configured archives, in apt's order. None where there is no apt.
[[nodiscard]] std::vector<AptArchive> apt_archives();
// Those that may hold a pool path.
[[nodiscard]] std::vector<AptArchive> apt_archives(std::string_view pool_path);

}  // namespace weft::source

// What a solve needs to know of the machine.
#pragma once

#include <string>
#include <string_view>

namespace weft::host {

struct Host {
    std::string platform;  // "linux"
    std::string os;        // "debian12"
    std::string target;    // "zen3"

    static Host detect();
};

// "debian12", from the text of /etc/os-release.
std::string os_name(std::string_view os_release);
// "zen3", from `uname -m` and the first block of /proc/cpuinfo.
std::string target_name(std::string_view machine, std::string_view cpuinfo);

struct Libc {
    std::string name;  // "glibc" or "musl"
    std::string version;
    std::string prefix;

    bool operator==(const Libc&) const = default;
};

}  // namespace weft::host

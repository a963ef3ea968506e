// What a solve needs to know of the machine.
#pragma once

#include <string>

namespace weft::host {

struct Host {
    std::string platform;  // "linux"
    std::string os;        // "debian12"
    std::string target;    // "zen3"

    static Host detect();
};

struct Libc {
    std::string name;  // "glibc" or "musl"
    std::string version;
    std::string prefix;

    bool operator==(const Libc&) const = default;
};

}  // namespace weft::host

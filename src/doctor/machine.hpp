// What `weft host --json` says of one machine, and `--fit=FILE` reads on another.
#pragma once

#include <optional>

#include "host/hardware.hpp"
#include "host/host.hpp"

namespace weft::doctor {

struct Machine {
    host::Host host;
    host::Hardware hardware;
    // These two are only reported.
    std::optional<host::Libc> libc;
    std::vector<std::string> compilers;

    // Throws an Error with the place for a file that is wrong, or of a newer format.
    static Machine read(const std::filesystem::path& file);
    [[nodiscard]] std::string json() const;
};

}  // namespace weft::doctor

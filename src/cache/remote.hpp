// A mirror as a binary cache, in one direction.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "config/mirrors.hpp"

namespace weft::cache {

struct Remote {
    std::string name;
    std::string url;
    std::string view;
    std::string user;
    std::string password;
    bool is_signed = true;  // never, for a registry

    // With no password if its variable is not set: a public registry needs none to be read.
    static Remote of(const config::Mirror& mirror, const config::Connection& connection);

    [[nodiscard]] bool is_registry() const;
    [[nodiscard]] std::optional<std::filesystem::path> folder() const;
    // False if that can be told without asking a server: most folders hold only sources.
    [[nodiscard]] bool may_hold_binaries() const;
};

// A file in a cache, which is known by its content.
struct Blob {
    std::string path;        // from the cache's address
    std::string checksum;    // hexadecimal
    std::uint64_t size = 0;  // 0 if the cache does not say
};

}  // namespace weft::cache

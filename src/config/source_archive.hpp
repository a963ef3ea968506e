// `config:source_archive`: the parts of the distribution's archive that serve as a mirror.
#pragma once

#include <string>
#include <vector>

#include "config/scopes.hpp"

namespace weft::config {

struct SourceArchive {
    std::vector<std::string> suites;
    std::vector<std::string> components;  // if none, those that apt has
    std::string url;                      // or a folder; if empty, what apt names
};

// Throws an Error with the file, line and column of a mistake.
SourceArchive read_source_archive(const Scopes& scopes);

}  // namespace weft::config

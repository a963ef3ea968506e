// The `mirrors` section: where sources and binary packages are looked for, and where they are put.
#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "config/scopes.hpp"
#include "spec/node.hpp"

namespace weft::config {

// One direction of a mirror.
struct Connection {
    // The name of an environment variable stands in for a secret until it is needed.
    struct Credential {
        std::string text;
        std::string variable;
    };

    std::string url;   // a folder is given as file://...
    std::string view;  // the name of the index, if not the whole cache's
    Credential user;
    Credential password;
    std::vector<spec::Spec> include;  // when not empty, only binaries that match one of them
    std::vector<spec::Spec> exclude;

    [[nodiscard]] bool admits(const spec::Node& node, const spec::Provides& provides) const;
};

struct Mirror {
    std::string name;
    Connection fetch;  // without a URL if it is only pushed to
    Connection push;
    bool source = true;
    bool binary = true;
    bool is_signed = true;
    bool autopush = false;
    Origin origin;
};

// For a URL or a folder on the command line. A folder is made absolute, to be read from elsewhere.
std::string mirror_url(const std::string& text);

// In the order to try them. Throws an Error with the file, line and column of a mistake.
std::vector<Mirror> read_mirrors(const Scopes& scopes);

}  // namespace weft::config

// What an environment asks for, and what it has locked.
#pragma once

#include <string>
#include <vector>

#include "config/value.hpp"
#include "spec/node.hpp"

namespace weft::env {

constexpr const char* default_group = "default";

struct Wanted {
    spec::Spec spec;
    Origin origin;
};

struct Group {
    std::string name = default_group;
    std::vector<Wanted> specs;  // with definitions and matrices expanded, each once
    std::vector<std::string> needs;
    config::Value overrides;  // sections by name, which lie above all scopes while it is solved
    bool is_explicit = true;
};

struct Root {
    spec::Spec wanted;
    std::string group = default_group;
    spec::NodePtr node;
};

}  // namespace weft::env

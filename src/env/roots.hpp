// What an environment asks for, and what it has locked.
#pragma once

#include <map>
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

// Finds locked roots by what was asked for. They must outlive it.
class RootFinder {
public:
    explicit RootFinder(const std::vector<Root>& roots) {
        for (const Root& root : roots) by_name_.emplace(root.wanted.name, &root);
    }

    // Null if it is not locked.
    [[nodiscard]] const Root* find(const Group& group, const Wanted& wanted) const {
        for (auto [each, end] = by_name_.equal_range(wanted.spec.name); each != end; ++each) {
            const Root* root = each->second;
            if (root->group == group.name && root->wanted == wanted.spec) return root;
        }
        return nullptr;
    }

private:
    std::multimap<std::string_view, const Root*> by_name_;
};

}  // namespace weft::env

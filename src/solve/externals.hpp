// Turns the externals of packages.yaml into concrete nodes, each when it is first asked for.
#pragma once

#include <deque>
#include <map>
#include <string_view>
#include <vector>

#include "solve/solve.hpp"

namespace weft::solve {

class Externals {
public:
    Externals(const Problem& problem, const recipe::Catalog& catalog);

    // A compiler's C library is an external that nobody has to declare.
    void add(const host::Libc& libc);

    std::vector<spec::NodePtr> named(std::string_view name);
    // The entry that `node` was made from, or that still describes it; else null.
    [[nodiscard]] const config::External* entry_for(const spec::Node& node) const;

private:
    struct Entry {
        const config::External* setting;
        spec::NodePtr node;  // null if it is of no use here
        enum class State : std::uint8_t { unread, reading, read } state = State::unread;
    };

    void search_host(std::string_view name);
    const spec::NodePtr& node_of(Entry& entry);
    spec::NodePtr make_node(const config::External& setting);
    spec::Dependency resolve(const config::External& parent, const recipe::Recipe& recipe,
                             const spec::Node& node, const config::External::Dependency& wanted);
    [[nodiscard]] std::string_view required_target(std::string_view name) const;

    const Problem& problem_;
    const recipe::Catalog& catalog_;
    std::vector<std::string_view> unsearched_;  // what the host may have, and none has asked for
    std::deque<config::External> implicit_;
    std::multimap<std::string_view, Entry> entries_;
};

}  // namespace weft::solve

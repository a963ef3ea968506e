// What must happen for some specs to be installed: a value, which says nothing of who does it or
// when.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "spec/node.hpp"

namespace weft::store {
class Store;
}

namespace weft::build {

struct Step {
    enum class Action : std::uint8_t {
        keep,    // installed already
        record,  // an external that the store does not know yet
        unpack,  // from a binary cache
        build,
    };

    spec::NodePtr node;
    Action action = Action::keep;
    bool is_explicit = false;
    std::vector<std::size_t> needs;  // earlier steps, which must succeed first
    bool replaces = false;           // it is installed, and is built again
    bool keeps_prefix = false;       // even if its build fails

    [[nodiscard]] bool fills_prefix() const {
        return action == Action::build || action == Action::unpack;
    }
};

// One step for each node, dependencies first.
using Plan = std::vector<Step>;

enum class Scope : std::uint8_t {
    everything,
    packages,      // the roots alone
    dependencies,  // all but the roots
};

// What binary caches spare.
struct Cached {
    std::function<bool(const spec::Node&)> has;
    bool with_build_dependencies = false;
};

// What was needed only to build an installed or cached node is left out.
// With Scope::packages, throws an Error if a dependency would have to be installed.
Plan make_plan(const std::vector<spec::NodePtr>& roots,
               const std::function<bool(const spec::Node&)>& is_installed,
               Scope scope = Scope::everything, const Cached& cached = {});

// The names of those that must be built before `node` can be.
std::vector<std::string> missing_dependencies(const spec::NodePtr& node, const store::Store& store);

}  // namespace weft::build

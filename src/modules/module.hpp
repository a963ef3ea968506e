// What a module file says, apart from the language that it says it in.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "modules/naming.hpp"
#include "store/access.hpp"

namespace weft::modules {

struct Module {
    spec::NodePtr node;
    const Place* place = nullptr;
    std::string description;  // on one line
    std::vector<std::string> loads, prerequisites, conflicts;
    std::vector<env::Change> changes;
};

struct RunTime {
    // What recipes ask for on behalf of this install alone: its dependencies have their own
    // modules.
    std::function<std::vector<env::Change>(const spec::NodePtr&)> changes;
    // Told first of all that `changes` will be asked for.
    std::function<void(const std::vector<spec::NodePtr>&)> prepare;
    // Where the install is seen in the view of `use_view`; empty if it is not.
    std::function<std::string(const spec::Node&)> in_view;
    // Who may read and write a package's files, and so its module; nothing leaves it to the umask.
    std::function<std::optional<store::Access>(std::string_view package)> access;
};

// Of an install that is not excluded. It points into `naming`.
Module describe(const store::Install& install, Naming& naming, const RunTime& run_time);

}  // namespace weft::modules

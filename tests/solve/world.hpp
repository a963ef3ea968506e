// All that one solve depends on, as lines of text: easy to write, to print and to shrink.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <string>
#include <vector>

#include "solve/advice.hpp"
#include "solve/memory_catalog.hpp"
#include "solve/solve.hpp"

namespace weft::solve {

struct World {
    std::map<std::string, std::vector<std::string>> recipes;
    std::vector<std::string> settings;  // the entries of packages.yaml, one a line
    std::vector<std::string> installs;  // requests that were solved before there were settings
    std::string request;
    bool fresh = false;
    bool allow_deprecated = false;
};

// In the format of tests/scenarios.
std::ostream& operator<<(std::ostream& out, const World& world);

// In random_world.cpp.
World random_world(std::uint64_t seed);
// A smaller one, of which more is asked, so that it often has no solution.
World cramped_world(std::uint64_t seed);

// Each world that is `world` with one thing taken away. Some name what is no longer there.
std::vector<World> smaller_worlds(const World& world);

// A world as the solver takes it, on a host with one target and no compiler.
class Stage {
public:
    explicit Stage(const World& world);

    [[nodiscard]] const Problem& problem() const { return problem_; }
    [[nodiscard]] const MemoryCatalog& catalog() const { return catalog_; }
    [[nodiscard]] const std::vector<spec::NodePtr>& store() const { return store_; }

    void apply(const Change& change);

private:
    void install(const std::string& request);

    MemoryCatalog catalog_;
    config::Packages packages_;
    config::Concretizer concretizer_;
    config::Toolchains toolchains_;
    std::vector<spec::NodePtr> store_;
    Problem problem_;
};

// Like solve(), but a request that is turned down before any search also gives a cause.
Solution solve_or_refuse(const Problem& problem);

}  // namespace weft::solve

// Preferring sources that are at hand takes a second solve. It shortens the first answer's list of
// sources that are not, adds none to it, and leaves no default of a variant that the first kept.
//
// One solve with one more criterion would not do. Ranked above variants, it turns features off to
// be rid of their dependencies; ranked below, it cannot move a root's version. And wherever sources
// must stay missing, it would search all of history for the release with the fewest dependencies.
#pragma once

#include <map>

#include "solve/package.hpp"
#include "solve/solve.hpp"

namespace weft::solve {

// Whether building the package takes anything to be fetched.
bool has_sources(const Package& package);

bool is_at_hand(const Problem& problem, const Package& package, const VersionOption& option);
// Of a resource or a patch. One that the repository holds has no id.
bool is_at_hand(const Problem& problem, const Package& package, std::string_view source_id);

// The first answer, as the second solve consults it.
class Baseline {
public:
    explicit Baseline(const Solution& first);

    [[nodiscard]] bool lacks(std::string_view package) const;
    [[nodiscard]] bool lacks(std::string_view package, const spec::Version& version) const;
    // Whether a node of the package has that value; or with `has` false, the variant without it.
    [[nodiscard]] bool shows(std::string_view package, std::string_view variant,
                             std::string_view value, bool has) const;
    // Whether the package is built from a folder of the user's.
    [[nodiscard]] bool develops(std::string_view package) const;

private:
    std::multimap<std::string_view, spec::NodePtr> nodes_;
    std::vector<spec::NodePtr> lacking_;
};

}  // namespace weft::solve

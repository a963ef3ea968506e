// What `fetch` and `mirror` share: which sources a command line means, and working through them
// several at a time.
#pragma once

#include <string>
#include <vector>

#include "cli/solving/solving.hpp"
#include "source/job.hpp"

namespace weft::cli {

// Where and how the settings say to fetch. It has no sources.
source::Job fetching_job(Context& context);

// The nodes to be built from sources. `words` are matched in the environment's lock, and else
// solved. With none, it is the whole environment, which must be locked.
std::vector<spec::NodePtr> nodes_to_gather(Context& context, const std::vector<std::string>& words,
                                           bool with_dependencies, const SolveOptions& options);

struct Gathered {
    struct Lack {
        std::string name;
        source::Failure failure;
    };
    std::size_t were_there = 0;
    std::vector<source::Fetched> fetched;  // the others
    std::vector<Lack> lacks;               // sorted by name
};

// Does `job` for each source of `nodes`, and goes on past failures.
Gathered gather(Context& context, const std::vector<spec::NodePtr>& nodes, const source::Job& job);

// Prints the failures and the counts, and returns the exit status.
int report_gathered(const Gathered& gathered, const std::string& folder);

}  // namespace weft::cli

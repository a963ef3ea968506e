#include "runs/outcome.hpp"

#include <fmt/core.h>

namespace weft::runs {

std::vector<doctor::Finding> failures_among(const std::vector<Outcome>& outcomes) {
    std::vector<doctor::Finding> findings;
    for (const Outcome& outcome : outcomes) {
        if (outcome.result != Outcome::Result::failed) continue;
        findings.push_back(
            {.check = "run",
             .node = outcome.node,
             .message = fmt::format("failed the run '{}': {}", outcome.name, outcome.reason),
             .hint = "to repeat it: " + outcome.command,
             .details = outcome.last_words});
    }
    return findings;
}

}  // namespace weft::runs

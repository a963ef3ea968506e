// From the words of a command line to concrete specs, for every command that solves.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "solve/solve.hpp"

namespace weft::cli {

struct SolveOptions {
    std::optional<config::Concretizer::Reuse> reuse;
    bool deprecated = false;
    bool at_hand = false;
    std::optional<std::string> fit;  // the file that describes the machine; empty for this one
    std::string tests;      // whose test dependencies to include: "root", "all" or nobody's
    bool json = false;      // a refusal is also printed as data
    bool together = false;  // whatever `unify` says
    // Called with each solution, while its problem can still be solved again.
    std::function<void(const solve::Problem&, const solve::Solution&)> inspect;
};

// --fresh, --reuse, --reuse-deps, --deprecated, --at-hand and --fit.
void add_solve_options(Arguments& args, SolveOptions& options);
// --test.
void add_test_option(Arguments& args, SolveOptions& options);

// For SolveOptions::inspect: a line for each preference, external or install that lost.
void warn_of_passed_over(const solve::Problem& problem, const solve::Solution& solution);

// Whether a word of the command line names a spec.json.
bool is_spec_file(const std::string& word);

// Prints the warnings. There is one solution, or one a root under `unify: false`. Throws an Error
// where there is none.
std::vector<solve::Solution> solve_roots(Context& context, std::vector<spec::Spec> roots,
                                         const SolveOptions& options);
// The same for the specs in `words`, which may also be spec.json files.
std::vector<solve::Solution> solve_specs(Context& context, const std::vector<std::string>& words,
                                         const SolveOptions& options);

// The roots of those solutions.
std::vector<spec::NodePtr> concretize(Context& context, const std::vector<std::string>& words,
                                      const SolveOptions& options);

}  // namespace weft::cli

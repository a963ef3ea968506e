#include "cli/solving/solving.hpp"

#include <algorithm>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "cli/output/why.hpp"
#include "cli/solving/solver.hpp"
#include "recipe/index.hpp"
#include "spec/json.hpp"

namespace weft::cli {

std::vector<solve::Solution> solve_roots(Context& context, std::vector<spec::Spec> roots,
                                         const SolveOptions& options) {
    Solver solver(context, options);
    for (spec::Spec& root : roots) solver.resolve_hashes(root);
    const config::Concretizer& settings = solver.problem().concretizer;
    const std::ptrdiff_t together = settings.unify || options.together ? std::ssize(roots) : 1;

    std::vector<solve::Solution> solutions;
    std::vector<solve::Problem> problems;
    context.unchecked_index().while_checking([&] {
        problems.clear();
        solutions.clear();
        if (settings.unify_when_possible && together < std::ssize(roots)) {
            solver.problem().offered.clear();
            solutions.push_back({.roots = solver.in_rounds(roots)});
            return;
        }
        for (auto first = roots.begin(); first != roots.end(); first += together) {
            solutions.push_back(solver.insist({first, first + together}));
            problems.push_back(solver.problem());
        }
    });
    std::vector<spec::NodePtr> solved;
    for (const solve::Solution& solution : solutions) {
        std::ranges::for_each(solution.warnings, warn);
        solved.insert(solved.end(), solution.roots.begin(), solution.roots.end());
    }
    for (std::size_t i = 0; options.inspect && i < problems.size(); ++i)
        options.inspect(problems[i], solutions[i]);
    for (solve::Solution& solution : solutions)
        solution.not_at_hand = solver.not_at_hand(solution.roots);
    solver.review(solved);
    return solutions;
}

void warn_of_passed_over(const solve::Problem& problem, const solve::Solution& solution) {
    for (const why::Notice& notice : why::passed_over(problem, solution)) warn(notice_text(notice));
}

bool is_spec_file(const std::string& word) {
    return word.ends_with(".json") && (word.find('/') != std::string::npos || fs::exists(word));
}

void add_solve_options(Arguments& args, SolveOptions& options) {
    using Reuse = config::Concretizer::Reuse;
    args.flag(
        "-U,--fresh", [&] { options.reuse = Reuse::none; }, "do not reuse what is installed");
    args.flag(
        "--reuse", [&] { options.reuse = Reuse::all; }, "reuse what is installed");
    args.flag(
        "--reuse-deps,--fresh-roots", [&] { options.reuse = Reuse::dependencies; },
        "reuse installed dependencies only");
    args.flag("--deprecated", options.deprecated, "allow deprecated versions");
    args.flag("--at-hand", options.at_hand,
              "prefer what has its source in the cache, a local mirror or the archive");
    args.flag("--fit", options.fit,
              "use this machine's adapters and GPUs; --fit=FILE, those in a `weft host --json`");
}

void add_test_option(Arguments& args, SolveOptions& options) {
    args.choice("--test", {"root", "all"}, options.tests, "include the test dependencies of these");
}

std::vector<solve::Solution> solve_specs(Context& context, const std::vector<std::string>& words,
                                         const SolveOptions& options) {
    std::vector<std::string> specs;
    std::ranges::remove_copy_if(words, std::back_inserter(specs), is_spec_file);
    std::vector<solve::Solution> solutions;
    if (std::vector<spec::Spec> roots = spec::Spec::parse_arguments(specs); !roots.empty()) {
        solutions = solve_roots(context, std::move(roots), options);
    }
    for (const std::string& word : words) {
        if (is_spec_file(word))
            solutions.push_back({.roots = {spec::from_json(read_file(word), word)}});
    }
    if (solutions.empty()) throw UsageError("no spec was given");
    return solutions;
}

std::vector<spec::NodePtr> concretize(Context& context, const std::vector<std::string>& words,
                                      const SolveOptions& options) {
    std::vector<spec::NodePtr> roots;
    for (const solve::Solution& solution : solve_specs(context, words, options)) {
        roots.insert(roots.end(), solution.roots.begin(), solution.roots.end());
    }
    return roots;
}

}  // namespace weft::cli

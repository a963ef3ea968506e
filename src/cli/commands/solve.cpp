#include <fmt/core.h>

#include <set>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/output/specs.hpp"
#include "cli/solving/solving.hpp"
#include "spec/json.hpp"

namespace weft::cli {
namespace {

void print_solution_as_json(const solve::Solution& solution, bool prefers_at_hand) {
    std::vector<std::string> criteria;
    for (const solve::Criterion& criterion : solution.criteria) {
        criteria.push_back(fmt::format(R"({{"name":"{}","built":{},"reused":{}}})", criterion.name,
                                       criterion.built, criterion.reused.value_or(0)));
    }
    std::set<std::string> lacking;
    for (const spec::NodePtr& node : solution.not_at_hand)
        lacking.insert(fmt::format(R"("{}@{}")", node->name, node->version.str()));
    fmt::print("{{\"criteria\":[{}],{}\"spec\":{}}}\n", join(criteria, ","),
               prefers_at_hand ? fmt::format(R"("not_at_hand":[{}],)", join(lacking, ",")) : "",
               spec::to_json(solution.roots));
}

void print_criteria(const solve::Solution& solution) {
    std::vector<std::vector<std::string>> rows{{"Criterion", "To build", "Reused"}};
    for (const solve::Criterion& criterion : solution.criteria) {
        rows.push_back({std::string(criterion.name), std::to_string(criterion.built),
                        criterion.reused ? std::to_string(*criterion.reused) : "-"});
    }
    fmt::print("{}\n", table(rows));
}

void print_timers(const solve::Solution& solution) {
    std::vector<std::vector<std::string>> rows;
    for (const solve::Timer& timer : solution.timers) {
        rows.push_back({std::string(timer.name), fmt::format("{:8.2f} ms", timer.seconds * 1e3)});
    }
    const solve::Effort& effort = solution.effort;
    fmt::print(stderr, "{}{} recipes read, {} variables, {} clauses, {} SAT calls\n\n", table(rows),
               effort.recipes, effort.variables, effort.clauses, effort.calls);
}

int run_solve(Arguments& args, Context& context) {
    args.example("weft solve --timers openmpi fabrics=ucx");
    SpecOutput output(args);
    SolveOptions options;
    add_solve_options(args, options);
    add_test_option(args, options);
    bool timers = false;
    args.flag("--timers,--stats", timers, "show where the time went, and the size of the problem");
    std::vector<std::string> words;
    args.positional("SPEC", words, "what to solve", Presence::required);
    args.parse();
    options.json = output.is_json();

    for (const solve::Solution& solution : solve_specs(context, words, options)) {
        if (timers) print_timers(solution);
        if (output.is_json()) {
            print_solution_as_json(solution,
                                   options.at_hand || context.concretizer().prefer_at_hand);
            continue;
        }
        print_criteria(solution);
        output.print(solution.roots, context);
    }
    return 0;
}

}  // namespace

extern const Command solve_command{"solve", "solve a spec, and show the cost of each criterion",
                                   run_solve};

}  // namespace weft::cli

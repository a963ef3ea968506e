#include "cli/solving/question.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/context/context.hpp"
#include "cli/installs/installed.hpp"
#include "cli/solving/solving.hpp"

namespace weft::cli {

int answer_question(Arguments& args, Context& context, Answerer answer) {
    SolveOptions options;
    add_solve_options(args, options);
    add_test_option(args, options);
    args.flag("--json", options.json, "print the answer as JSON");
    std::vector<std::string> words;
    args.positional(
        "SPEC WHAT", words,
        "what to solve; then a package, with the version, variants or /hash in question",
        Presence::required);
    args.parse();
    if (words.size() < 2) {
        throw args.misuse(
            "give a spec, and then what to ask about, as in `openmpi hwloc`; "
            "`weft dependents -i` shows what uses an install");
    }
    if (std::ranges::any_of(words, is_spec_file))
        throw args.misuse("a spec.json does not record how it was solved");

    spec::Spec what = spec::Spec::parse(words.back());
    words.pop_back();
    if (what.edges.size() == 1 && !what.edges[0].direct && what == spec::Spec{.edges = what.edges})
        what = spec::Spec(what.edges[0].spec);
    if (what.empty() || !std::ranges::all_of(what.edges, &spec::Edge::direct))
        throw args.misuse("ask about one package, in the last argument");
    if (what.name.empty() && !what.hash.empty())
        what.name = one_install(context.store(), what).node->name;

    options.together = true;
    options.inspect = [&](const solve::Problem& problem, const solve::Solution& solution) {
        if (what.name.empty()) what.name = solution.roots.front()->name;
        solve::Site site(problem);
        fmt::print("{}", answer(why::Graph(site, solution), what, options.json));
    };
    solve_specs(context, words, options);
    return 0;
}

}  // namespace weft::cli

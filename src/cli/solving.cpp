#include "cli/solving.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/file.hpp"
#include "base/memory.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/commits.hpp"
#include "cli/compilers.hpp"
#include "cli/context.hpp"
#include "cli/doctoring.hpp"
#include "cli/explanation.hpp"
#include "cli/fitting.hpp"
#include "cli/host_libraries.hpp"
#include "cli/installed.hpp"
#include "cli/slips.hpp"
#include "cli/why_output.hpp"
#include "config/settings.hpp"
#include "recipe/index.hpp"
#include "solve/request.hpp"
#include "spec/json.hpp"
#include "store/store.hpp"

namespace weft::cli {
namespace {

std::optional<host::Libc> libc_of_node(const spec::Node& compiler, const fs::path& cache) {
    if (!compiler.external) {
        const spec::Node* libc = compiler.find("libc");
        if (libc == nullptr || !libc->external) return std::nullopt;
        return host::Libc{libc->name, libc->version.str(), libc->external->prefix};
    }
    return libc_of(*compiler.external, cache);
}

// `/abc` alone names no package until it is looked up.
void resolve_hashes(spec::Spec& spec, const store::Store& store) {
    if (!spec.hash.empty()) {
        spec::Spec own = spec;
        own.edges.clear();
        const spec::NodePtr node = one_install(store, own).node;
        spec.name = node->name;
        spec.hash = node->hash;
    }
    for (spec::Edge& edge : spec.edges) resolve_hashes(edge.spec, store);
}

std::vector<solve::Solution> solve_roots(Context& context, std::vector<spec::Spec> roots,
                                         const SolveOptions& options) {
    prefer_huge_pages();
    const store::Store& store = context.store();
    for (spec::Spec& root : roots) resolve_hashes(root, store);
    config::Concretizer concretizer = context.concretizer();
    concretizer.reuse = options.reuse.value_or(concretizer.reuse);
    concretizer.allow_deprecated = concretizer.allow_deprecated || options.deprecated;

    recipe::Index& index = context.unchecked_index();
    std::map<std::string, std::vector<spec::NodePtr>, std::less<>> installs;
    solve::Problem problem{
        .catalog = index,
        .packages = context.packages(),
        .concretizer = concretizer,
        .toolchains = context.toolchains(),
        .host = context.host(),
        .libc_of =
            [&](const spec::Node& compiler) {
                return libc_of_node(compiler, context.settings().misc_cache);
            },
        .installed =
            [&](std::string_view name) {
                const auto [entry, is_new] = installs.try_emplace(std::string(name));
                if (is_new) entry->second = store.installed(name);
                return entry->second;
            },
        .search_host = std::bind_front(search_host, std::ref(context)),
        .commit_of =
            std::bind_front(look_up_commit, context.offline(), std::cref(context.packages())),
    };

    if (!options.tests.empty())
        problem.tests = options.tests == "all" ? solve::Tests::all : solve::Tests::roots;

    Fitting fitting(context, options.fit);
    std::vector<solve::Solution> solutions;
    std::vector<solve::Problem> problems;
    index.while_checking([&] {
        problems.clear();
        solutions.clear();
        const std::ptrdiff_t together =
            concretizer.unify || options.together ? std::ssize(roots) : 1;
        for (auto first = roots.begin(); first != roots.end(); first += together) {
            problem.roots.assign(first, first + together);
            const solve::Solution& solution = solutions.emplace_back(fitting.solve(problem));
            if (solution.roots.empty()) {
                warn_of_slips(context, {});
                throw refusal(problem, solution.causes, options.json);
            }
            problems.push_back(problem);
        }
    });
    std::vector<spec::NodePtr> solved;
    for (const solve::Solution& solution : solutions) {
        std::ranges::for_each(solution.warnings, warn);
        solved.insert(solved.end(), solution.roots.begin(), solution.roots.end());
    }
    for (std::size_t i = 0; options.inspect && i < solutions.size(); ++i)
        options.inspect(problems[i], solutions[i]);
    warn_of_slips(context, solved);
    fitting.report(solved);
    warn_of_mismatches(context, solved);
    return solutions;
}

}  // namespace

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

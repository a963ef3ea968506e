#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/parallel.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "build/testing.hpp"
#include "cli/command.hpp"
#include "cli/confirm.hpp"
#include "cli/context/context.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/context/workers.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/output/json.hpp"
#include "cli/output/listing.hpp"
#include "cli/words.hpp"
#include "config/settings.hpp"
#include "recipe/index.hpp"

namespace weft::cli {
namespace {

using build::Suite;
using build::TestResult;
using build::TestStatus;

std::vector<spec::NodePtr> installs_to_test(Context& context, const std::vector<std::string>& words,
                                            bool only_explicit) {
    std::vector<spec::NodePtr> nodes;
    for (const auto& install : installs_named(context, words)) {
        if (install.is_explicit || !only_explicit) nodes.push_back(install.node);
    }
    return nodes;
}

// All of them if no name is given.
std::vector<Suite> suites_named(Context& context, const std::vector<std::string>& names) {
    auto suites = Suite::all(context.settings().test_stage);
    for (const auto& name : names) {
        if (std::ranges::count(suites, name, &Suite::name) == 0)
            throw Error("there is no test suite " + name, "`weft test find` lists them");
    }
    std::erase_if(suites, [&](const Suite& suite) {
        return !names.empty() && std::ranges::count(names, suite.name()) == 0;
    });
    if (suites.empty()) info("There are no test suites; `weft test run` makes one");
    return suites;
}

int run_test_run(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::string alias;
    bool only_explicit = false;
    build::TestOptions options;
    args.example("weft test run --alias nightly openmpi");
    args.option("--alias", "NAME", alias, "keep the results under this name");
    args.flag("--fail-fast", options.worker.fail_fast, "stop each package at its first failure");
    args.flag("--fail-first", options.fail_first, "stop after the first package that fails");
    args.flag("--externals", options.externals, "test externals too");
    args.flag("-x,--explicit", only_explicit, "test only what was installed by name");
    args.flag("--keep-stage", options.keep_stage, "keep the folders of tests that pass");
    args.option("--timeout", "SECONDS", options.timeout_seconds, "the limit for each package");
    args.flag(
        "--clean", [] {}, "drop the variables that a build drops (the default)");
    args.flag("--dirty", options.worker.dirty, "keep your whole environment");
    args.flag("-v,--verbose", options.verbose, "show the tests' output");
    args.exclusive({"--clean", "--dirty"});
    args.positional("INSTALLED_SPEC", words, "the installs to test; by default all");
    args.parse();
    options.verbose = options.verbose || is_verbose();

    const auto& settings = context.settings();
    options.worker.jobs = usable_cpus(settings.build_jobs);
    if (!alias.empty() &&
        std::ranges::count(Suite::all(settings.test_stage), alias, &Suite::name) > 0) {
        throw Error(
            fmt::format("the test suite {} exists already", alias),
            fmt::format("choose another alias, or run `weft test remove {}`", shell_quote(alias)));
    }
    const auto nodes = installs_to_test(context, words, only_explicit);
    if (nodes.empty())
        throw Error(only_explicit ? "nothing that matches was installed by name"
                                  : "nothing is installed");

    const auto& packages = context.configured_packages();
    auto suite = Suite::plan(settings.test_stage, alias, nodes);
    info("Test suite " + suite.name());
    build::run_suite(suite, context.store(), worker_for(context, packages), options);
    fmt::print("{}", summary_of(suite.results, Terminal::of(1).prose_width()));
    std::fflush(stdout);

    std::vector<std::string> logs;
    for (const auto& result : suite.results) {
        if (result.status == TestStatus::failed) logs.push_back(suite.log(result));
    }
    if (logs.empty()) return 0;
    throw Error(fmt::format("the tests of {} failed; see\n  {}", plural(logs.size(), "package"),
                            join(logs, "\n  ")));
}

int run_test_list(Arguments& args, Context& context) {
    bool all = false;
    std::vector<std::string> tags;
    args.example("weft test list");
    args.flag("-a,--all", all, "list every package that has tests, installed or not");
    ListOutput output(args);
    args.positional("TAG", tags, "list only those with all of these tags");
    args.parse();

    const auto& index = context.index();
    auto nodes = installs_to_test(context, {}, false);
    const auto recipe_of = [](const spec::NodePtr& node) { return node->repo + "." + node->name; };
    std::vector<std::string> names;
    const auto consider = [&](std::string_view package, std::string recipe) {
        const auto has = [&](const auto& tag) {
            return std::ranges::count(index.tagged(tag), package) > 0;
        };
        if (std::ranges::all_of(tags, has)) names.push_back(std::move(recipe));
    };
    if (all) {
        for (const auto name : index.names()) consider(name, std::string(name));
    } else {
        for (const auto& node : nodes) consider(node->name, recipe_of(node));
    }
    names = build::recipes_with_tests(index, names);
    if (all) {
        output.names(names);
        return 0;
    }
    std::erase_if(
        nodes, [&](const auto& node) { return std::ranges::count(names, recipe_of(node)) == 0; });
    output.installs(nodes, "No install has tests");
    return 0;
}

int run_test_find(Arguments& args, Context& context) {
    std::vector<std::string> patterns;
    args.example("weft test find 'night*'");
    ListOutput output(args);
    args.positional("PATTERN", patterns, "show only the names that match, in any case");
    args.parse();

    std::vector<std::string> names;
    for (const auto& suite : suites_named(context, {})) {
        if (matches_any(patterns, suite.name())) names.push_back(suite.name());
    }
    output.names(names);
    return 0;
}

int run_test_status(Arguments& args, Context& context) {
    std::vector<std::string> names;
    args.example("weft test status nightly");
    bool json = false;
    args.flag("--json", json, "print the list as JSON");
    args.positional("NAME", names, "the suites; by default all");
    args.parse();

    Json all = Json::array();
    for (const auto& suite : suites_named(context, names)) {
        const std::string_view state = suite.state();
        all.push_back({{"suite", suite.name()}, {"state", split_words(state).back()}});
        if (!json) fmt::print("Test suite {} {}\n", suite.name(), state);
    }
    if (json) print_json(all);
    return 0;
}

int run_test_results(Arguments& args, Context& context) {
    std::vector<std::string> names;
    std::vector<std::string> words;
    bool logs = false;
    bool only_failed = false;
    args.example("weft test results -l nightly -- openmpi");
    args.flag("-l,--logs", logs, "print the logs too");
    args.flag("-f,--failed", only_failed, "show only what failed");
    bool json = false;
    args.flag("--json", json, "print the results as JSON");
    args.exclusive({"--logs", "--json"});
    args.positional("NAME", names, "the suites; by default all");
    args.after_dashes("INSTALLED_SPEC", words, "show only the installs that match one of these");
    args.parse();

    const auto wanted = spec::Spec::parse_arguments(words);
    Json all = Json::array();
    for (auto& suite : suites_named(context, names)) {
        std::erase_if(suite.results, [&](const TestResult& result) {
            const auto fits = [&](const spec::Spec& each) {
                return result.node->satisfies(each, provides_in(context));
            };
            return !wanted.empty() && std::ranges::none_of(wanted, fits);
        });
        for (const auto& result : suite.results) {
            if (only_failed && result.status != TestStatus::failed) continue;
            all.push_back({{"suite", suite.name()},
                           {"name", result.node->name},
                           {"version", result.node->version.str()},
                           {"hash", result.node->hash},
                           {"status", name_of(result.status)},
                           {"log", suite.log(result).string()}});
        }
        if (json || suite.results.empty()) continue;
        fmt::print("{} for test suite '{}':\n", only_failed ? "Failing results" : "Results",
                   suite.name());
        for (const auto& result : suite.results) {
            if (only_failed && result.status != TestStatus::failed) continue;
            fmt::print("  {} {}\n", result.id(), name_of(result.status));
            if (logs) fmt::print("{}", read_file_if_exists(suite.log(result)).value_or(""));
        }
        fmt::print("{}", summary_of(suite.results, Terminal::of(1).prose_width()));
    }
    if (json) print_json(all);
    return 0;
}

int run_test_remove(Arguments& args, Context& context) {
    std::vector<std::string> names;
    bool yes = false;
    args.example("weft test remove -y nightly");
    args.flag("-y,--yes-to-all", yes, "do not ask");
    args.positional("NAME", names, "the suites; by default all");
    args.parse();

    const auto suites = suites_named(context, names);
    std::string listing;
    for (const auto& suite : suites) listing += "\n  " + suite.name();
    if (!yes && !suites.empty()) confirm("removing", "removed", listing);
    for (const auto& suite : suites) {
        auto lock = suite.try_lock();
        if (!lock) throw Error(fmt::format("the test suite {} is running", suite.name()));
        lock.reset();  // NFS cannot remove a folder with an open file
        remove_tree(suite.folder);
    }
    return 0;
}

int run_test(Arguments& args, Context& context) {
    args.example("weft test run openmpi");
    return args.dispatch({{"run", "run the tests of installs", run_test_run},
                          {"list", "list the installs that have tests", run_test_list},
                          {"find", "list the suites that have results", run_test_find},
                          {"status", "say whether suites have finished", run_test_status},
                          {"results", "show the results of suites", run_test_results},
                          {"remove", "delete the results of suites", run_test_remove}},
                         context);
}

}  // namespace

extern const Command test_command{"test", "run the tests of installed packages", run_test};

}  // namespace weft::cli

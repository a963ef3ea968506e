#include "cli/program.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <stdexcept>

#include "base/process.hpp"
#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/context/outside.hpp"
#include "cli/output/explanation.hpp"
#include "env/environment.hpp"

namespace weft::cli {
namespace {

struct TopLevel {
    Arguments args;
    GlobalOptions options{.offline = get_env("WEFT_OFFLINE").value_or("0") != "0",
                          .environment = get_env(env::active_variable).value_or("")};
    std::string color = "auto";
    bool quiet = false;
    bool verbose = false;

    explicit TopLevel(std::vector<std::string> words)
        : args("weft", "a source package manager for HPC that runs Spack's recipes",
               std::move(words)) {
        args.example("weft install openmpi fabrics=ucx");
        args.example("weft -C site-config spec ucx+verbs");
        args.option("-C,--config-scope", "FOLDER", options.scopes,
                    "add a folder of settings; a later one overrides an earlier");
        args.option("-c,--config", "SETTING", options.settings,
                    "override a setting, as in config:build_jobs:8");
        args.option("-e,--env,-D,--env-dir", "ENV", options.environment,
                    "work in this environment: a name or a folder");
        args.flag(
            "-E,--no-env", [this] { options.environment.clear(); },
            "work outside the active environment");
        args.flag("--offline", options.offline,
                  "fetch from mirrors only, never from a recipe's URL");
        args.choice("--color", {"always", "never", "auto"}, color, "when to colour the output");
        args.flag("-q,--quiet", quiet, "print only results, warnings and errors");
        args.flag("-v,--verbose", verbose, "show the output of builds and tests too");
        args.exclusive({"--quiet", "--verbose"});
        args.flag(
            "-V,--version", [] { throw VersionAsked(); }, "print weft's version");
    }

    // Into the environment, where weft's own child processes see them too.
    void publish_choices() const {
        // Not NO_COLOR and CLICOLOR_FORCE, which the builds would obey as well.
        if (color != "auto") setenv("WEFT_COLOR", color.c_str(), 1);
        if (options.offline) setenv("WEFT_OFFLINE", "1", 1);
        if (quiet || verbose) setenv(verbosity_variable, quiet ? "quiet" : "verbose", 1);
    }
};

}  // namespace

int run_program(std::vector<std::string> words) {
    if (words.empty()) {
        fmt::print("{}", overview_text(usage_of({}), Terminal::of(1).prose_width()));
        return 0;
    }
    TopLevel top(std::move(words));
    const Arguments::Chosen chosen = top.args.choose(all_commands());
    top.publish_choices();
    config::evaluate_the_rest_with(evaluate_in_python);
    // Never destroyed: the process is about to end, which frees a large store or index at once.
    // Static, so that a leak checker can still reach it.
    static Context& context = *new Context(std::move(top.options));
    try {
        return all_commands()[chosen.index].run(*chosen.arguments, context);
    } catch (const Refusal& error) {
        print_json_of(error);
        throw;
    }
}

Usage usage_of(std::vector<std::string> command) {
    if (!command.empty()) {
        // Words past a command's name are its arguments, which must not be acted on.
        Usage outer = usage_of({command.begin(), command.end() - 1});
        if (outer.commands.empty()) return outer;
    }
    command.emplace_back("--help");
    try {
        run_program(std::move(command));
    } catch (HelpAsked& asked) {
        return std::move(asked.usage);
    }
    throw std::logic_error("a command did not answer --help");
}

GlobalOptions global_options_in(std::vector<std::string> words) {
    TopLevel top(std::move(words));
    top.args.parse();
    return top.options;
}

}  // namespace weft::cli

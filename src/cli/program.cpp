#include "cli/program.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "base/process.hpp"
#include "cli/command.hpp"
#include "cli/context.hpp"
#include "cli/outside.hpp"
#include "env/environment.hpp"

namespace weft::cli {
namespace {

bool offline_by_environment() {
    const char* value = std::getenv("WEFT_OFFLINE");
    return value != nullptr && *value != '\0' && std::string_view(value) != "0";
}

// Global choices go into the environment, where weft's own child processes see them too.
void choose_color(const std::string& when) {
    if (when == "auto") return;
    const bool always = when == "always";
    setenv(always ? "CLICOLOR_FORCE" : "NO_COLOR", "1", 1);
    unsetenv(always ? "NO_COLOR" : "CLICOLOR_FORCE");
}

}  // namespace

int run_program(std::vector<std::string> words) {
    if (words.empty()) words.emplace_back("--help");
    Arguments args("weft", "a source package manager for HPC that runs Spack's recipes",
                   std::move(words));
    GlobalOptions options{.offline = offline_by_environment(),
                          .environment = get_env(env::active_variable).value_or("")};
    std::string color = "auto";
    const auto print_version = [] {
        fmt::print("{}\n", WEFT_VERSION);
        throw HelpShown();
    };
    args.example("weft install openmpi fabrics=ucx");
    args.example("weft -C site-config spec hdf5+mpi");
    args.option("-C,--config-scope", "DIR", options.scopes,
                "add a folder of settings; a later one overrides an earlier");
    args.option("-e,--env,-D,--env-dir", "ENV", options.environment,
                "work in this environment: a name or a folder");
    args.flag(
        "-E,--no-env", [&] { options.environment.clear(); }, "work outside the active environment");
    args.flag("--offline", options.offline, "fetch from mirrors only, never from a recipe's URL");
    args.choice("--color", {"always", "never", "auto"}, color, "when to colour the output");
    args.flag("-V,--version", print_version, "print weft's version");

    const Arguments::Chosen chosen = args.choose(all_commands());
    choose_color(color);
    if (options.offline) setenv("WEFT_OFFLINE", "1", 1);
    config::evaluate_the_rest_with(evaluate_in_python);
    // Never destroyed: the process is about to end, which frees a large store or index at once.
    // Static, so that a leak checker can still reach it.
    static Context& context = *new Context(std::move(options));
    return chosen.command.run(*chosen.arguments, context);
}

}  // namespace weft::cli

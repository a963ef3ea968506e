#include "env/load.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "base/text.hpp"
#include "build/worker.hpp"
#include "cli/command.hpp"
#include "cli/context.hpp"
#include "cli/installed.hpp"
#include "config/solver_settings.hpp"

namespace weft::cli {
namespace {

std::optional<std::string> current_value(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

int run_load(Arguments& args, Context& context) {
    std::vector<std::string> words;
    bool sh = false;
    bool first = false;
    args.example("eval \"$(weft load --sh openmpi)\"");
    args.flag("--sh", sh, "print commands for sh, bash or zsh");
    args.flag("--first", first, "if several installs match, take the first");
    args.positional("SPEC", words, "the installs to load", Presence::required);
    args.parse();

    const auto& store = context.store();
    std::vector<spec::NodePtr> roots;
    for (const auto& wanted : spec::Spec::parse_arguments(words)) {
        roots.push_back(first ? some_installs(store, wanted).front().node
                              : one_install(store, wanted, ", or add --first").node);
    }
    if (!sh) {
        for (auto& word : words) word = shell_quote(word);
        throw Error("a program cannot change the environment of the shell that runs it",
                    fmt::format("eval \"$(weft load --sh {})\"", join(words, " ")));
    }
    const auto changes = env::changes_to_load(roots, store, [&](const spec::NodePtr& node) {
        const auto packages = config::read_packages(context.scopes());
        return build::Worker(context.index(), packages, store).run_environment(node);
    });
    fmt::print("{}", env::to_sh(env::evaluate(changes, current_value)));
    return 0;
}

}  // namespace

extern const Command load_command{"load", "print the shell commands that put installs to use",
                                  run_load};

}  // namespace weft::cli

#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/environments/shell_script.hpp"
#include "cli/installs/installed.hpp"
#include "env/load.hpp"

namespace weft::cli {
namespace {

std::string loaded_match(const store::Store& store, const spec::Spec& wanted,
                         const std::vector<std::string>& loaded) {
    auto installs = store.matching(wanted);
    std::erase_if(installs, [&](const store::Install& install) {
        return std::ranges::find(loaded, install.node->hash) == loaded.end();
    });
    if (installs.size() == 1) return installs.front().node->hash;
    if (installs.empty()) {
        throw Error(fmt::format("no loaded package matches {}", wanted.str()),
                    "`weft load --list` shows them; `weft unload --all` also unloads any that has "
                    "been uninstalled");
    }
    throw Error(fmt::format("{} matches {} loaded packages:{}", wanted.str(), installs.size(),
                            listed(installs)),
                "name one by its hash");
}

int run_unload(Arguments& args, Context& context) {
    std::vector<std::string> words;
    bool all = false;
    args.example("weft unload openmpi");
    ShellScript script(args);
    args.flag("-a,--all", all, "unload all that is loaded");
    args.positional("INSTALLED_SPEC", words, "the installs to unload (default: all)");
    args.parse();
    if (all && !words.empty()) throw args.misuse("give either --all or specs");

    auto history = history_of_this_shell();
    const auto loaded =
        env::list_items(history.value(env::loaded_hashes_variable).value_or(""), ":");
    auto hashes = words.empty() ? loaded : std::vector<std::string>();
    for (const auto& wanted : spec::Spec::parse_arguments(words)) {
        auto hash = loaded_match(context.store(), wanted, loaded);
        if (std::ranges::find(hashes, hash) == hashes.end()) hashes.push_back(std::move(hash));
    }
    const auto shell = script.shell("unload", words);
    for (const auto& hash : hashes) {
        if (!hash.empty() && !history.take_back(hash)) {
            warn(fmt::format("this shell has no record of loading /{}, so it stays", hash));
        }
    }
    script.send(env::assignments(shell, history.result()));
    return 0;
}

}  // namespace

extern const Command unload_command{"unload", "take back what `load` did to this shell",
                                    run_unload};

}  // namespace weft::cli

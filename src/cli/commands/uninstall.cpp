#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/confirm.hpp"
#include "cli/context.hpp"
#include "cli/installed.hpp"
#include "spec/format.hpp"
#include "store/locks.hpp"

namespace weft::cli {
namespace {

using Installs = std::vector<store::Install>;

constexpr spec::DepTypes needed_to_run = spec::dep::link | spec::dep::run;

std::vector<spec::NodePtr> nodes_of(const Installs& installs) {
    std::vector<spec::NodePtr> nodes;
    nodes.reserve(installs.size());
    for (const auto& install : installs) nodes.push_back(install.node);
    return nodes;
}

Installs choose(const store::Store& store, const std::vector<std::string>& words, bool all) {
    auto chosen = words.empty() ? store.all() : Installs();
    for (const auto& wanted : spec::Spec::parse_arguments(words)) {
        const auto matches = all ? some_installs(store, wanted)
                                 : Installs{one_install(store, wanted, ", or add --all")};
        chosen.insert(chosen.end(), matches.begin(), matches.end());
    }
    sort_installs(chosen);
    return chosen;
}

void require_no_dependents(const store::Store& store, const Installs& doomed) {
    const auto dependents = store.dependents(nodes_of(doomed), needed_to_run);
    if (dependents.empty()) return;
    throw Error(fmt::format("will not uninstall:{}\nwhich these still need:{}", listed(doomed),
                            listed(dependents)),
                "add --dependents to remove those too, or --force to leave them broken");
}

// Dependents first, so that an interruption leaves nothing broken.
void remove_all(store::Store& store, const std::vector<spec::NodePtr>& doomed) {
    std::set<std::string_view> hashes;
    for (const auto& node : doomed) hashes.insert(node->hash);
    auto order = spec::postorder(doomed);
    std::ranges::reverse(order);
    for (const auto& node : order) {
        if (!hashes.contains(node->hash)) continue;
        store.remove(node);
        info(fmt::format("{} {}", node->external ? "forgot the external" : "uninstalled",
                         spec::format(*node, spec::short_format)));
    }
}

int run_uninstall(Arguments& args, Context& context) {
    std::vector<std::string> words;
    bool yes = false;
    bool all = false;
    bool with_dependents = false;
    bool force = false;
    args.example("weft uninstall -y --dependents ucx");
    args.flag("-y,--yes-to-all", yes, "do not ask");
    args.flag("-a,--all", all, "remove every match, or with no spec everything");
    args.flag("-R,--dependents", with_dependents, "also remove what needs them");
    args.flag("-f,--force", force, "remove them even if something needs them");
    args.positional("SPEC", words, "the installs to remove");
    args.parse();
    if (words.empty() && !all) throw args.misuse("name a package, or give --all");

    auto& store = context.store();
    auto doomed = choose(store, words, all);
    if (doomed.empty()) {
        info("nothing is installed");
        return 0;
    }
    if (with_dependents) {
        std::ranges::move(store.dependents(nodes_of(doomed), needed_to_run),
                          std::back_inserter(doomed));
    }
    if (!force) require_no_dependents(store, doomed);
    if (!yes) confirm("uninstalling", "uninstalled", listed(doomed));

    store.open_for_writing();
    const auto lock = store::try_lock_to_remove(store, nodes_of(doomed));
    if (!lock) {
        throw Error("another weft is using one of these:" + listed(doomed),
                    "try again when it has finished");
    }
    if (!force) require_no_dependents(store, doomed);  // one may have come before the lock
    remove_all(store, nodes_of(doomed));
    return 0;
}

}  // namespace

extern const Command uninstall_command{"uninstall", "remove installed packages", run_uninstall};

}  // namespace weft::cli

#include "env/load.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/process.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/context/workers.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/environments/shell_script.hpp"
#include "cli/installs/installed.hpp"
#include "cli/output/json.hpp"
#include "config/modules.hpp"
#include "spec/format.hpp"

namespace weft::cli {
namespace {

int list_loaded(Context& context, const std::vector<spec::Spec>& specs, bool json) {
    const store::Store& store = context.store();
    const std::string hashes = get_env(env::loaded_hashes_variable).value_or("");
    std::vector<store::Install> installs;
    for (const auto hash : split(hashes, ':')) {
        if (!hash.empty()) std::ranges::move(store.with_hash(hash), std::back_inserter(installs));
    }
    sort_installs(installs);
    std::vector<spec::NodePtr> nodes;
    for (const auto& install : installs) {
        const auto matches = [&](const auto& wanted) {
            return install.node->satisfies(wanted, provides_in(context));
        };
        if (specs.empty() || std::ranges::any_of(specs, matches)) nodes.push_back(install.node);
    }
    if (json) {
        print_nodes_as_json(nodes);
        return 0;
    }
    for (const auto& node : nodes) fmt::print("{}\n", spec::format(*node, "{name}{@version}"));
    return 0;
}

int run_load(Arguments& args, Context& context) {
    std::vector<std::string> words;
    bool first = false;
    bool list = false;
    args.example("weft load openmpi");
    args.example("eval \"$(weft load --sh openmpi)\"");
    ShellScript script(args);
    args.flag("--first", first, "if several installs match, take the first");
    args.flag("--list", list, "show what is loaded");
    bool json = false;
    args.flag("--json", json, "with --list, print spec.json nodes");
    args.positional("INSTALLED_SPEC", words, "the installs to load");
    args.parse();
    if (json && !list) throw args.misuse("--json needs --list");
    if (words.empty() && !list) throw args.misuse("`weft load` needs INSTALLED_SPEC");

    const auto& store = context.store();
    const auto specs = spec::Spec::parse_arguments(words);
    if (list) return list_loaded(context, specs, json);
    std::vector<spec::NodePtr> roots;
    roots.reserve(specs.size());
    for (const auto& wanted : specs) {
        roots.push_back(first ? some_installs(context, wanted).front().node
                              : one_install(context, wanted, ", or add --first").node);
    }
    const auto shell = script.shell("load", words);
    const auto inspections = config::read_prefix_inspections(context.scopes());
    auto history = history_of_this_shell();
    const auto record = recipe_runner(context);
    record.prepare(roots);
    // Each by itself, so that each can be unloaded; and after any other that it depends on.
    for (const auto& node : spec::postorder(roots)) {
        if (std::ranges::find(roots, node) == roots.end()) continue;
        history.apply(node->hash, env::changes_to_load({node}, store, inspections, record));
    }
    script.send(env::assignments(shell, history.result()));
    return 0;
}

}  // namespace

extern const Command load_command{"load", "put installs to use in this shell", run_load};

}  // namespace weft::cli

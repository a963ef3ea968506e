#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/environments/edit.hpp"
#include "cli/environments/environments.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/environments/manifest_lists.hpp"
#include "cli/installs/installed.hpp"
#include "cli/installs/removing.hpp"

namespace weft::cli {
namespace {

using Installs = std::vector<store::Install>;

// `gone` is what a killed weft had removed. A spec that is done with must not stop the others, so
// its matches go into `done`.
Installs choose(Context& context, const std::vector<std::string>& words, bool all,
                const std::vector<spec::NodePtr>& gone, Installs& done) {
    auto chosen = words.empty() ? visible_installs(context) : Installs();
    for (const auto& wanted : spec::Spec::parse_arguments(words)) {
        const std::size_t before = done.size();
        for (const auto& node : gone) {
            if (node->satisfies(wanted)) done.push_back({node});
        }
        if (done.size() > before && context.store().matching(wanted).empty()) continue;
        const auto matches = all ? some_installs(context, wanted)
                                 : Installs{one_install(context, wanted, ", or add --all")};
        chosen.insert(chosen.end(), matches.begin(), matches.end());
    }
    if (all) std::erase_if(chosen, [](const store::Install& each) { return each.is_upstream; });
    sort_installs(chosen);
    return chosen;
}

// By hash and not through its specs, since what is in the way may be only a dependency.
std::string how_to_unlock(const std::string& name, const env::Lock& lock, const Installs& needed) {
    constexpr const char* force = "add --force, and its next `install` brings that back";
    for (const auto& [folder, roots] : lock.included) {
        Installs theirs = needed;
        keep_below(roots, theirs);
        if (!theirs.empty()) return force;  // `deconcretize` leaves included roots alone
    }
    constexpr std::size_t most_hashes = 4;
    std::string hashes;
    for (const auto& each : needed) hashes += " /" + each.node->hash.substr(0, 7);
    return fmt::format("first run `weft -e {} deconcretize --all{}`; or {}", name,
                       needed.size() <= most_hashes ? hashes : "", force);
}

void require_no_other_environment(Context& context, const Installs& doomed) {
    const fs::path root = environments_root(context);
    const env::Environment* active = context.environment();
    for (const std::string& name : environment_names(root)) {
        if (active != nullptr && fs::equivalent(active->folder, root / name)) continue;
        const env::Lock lock = env::Lock::read(root / name / env::lock_name);
        const Hashes locked = hashes_below(lock.all());
        Installs needed = doomed;
        std::erase_if(needed, [&](const auto& each) { return !locked.contains(each.node->hash); });
        if (needed.empty()) continue;
        throw Error(fmt::format("will not uninstall what the environment {} needs:{}", name,
                                listed(needed)),
                    how_to_unlock(name, lock, needed));
    }
}

void forget_roots(Context& context, EnvironmentEdit& edit, const Installs& doomed) {
    const auto is_doomed = [&](const env::Root& root) {
        return std::ranges::any_of(
            doomed, [&](const auto& each) { return each.node->hash == root.node->hash; });
    };
    edit.change_manifest([&](config::Document& manifest) {
        return !remove_from_list(manifest, "specs", [&](const spec::Spec& item) {
                    const spec::Spec wanted = as_locked(context, item);
                    return std::ranges::any_of(edit.lock().roots, [&](const env::Root& root) {
                        return root.wanted == wanted && is_doomed(root);
                    });
                }).empty();
    });
    edit.unlock_unwanted();
}

int run_uninstall(Arguments& args, Context& context) {
    std::vector<std::string> words;
    bool yes = false;
    bool all = false;
    bool with_dependents = false;
    bool force = false;
    bool forget = false;
    args.example("weft uninstall -y --dependents ucx");
    args.flag("-y,--yes-to-all", yes, "do not ask");
    args.flag("-a,--all", all, "remove every match, or with no spec everything");
    args.flag("-R,--dependents", with_dependents, "also remove what needs them");
    args.flag("-f,--force", force, "remove them even if something needs them");
    args.flag("--remove", forget, "also remove them from the environment's specs");
    args.positional("INSTALLED_SPEC", words, "the installs to remove");
    args.parse();
    if (words.empty() && !all) throw args.misuse("name a package, or give --all");

    auto& store = context.store();
    Installs done;
    auto doomed = choose(context, words, all, store.sweep(), done);
    if (doomed.empty() && done.empty()) {
        info("nothing is installed");
        return 0;
    }
    require_none_upstream(doomed);
    if (with_dependents)
        std::ranges::move(own_dependents(store, doomed), std::back_inserter(doomed));
    if (!force) require_no_dependents(store, doomed);
    if (!force) require_no_other_environment(context, doomed);
    if (!doomed.empty()) {
        if (!yes) confirm_uninstalling(doomed);
        remove_installs(context, doomed, force);
    } else {
        info("finished an uninstall that was interrupted");
    }
    doomed.insert(doomed.end(), done.begin(), done.end());
    if (context.environment() != nullptr) {
        EnvironmentEdit edit(context);
        if (forget) forget_roots(context, edit, doomed);
        edit.finish();
    }
    // Last, so that until now a second run knows what this one removed. An edit reopens the store.
    context.store().sweep();
    return 0;
}

}  // namespace

extern const Command uninstall_command{"uninstall", "remove installed packages", run_uninstall};

}  // namespace weft::cli

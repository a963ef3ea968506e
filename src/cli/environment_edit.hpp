// Changing an environment's manifest and lock, one command at a time.
#pragma once

#include <functional>

#include "base/lock.hpp"
#include "cli/context.hpp"
#include "cli/solving.hpp"
#include "config/document.hpp"
#include "env/lock.hpp"

namespace weft::cli {

class EnvironmentEdit {
public:
    // Waits for the environment, and then has `context` read everything anew: the command that it
    // waited for may have changed any of it. So does `change_manifest`.
    explicit EnvironmentEdit(Context& context);

    [[nodiscard]] const env::Lock& lock() const { return lock_; }

    // `change` says whether it changed anything. Its paths start below `spack:`.
    bool change_manifest(const std::function<bool(config::Document&)>& change);
    void replace_lock(env::Lock lock);
    // Takes these out of the lock, and says how many there were.
    std::size_t unlock(const std::function<bool(const env::Root&)>& is_doomed);
    std::size_t unlock_unwanted();  // those that the manifest no longer asks for
    // Lets views and the like follow.
    void finish();

private:
    void reread();

    Context& context_;
    FileLock turn_;
    env::Lock lock_;
};

// What the environment asks for, with toolchains written out as Spack locks them.
std::vector<env::Group> groups_in(Context& context);

// The lock for `groups`, which keeps what `old` has for them. Writes nothing.
env::Lock completed(Context& context, std::vector<env::Group> groups, env::Lock old,
                    const SolveOptions& options);

// Adds those of `specs` that the list at `path` lacks, and says whether there was one.
bool add_to_list(config::Document& manifest, const config::Document::Path& path,
                 const std::vector<spec::Spec>& specs);

// Removes from the lists called `name` the specs that `matches`, or if that is null every item, and
// returns them.
std::vector<std::string> remove_from_list(config::Document& manifest, const std::string& name,
                                          const std::function<bool(const spec::Spec&)>& matches);

// The paths of the lists called `name`: `specs`, or each definition of it.
std::vector<config::Document::Path> lists_named(const config::Document& manifest,
                                                const std::string& name);

}  // namespace weft::cli

// Changing an environment's manifest and lock, one command at a time.
#pragma once

#include <functional>

#include "base/lock.hpp"
#include "cli/context/context.hpp"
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
    // Lets the views follow.
    void finish();

private:
    void reread();

    Context& context_;
    FileLock turn_;
    env::Lock lock_;
};

}  // namespace weft::cli

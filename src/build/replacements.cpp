#include "build/replacements.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <thread>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/terminal.hpp"
#include "store/locks.hpp"
#include "store/replacing.hpp"

namespace weft::build {
namespace {

// The making lock is free only when the last process of the build has ended.
bool settle_when_quiet(const store::Replacement& replacement) {
    while (replacement.is_set_aside()) {
        if (const auto lock = store::try_lock_to_make(replacement.root, replacement.hash))
            return replacement.settle();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return false;
}

void outlive_weft() {
    ::setpgid(0, 0);
    ::prctl(PR_SET_NAME, "prefix-keeper");
    sigset_t all;
    sigfillset(&all);
    ::sigprocmask(SIG_BLOCK, &all, nullptr);
}

}  // namespace

Replacements::Replacements(const std::vector<spec::NodePtr>& nodes, const store::Store& store) {
    if (nodes.empty()) return;
    std::vector<store::Replacement> all;  // now, since SQLite may not be used across a fork
    all.reserve(nodes.size());
    for (const auto& node : nodes) all.push_back(store.replacement(*node));

    Pipe pipe = Pipe::open();
    pid_ = ::fork();
    if (pid_ < 0) throw_errno("cannot start a build");
    if (pid_ > 0) {
        ::setpgid(pid_, pid_);
        lifeline_ = std::move(pipe.write);
        return;
    }
    outlive_weft();
    pipe.write.close();
    char nothing = 0;
    std::ignore = ::read(pipe.read.get(), &nothing, 1);
    for (const store::Replacement& replacement : all) {
        try {
            settle_when_quiet(replacement);
        } catch (const std::exception& error) {
            warn(error.what());
        }
    }
    ::_exit(0);
}

Replacements::~Replacements() {
    lifeline_.close();
    while (pid_ > 0 && ::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

void recover_replaced(const std::vector<spec::NodePtr>& nodes, const store::Store& store) {
    for (const auto& node : nodes) {
        if (node->external || store.has(*node)) continue;
        if (settle_when_quiet(store.replacement(*node)))
            info("put back " + node->name + ", which a killed weft was building again");
    }
}

}  // namespace weft::build

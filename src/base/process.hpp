// Child processes. Arguments are a list and never pass through a shell. A `Child` cannot be
// forgotten: if it still runs when its owner goes, it is killed and reaped.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fd.hpp"

namespace weft {

using Environ = std::map<std::string, std::string, std::less<>>;

[[nodiscard]] Environ current_environ();
[[nodiscard]] std::optional<std::string> get_env(const char* name);  // empty if unset or ""

// The first executable file called `name` in `search_path` (default: $PATH). A name with a slash
// is only checked.
[[nodiscard]] std::optional<std::filesystem::path> which(std::string_view name);
[[nodiscard]] std::optional<std::filesystem::path> which(std::string_view name,
                                                         std::string_view search_path);

struct Command {
    static constexpr int inherit = -1;
    static constexpr int null = -2;  // /dev/null

    struct Pass {
        int ours;
        int theirs;  // may be the same number
    };

    std::vector<std::string> argv;  // argv[0] is looked for in the child's PATH
    std::optional<Environ> env;     // the whole environment; ours by default
    std::filesystem::path cwd;      // ours by default
    int in = null;                  // each a descriptor of ours, `inherit` or `null`
    int out = inherit;
    int err = inherit;
    std::vector<Pass> fds;   // further descriptors
    bool own_group = false;  // signals then reach all it starts, and the terminal's do not
};

struct ExitStatus {
    int code = 0;    // 128 + signal if it was killed
    int signal = 0;  // 0 if it exited

    [[nodiscard]] bool ok() const { return code == 0; }
    [[nodiscard]] std::string str() const;  // "exit status 2", "signal 9 (Killed)"
};

// Starts with no signal blocked, and with the default action for those that end a process.
class Child {
public:
    explicit Child(const Command& command);  // throws if it cannot be started
    Child(Child&& other) noexcept;
    Child& operator=(Child&& other) noexcept;
    ~Child();

    [[nodiscard]] int pid() const { return pid_; }

    // Polls readable once the child has ended. -1, which poll(2) skips, before Linux 5.3: so poll
    // with a timeout, or on the child's pipes too, and then ask `try_wait`.
    [[nodiscard]] int poll_fd() const { return pidfd_.get(); }

    [[nodiscard]] std::optional<ExitStatus> try_wait();
    ExitStatus wait();
    void signal(int number) const;  // its whole group, if it has its own

private:
    std::optional<ExitStatus> reap(int options);

    int pid_ = -1;
    bool own_group_ = false;
    Fd pidfd_;
    std::optional<ExitStatus> status_;
};

struct Captured {
    ExitStatus status;
    std::string out;
    std::string err;
    bool timed_out = false;
};

struct CaptureOptions {
    std::string_view input;
    std::optional<std::chrono::milliseconds> timeout;  // then it is killed
    bool merge_err = false;                            // standard error goes to `out` too
};

// Runs to the end. Failing to start throws; any exit status is a result.
[[nodiscard]] Captured capture(Command command, const CaptureOptions& options = {});

}  // namespace weft

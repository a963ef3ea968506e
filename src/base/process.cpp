#include "base/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view default_path = "/usr/bin:/bin";

bool is_executable(const fs::path& file) {
    struct stat status {};
    return ::stat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode) &&
           ::access(file.c_str(), X_OK) == 0;
}

fs::path find_program(const Command& command) {
    const std::string& name = command.argv.at(0);
    if (name.find('/') != std::string::npos) return name;
    const bool has_path = command.env && command.env->contains("PATH");
    const auto found = has_path ? which(name, command.env->at("PATH")) : which(name);
    if (!found) throw Error("cannot run " + name + ": it is not in PATH");
    return fs::absolute(*found);
}

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const auto& string : strings) pointers.push_back(const_cast<char*>(string.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

// All that posix_spawn does between fork and exec.
struct SpawnPlan {
    SpawnPlan() {
        posix_spawn_file_actions_init(&actions);
        posix_spawnattr_init(&attributes);
    }
    SpawnPlan(const SpawnPlan&) = delete;
    SpawnPlan& operator=(const SpawnPlan&) = delete;
    ~SpawnPlan() {
        posix_spawn_file_actions_destroy(&actions);
        posix_spawnattr_destroy(&attributes);
    }

    // Each source is first copied above every target, so that no dup2 overwrites a later source.
    void pass(const std::vector<Command::Pass>& passes) {
        int above = 0;
        for (const auto& pass : passes) above = std::max(above, pass.theirs + 1);
        for (const auto& [ours, theirs] : passes) {
            if (ours == Command::null) {
                posix_spawn_file_actions_addopen(&actions, theirs, "/dev/null", O_RDWR, 0);
            } else if (ours != Command::inherit) {
                const Fd& copy = copies.emplace_back(::fcntl(ours, F_DUPFD_CLOEXEC, above));
                if (!copy) throw_errno("cannot pass a descriptor to a child");
                posix_spawn_file_actions_adddup2(&actions, copy.get(), theirs);
            }
        }
    }

    void reset_signals(bool own_group) {
        sigset_t signals;
        sigemptyset(&signals);
        posix_spawnattr_setsigmask(&attributes, &signals);
        // Not SIGHUP: under nohup it stays ignored.
        for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGPIPE}) sigaddset(&signals, number);
        posix_spawnattr_setsigdefault(&attributes, &signals);
        const int group = own_group ? POSIX_SPAWN_SETPGROUP : 0;
        posix_spawnattr_setflags(&attributes, static_cast<short>(POSIX_SPAWN_SETSIGMASK |
                                                                 POSIX_SPAWN_SETSIGDEF | group));
    }

#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 29
    // The posix_spawn of RHEL 8 cannot change folder, so `env` does. What cannot work is refused
    // here, since env's failure would pass for the program's.
    static void start_in(const fs::path& folder, fs::path& program,
                         std::vector<std::string>& words) {
        if (::access((folder / ".").c_str(), X_OK) != 0 ||
            ::access((folder / program).c_str(), X_OK) != 0) {
            throw_errno(fmt::format("cannot run {} in {}", program.string(), folder.string()));
        }
        words[0] = program;
        // env would take a path with this sign for a variable.
        if (words[0].find('=') != std::string::npos)
            words.insert(words.begin(), {"/usr/bin/nice", "-n0"});
        program = "/usr/bin/env";
        words.insert(words.begin(), {program, "-C", folder, "--"});
    }
#else
    void start_in(const fs::path& folder, fs::path& /*program*/,
                  std::vector<std::string>& /*words*/) {
        posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    }
#endif

    posix_spawn_file_actions_t actions{};
    posix_spawnattr_t attributes{};
    std::vector<Fd> copies;
};

}  // namespace

Environ current_environ() {
    Environ variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const auto parts = split_once(*entry, '=')) variables.emplace(*parts);
    }
    return variables;
}

std::optional<std::string> get_env(const char* name) {
    const char* value = std::getenv(name);
    if (value == nullptr || *value == '\0') return {};
    return value;
}

std::optional<fs::path> which(std::string_view name) {
    return which(name, get_env("PATH").value_or(std::string(default_path)));
}

std::optional<fs::path> which(std::string_view name, std::string_view search_path) {
    if (name.find('/') != std::string_view::npos) {
        return is_executable(name) ? std::optional<fs::path>(name) : std::nullopt;
    }
    for (const auto folder : split(search_path, ':')) {
        fs::path file = fs::path(folder) / name;
        if (!folder.empty() && is_executable(file)) return file;
    }
    return {};
}

std::string ExitStatus::str() const {
    if (signal != 0) return fmt::format("signal {} ({})", signal, ::strsignal(signal));
    return fmt::format("exit status {}", code);
}

Child::Child(const Command& command) : own_group_(command.own_group) {
    fs::path program = find_program(command);
    std::vector<std::string> words = command.argv;

    SpawnPlan plan;
    std::vector<Command::Pass> passes{{command.in, 0}, {command.out, 1}, {command.err, 2}};
    passes.insert(passes.end(), command.fds.begin(), command.fds.end());
    plan.pass(passes);
    plan.reset_signals(own_group_);
    if (!command.cwd.empty()) plan.start_in(command.cwd, program, words);

    std::vector<std::string> variables;
    if (command.env) {
        for (const auto& [key, value] : *command.env) {
            variables.push_back(fmt::format("{}={}", key, value));
        }
    }
    const auto argv = pointers_to(words);
    const auto envp = pointers_to(variables);
    if (const int code = ::posix_spawn(&pid_, program.c_str(), &plan.actions, &plan.attributes,
                                       argv.data(), command.env ? envp.data() : environ)) {
        const std::string where = command.cwd.empty() ? "" : " in " + command.cwd.string();
        throw Error(
            fmt::format("cannot run {}{}: {}", program.string(), where, std::strerror(code)));
    }
#ifdef SYS_pidfd_open
    pidfd_ = Fd(static_cast<int>(::syscall(SYS_pidfd_open, pid_, 0)));
#endif
}

Child::Child(Child&& other) noexcept
    : pid_(std::exchange(other.pid_, -1)),
      own_group_(other.own_group_),
      pidfd_(std::move(other.pidfd_)),
      status_(other.status_) {}

Child& Child::operator=(Child&& other) noexcept {
    const Child old(std::move(*this));
    pid_ = std::exchange(other.pid_, -1);
    own_group_ = other.own_group_;
    pidfd_ = std::move(other.pidfd_);
    status_ = other.status_;
    return *this;
}

Child::~Child() {
    if (pid_ < 0 || status_) return;
    signal(SIGKILL);
    while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

std::optional<ExitStatus> Child::reap(int options) {
    while (!status_) {
        int raw = 0;
        const int ended = ::waitpid(pid_, &raw, options);
        if (ended == 0) break;
        if (ended > 0) {
            status_ = WIFSIGNALED(raw) ? ExitStatus{128 + WTERMSIG(raw), WTERMSIG(raw)}
                                       : ExitStatus{WEXITSTATUS(raw), 0};
        } else if (errno != EINTR) {
            throw_errno("cannot wait for a child");
        }
    }
    return status_;
}

std::optional<ExitStatus> Child::try_wait() {
    return reap(WNOHANG);
}

ExitStatus Child::wait() {
    return reap(0).value_or(ExitStatus{});
}

void Child::signal(int number) const {
    // A reaped child's id may be reused; a group's id is not, while any member lives.
    if (pid_ > 0 && (own_group_ || !status_)) ::kill(own_group_ ? -pid_ : pid_, number);
}

Captured capture(Command command, const CaptureOptions& options) {
    using std::chrono::steady_clock;
    const Fd input = options.input.empty() ? Fd() : memory_file(options.input);
    Pipe out = Pipe::open();
    Pipe err = Pipe::open();
    if (input) command.in = input.get();
    command.out = out.write.get();
    command.err = options.merge_err ? out.write.get() : err.write.get();
    Child child(command);
    out.write.close();
    err.write.close();

    Captured result;
    const auto start = steady_clock::now();
    const auto patience = [&]() -> int {
        if (!options.timeout) return -1;
        const auto left = *options.timeout - (steady_clock::now() - start);
        return std::max(0, int(std::chrono::ceil<std::chrono::milliseconds>(left).count()));
    };
    // A child may close its output and still hang, so a time limit covers the wait as well.
    while (out.read || err.read || (options.timeout && !child.try_wait())) {
        if (patience() == 0) {
            child.signal(SIGKILL);
            result.timed_out = true;
            break;
        }
        const bool reading = out.read || err.read;
        std::array<pollfd, 3> watched{{{out.read.get(), POLLIN, 0},
                                       {err.read.get(), POLLIN, 0},
                                       {reading ? -1 : child.poll_fd(), POLLIN, 0}}};
        ::poll(watched.data(), watched.size(), reading ? patience() : std::min(patience(), 5));
        if (watched[0].revents != 0 && !out.read.read_some(result.out)) out.read.close();
        if (watched[1].revents != 0 && !err.read.read_some(result.err)) err.read.close();
    }
    result.status = child.wait();
    return result;
}

}  // namespace weft

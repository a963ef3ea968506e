#include "build/keeper.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <set>
#include <thread>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/number.hpp"
#include "base/text.hpp"

namespace weft::build {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto grace = 1s;  // for compilers to remove their temporary files
constexpr int cannot_start = 127;

std::vector<int> numbers_in(const fs::path& folder) {
    std::vector<int> numbers;
    for (const auto& entry : fs::directory_iterator(folder)) {
        if (const auto n = parse_number<int>(entry.path().filename().native()))
            numbers.push_back(*n);
    }
    return numbers;
}

// A fork inherits everything, the lifelines of other keepers included.
void close_all_but(const std::set<int>& kept) {
    for (const int fd : numbers_in("/proc/self/fd")) {
        if (!kept.contains(fd)) ::close(fd);
    }
}

void kill_children() {
    for (const int pid : numbers_in("/proc")) {
        try {
            // "PID (NAME) STATE PARENT ...", where NAME may hold anything.
            const auto stat = read_file(fmt::format("/proc/{}/stat", pid));
            const auto fields = split_words(std::string_view(stat).substr(stat.rfind(')') + 1));
            if (fields.size() > 1 && parse_number<int>(fields[1]) == ::getpid())
                ::kill(pid, SIGKILL);
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it has ended
        }
    }
}

class Family {
public:
    explicit Family(int first) : first_(first) {}

    // Collects those that have ended, and says whether any process is left.
    bool reap() {
        int raw = 0;
        int pid = 0;
        while ((pid = ::waitpid(-1, &raw, WNOHANG)) > 0) {
            if (pid != first_) continue;
            first_ended = true;
            status = WIFSIGNALED(raw) ? ExitStatus{128 + WTERMSIG(raw), WTERMSIG(raw)}
                                      : ExitStatus{WEXITSTATUS(raw), 0};
        }
        return pid == 0;
    }

    void end() {
        if (!reap()) return;
        ::kill(-first_, SIGTERM);
        const auto deadline = Clock::now() + grace;
        while (reap()) {
            // Each round orphans the next generation, which then becomes ours.
            if (Clock::now() > deadline) kill_children();
            std::this_thread::sleep_for(5ms);
        }
    }

    bool first_ended = false;
    ExitStatus status;  // of the first process, once it has ended

private:
    int first_;
};

ExitStatus keep(const weft::Command& command, int lifeline, int lock_fd) {
    ::setpgid(0, 0);                       // out of reach of signals to weft's group
    ::prctl(PR_SET_NAME, "build-keeper");  // and of those sent by name
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    ::signal(SIGCHLD, SIG_DFL);
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, number);
    ::sigprocmask(SIG_BLOCK, &signals, nullptr);

    // Never destroyed, as Family does the waiting and this process leaves through _exit.
    static const Child child(command);
    close_all_but({lifeline, lock_fd});
    const Fd arrivals(::signalfd(-1, &signals, 0));

    Family family(child.pid());
    while (family.reap() && !family.first_ended) {
        std::array<pollfd, 2> watched{{{lifeline, POLLIN, 0}, {arrivals.get(), POLLIN, 0}}};
        if (::poll(watched.data(), watched.size(), -1) < 0) continue;
        signalfd_siginfo arrival{};
        if (watched[0].revents != 0 || ::read(arrivals.get(), &arrival, sizeof arrival) < 0 ||
            arrival.ssi_signo != SIGCHLD) {
            break;
        }
    }
    family.end();
    return family.status;
}

}  // namespace

Keeper::Keeper(weft::Command command, int lock_fd) {
    command.own_group = true;
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw_errno("cannot start a build");
    }
    lifeline_ = Fd(ends[0]);
    const Fd theirs(ends[1]);
    pid_ = ::fork();
    if (pid_ < 0) throw_errno("cannot start a build");
    if (pid_ > 0) return;

    ExitStatus status{cannot_start};
    try {
        status = keep(command, theirs.get(), lock_fd);
    } catch (const std::exception& error) {
        ::dprintf(command.err < 0 ? STDERR_FILENO : command.err, "error: %s\n", error.what());
    }
    ::close(lock_fd);
    ::send(theirs.get(), &status, sizeof status, MSG_NOSIGNAL);
    ::_exit(0);
}

Keeper::~Keeper() {
    stop();
    reap();
}

std::optional<ExitStatus> Keeper::try_wait() {
    if (status_) return status_;
    ExitStatus status;
    const auto size = ::recv(lifeline_.get(), &status, sizeof status, MSG_DONTWAIT);
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) return {};
    status_ = size == sizeof status ? status : ExitStatus{128 + SIGKILL, SIGKILL};
    reap();
    return status_;
}

void Keeper::stop() {
    ::shutdown(lifeline_.get(), SHUT_WR);
}

void Keeper::reap() {
    while (pid_ > 0 && ::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
    pid_ = -1;
}

}  // namespace weft::build

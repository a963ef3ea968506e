#include "build/launcher.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/number.hpp"
#include "base/text.hpp"
#include "build/keeper.hpp"

namespace weft::build {
namespace {

constexpr int channel_fd = 103;
constexpr int job_words = 2;

std::vector<std::string> serving(const weft::Command& command) {
    std::vector<std::string> words(command.argv.begin(), command.argv.end() - job_words);
    words.insert(words.end(), {"serve", std::to_string(channel_fd)});
    return words;
}

int number_at(const std::vector<std::string_view>& words, std::size_t i) {
    return i < words.size() ? parse_number<int>(words[i]).value_or(0) : 0;
}

}  // namespace

// Messages keep their bounds, and may carry descriptors.
struct Launcher::Channel {
    Channel() {
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw_errno("cannot start a build");
        near = Fd(ends[0]);
        far = Fd(ends[1]);
    }

    // A peer that has gone is no error here: its keeper will say how it ended.
    void send(std::string text, const std::vector<int>& fds = {}) const {
        iovec part{text.data(), text.size()};
        msghdr message{.msg_iov = &part, .msg_iovlen = 1};
        const auto size = fds.size() * sizeof(int);
        std::vector<char> control(CMSG_SPACE(size));
        if (!fds.empty()) {
            message.msg_control = control.data();
            message.msg_controllen = control.size();
            cmsghdr* header = CMSG_FIRSTHDR(&message);
            header->cmsg_len = CMSG_LEN(size);
            header->cmsg_level = SOL_SOCKET;
            header->cmsg_type = SCM_RIGHTS;
            std::memcpy(CMSG_DATA(header), fds.data(), size);
        }
        if (::sendmsg(near.get(), &message, MSG_NOSIGNAL) < 0 && errno != EPIPE &&
            errno != ECONNRESET) {
            throw_errno("cannot talk to a build");
        }
    }

    // Nothing if none has come; empty if none will. The descriptors that it carries are closed.
    static std::optional<std::string> receive(const Fd& end) {
        std::array<char, 64> text{};
        const auto size = ::recv(end.get(), text.data(), text.size(), MSG_DONTWAIT);
        if (size < 0 && (errno == EAGAIN || errno == EINTR)) return {};
        return std::string(text.data(), size < 0 ? 0 : size);
    }

    Fd near;
    Fd far;
};

struct Launcher::Server {
    // What goes wrong as it starts is for the log of its first build.
    explicit Server(const weft::Command& first)
        : argv(serving(first)),
          env(first.env),
          keeper({.argv = argv,
                  .env = env,
                  .cwd = "/",
                  .out = first.out,
                  .err = first.err,
                  .fds = {{channel.far.get(), channel_fd}}},
                 pocket.far.get()) {
        channel.far.close();
    }

    std::vector<std::string> argv;
    std::optional<Environ> env;
    Channel channel;
    // A descriptor that is on its way stays open. So the keeper, which holds the far end of this
    // and never reads it, holds the lock of each build in turn.
    Channel pocket;
    Keeper keeper;
};

Launcher::Launcher() = default;

Launcher::~Launcher() {
    for (const auto& server : idle_) server->keeper.stop();
}

std::unique_ptr<Launcher::Server> Launcher::server_for(const weft::Command& command) {
    while (!idle_.empty()) {
        auto server = std::move(idle_.back());
        idle_.pop_back();
        if (server->argv == serving(command) && server->env == command.env &&
            !server->keeper.try_wait()) {
            return server;
        }
    }
    return std::make_unique<Server>(command);
}

Launcher::Run::Run(Launcher& launcher, const weft::Command& command, int lock_fd,
                   Jobserver::Seat& seat)
    : launcher_(launcher), seat_(seat), server_(launcher.server_for(command)) {
    server_->pocket.send("lock", {lock_fd});
    std::vector<int> fds{command.out, command.err};
    std::string request = command.cwd.string() + '\0' + "1 2";
    for (const auto& [ours, theirs] : command.fds) {
        fds.push_back(ours);
        request += ' ' + std::to_string(theirs);
    }
    for (const auto& word : std::span(command.argv).last(job_words)) request += '\0' + word;
    server_->channel.send(std::move(request), fds);
}

Launcher::Run::~Run() = default;

int Launcher::Run::poll_fd() const {
    if (!server_) return -1;
    if (has_hung_up_) return server_->keeper.poll_fd();
    return seat_.is_asking() ? seat_.poll_fd() : server_->channel.near.get();
}

std::optional<ExitStatus> Launcher::Run::try_wait() {
    while (server_ && !has_hung_up_) {
        const auto message = Channel::receive(server_->channel.near);
        if (!message) break;
        hear(*message);
    }
    if (!server_) return ExitStatus{};
    if (seat_.is_asking()) grant();
    return server_->keeper.try_wait();
}

void Launcher::Run::stop() {
    if (server_) server_->keeper.stop();
}

void Launcher::Run::hear(std::string_view message) {
    const auto words = split_words(message);
    if (words.empty()) {
        has_hung_up_ = true;
    } else if (words[0] == "reserve") {
        asked_ = std::chrono::steady_clock::now();
        seat_.ask(number_at(words, 1), number_at(words, 2));
    } else if (words[0] == "release") {
        seat_.release();
    } else if (words[0] == "used") {
        usage_.cpu_seconds = number_at(words, 1) / 1000.0;
    } else if (words[0] == "ready") {
        Channel::receive(server_->pocket.far);
        launcher_.idle_.push_back(std::move(server_));
    }
}

void Launcher::Run::grant() {
    const auto slots = seat_.try_claim();
    if (!slots) return;
    const std::chrono::duration<double> waited = std::chrono::steady_clock::now() - asked_;
    usage_.seconds_waited += waited.count();
    server_->channel.send(std::to_string(*slots));
}

}  // namespace weft::build

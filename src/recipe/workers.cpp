#include "recipe/workers.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <deque>
#include <optional>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace weft::recipe {
namespace {

// Starting a worker costs as much as reading about this many recipes.
constexpr std::size_t least_share = 100;

class Worker {
public:
    Worker(const Python& python, const Repository& repository,
           const std::vector<std::string>& names, const Listener& listener)
        : python_(python), repository_(repository), names_(names), listener_(listener) {}

    void assign(std::size_t position) { share_.push_back(position); }
    [[nodiscard]] int fd() const { return reports_.get(); }  // -1 once all is read

    void start() {
        std::string list;
        for (const auto position : share_) list += names_[position] + "\n";
        const Fd input = memory_file(list);
        auto pipe = Pipe::open();
        log_ = memory_file("");
        auto command = worker_command(python_, "index", {repository_.name}, pipe.write);
        command.in = input.get();
        command.err = log_.get();
        child_.emplace(command);
        reports_ = std::move(pipe.read);
        buffer_.clear();
        started_ = false;
    }

    void receive() {
        if (!reports_.read_some(buffer_)) {
            ended();
            return;
        }
        std::string_view rest = buffer_;
        for (std::uint32_t size = 0; rest.size() >= sizeof size;) {
            std::memcpy(&size, rest.data(), sizeof size);
            if (rest.size() - sizeof size < size) break;
            if (std::exchange(started_, true) && !share_.empty()) {
                listener_.report(share_.front(), rest.substr(sizeof size, size));
                share_.pop_front();
            }
            rest.remove_prefix(sizeof size + size);
        }
        buffer_.erase(0, buffer_.size() - rest.size());
    }

private:
    void ended() {
        reports_.close();
        const auto status = child_->wait();
        if (share_.empty()) return;
        if (!started_) {
            throw Error(fmt::format("{} cannot run weft's worker: {}", python_.interpreter(),
                                    last_words(status, log_)),
                        "set WEFT_PYTHON to a working Python, 3.9 or later");
        }
        // These come from a person or from a lack of memory, and say nothing of the recipe.
        if (status.signal == SIGKILL || status.signal == SIGTERM || status.signal == SIGINT) {
            throw Error(fmt::format("the worker that was reading {} was stopped by {}",
                                    names_[share_.front()], status.str()));
        }
        listener_.crash(share_.front(), last_words(status, log_));
        share_.pop_front();
        if (!share_.empty()) start();
    }

    const Python& python_;
    const Repository& repository_;
    const std::vector<std::string>& names_;
    const Listener& listener_;
    std::deque<std::size_t> share_;
    std::optional<Child> child_;
    Fd reports_;
    Fd log_;
    std::string buffer_;
    bool started_ = false;
};

}  // namespace

Command worker_command(const Python& python, std::string_view name,
                       const std::vector<std::string>& arguments, const Fd& reports) {
    Command command = python.command(name, arguments);
    command.cwd = "/";  // some recipes put the current folder into a URL
    command.out = Command::null;
    command.fds = {{.ours = reports.get(), .theirs = 3}};
    return command;
}

std::string last_words(const ExitStatus& status, const Fd& log) {
    constexpr std::size_t most_lines = 8;
    ::lseek(log.get(), 0, SEEK_SET);
    const auto text = log.read_all();
    auto lines = split_lines(trim(text));
    if (lines.size() > most_lines) lines.erase(lines.begin(), lines.end() - most_lines);
    return lines.empty() ? status.str() : status.str() + "\n  " + join(lines, "\n  ");
}

void read_recipes(const Python& python, const Repository& repository,
                  const std::vector<std::string>& names, const Listener& listener) {
    const auto count = std::min<std::size_t>(usable_cpus(most_cpus),
                                             (names.size() + least_share - 1) / least_share);
    std::deque<Worker> workers;
    for (std::size_t i = 0; i < count; ++i) {
        auto& worker = workers.emplace_back(python, repository, names, listener);
        for (auto position = i; position < names.size(); position += count) worker.assign(position);
        worker.start();
    }
    std::vector<pollfd> polled(count);
    while (std::ranges::any_of(workers, [](const Worker& worker) { return worker.fd() >= 0; })) {
        for (std::size_t i = 0; i < count; ++i) polled[i] = {workers[i].fd(), POLLIN, 0};
        if (::poll(polled.data(), count, -1) < 0 && errno != EINTR) throw_errno("poll");
        for (std::size_t i = 0; i < count; ++i) {
            if (polled[i].revents != 0) workers[i].receive();
        }
    }
}

}  // namespace weft::recipe

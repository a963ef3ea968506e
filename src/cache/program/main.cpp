// weft-cache: reads and writes binary caches for one weft. See cache/wire.hpp.
#include <sys/prctl.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <deque>
#include <iostream>
#include <thread>

#include "cache/program/requests.hpp"

namespace weft::cache {
namespace {

// Requests start in the order they came, on threads that are made as they are needed.
class Server {
public:
    explicit Server(Settings settings) : requests_(std::move(settings)) {}

    void take(Json message) {
        const std::scoped_lock lock(mutex_);
        queue_.push_back(std::move(message));
        if (queue_.size() > idle_ && threads_ < most_transfers) {
            ++threads_;
            std::thread(&Server::work, this).detach();
        }
        has_work_.notify_one();
    }

private:
    [[noreturn]] void work() {
        while (true) {
            std::unique_lock lock(mutex_);
            ++idle_;
            has_work_.wait(lock, [this] { return !queue_.empty(); });
            --idle_;
            const Json message = std::move(queue_.front());
            queue_.pop_front();
            lock.unlock();
            serve(message);
        }
    }

    void serve(const Json& message) {
        const Requests::Tell tell = [&](Json news) {
            news["id"] = message.at("id");
            const auto line = news.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
            const std::scoped_lock lock(output_mutex_);
            output_.write_all(line);
        };
        try {
            tell({{"result", requests_.answer(message.at("request"), tell)}});
        } catch (const std::exception& error) {
            tell({{"error", Complaint::of(error)}});
        }
    }

    Requests requests_;
    std::mutex mutex_;
    std::condition_variable has_work_;
    std::deque<Json> queue_;
    std::size_t threads_ = 0;
    std::size_t idle_ = 0;
    std::mutex output_mutex_;
    Fd output_{STDOUT_FILENO};
};

}  // namespace
}  // namespace weft::cache

int main() try {
    using weft::cache::Json;
    // Outliving a killed weft, it would unpack into a prefix whose lock is gone.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGPIPE, SIG_IGN);        // of a connection that a server has dropped
    std::setlocale(LC_CTYPE, "C.UTF-8");  // in which libarchive reads and writes names
    std::ios::sync_with_stdio(false);

    std::string line;
    std::getline(std::cin, line);
    weft::cache::Server server(Json::parse(line));
    while (std::getline(std::cin, line)) server.take(Json::parse(line));
    ::_exit(0);  // nobody is waiting for what the threads are doing
} catch (const std::exception& error) {
    std::cerr << "weft-cache: " << error.what() << '\n';
    ::_exit(1);
}

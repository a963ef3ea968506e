// weft's end of the program weft-cache, which does all that touches a binary cache.
//
// One program serves a whole command, on threads. A program for each package, as sources have,
// would spend longer on loading libcurl, on TLS and on logging in than on a small package.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/process.hpp"

namespace weft::cache {

struct Settings {
    std::filesystem::path keyring;
    std::filesystem::path sbang_script;  // weft's own, to copy into a store
    int timeout_seconds = 10;
};

// What a call has to tell since it was last asked.
struct Report {
    std::vector<std::string> phases;  // that began
    std::vector<std::string> notes;
    std::vector<std::string> warnings;
    std::uint64_t bytes = 0;  // of a download, so far
    std::uint64_t total_bytes = 0;
    bool done = false;
    std::optional<Error> error;
    std::string result;  // JSON
};

class Service {
public:
    // Destroying one that is not done ends the program, so that nothing more is written.
    class Call {
    public:
        Call(Service& service, const nlohmann::json& request);
        Call(const Call&) = delete;
        Call& operator=(const Call&) = delete;
        ~Call();

        [[nodiscard]] int poll_fd() const;
        Report advance();  // never blocks
        // Prints notes and warnings as they come, and throws the Error if there is one.
        nlohmann::json finish();

    private:
        Service& service_;
        int id_;
    };

    // The program starts with the first call.
    Service(std::filesystem::path program, Settings settings)
        : program_(std::move(program)), settings_(std::move(settings)) {}

private:
    struct Inbox {
        Report report;
        bool is_news = false;
    };

    void start();
    void send(const nlohmann::json& message);
    void listen();
    void hear(std::string_view line);
    void hang_up(const std::string& why);

    std::filesystem::path program_;
    Settings settings_;
    Fd socket_;
    Fd always_ready_;  // to poll for news that came while another call was listening
    std::optional<Child> child_;
    std::string partial_line_;
    std::map<int, Inbox> inboxes_;  // by call
    int next_id_ = 0;
};

}  // namespace weft::cache

// Reading from one mirror, be it a folder, a web server or a registry: with retries, with a login
// if the server asks for one, and with a limit on what comes. Any number of threads may share it.
#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "base/fd.hpp"
#include "cache/remote.hpp"
#include "source/program/download.hpp"

namespace weft::cache {

class Link {
public:
    using Watch = std::function<void(std::uint64_t bytes, std::uint64_t total)>;

    struct Reply {
        source::Answer answer;
        std::string body;
    };

    static constexpr std::uint64_t most_of_a_manifest = 4 << 20;

    // Throws an Error for a kind of URL that weft cannot use.
    Link(Remote remote, int timeout_seconds);

    [[nodiscard]] const Remote& remote() const { return remote_; }
    [[nodiscard]] std::string address_of(const std::string& path) const;

    // These say nothing or false only if the mirror does not have it. Otherwise they throw an
    // Error.
    bool has(const std::string& path);
    std::optional<std::string> read(const std::string& path,
                                    std::uint64_t limit = most_of_a_manifest);
    // The request's `address` is whole, and the rest is filled in.
    std::optional<Reply> ask(source::Request request, std::uint64_t limit = most_of_a_manifest);

    // Makes the request that `open` gives, and another after one that broke off.
    void upload(const std::function<source::Request()>& open);

    // These throw an Error unless the whole of it comes, with its checksum.
    std::string read(const Blob& blob, std::uint64_t limit);
    void download(const Blob& blob, const Fd& file, const Watch& watch);

private:
    void fetch(const Blob& blob, std::uint64_t limit, const std::function<void()>& restart,
               const source::Sink& sink);
    source::Answer attempt(source::Request& request, const source::Sink& sink);
    std::string log_in(const std::string& challenge);
    [[nodiscard]] Error failure(const source::Request& request, const source::Answer& answer) const;

    Remote remote_;
    std::string base_;
    int timeout_seconds_;
    std::mutex mutex_;
    std::string authorization_;  // the latest that the server gave or took
};

}  // namespace weft::cache

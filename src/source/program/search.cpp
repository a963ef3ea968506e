#include "source/program/search.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "source/program/apt.hpp"
#include "source/program/paths.hpp"
#include "source/program/url.hpp"

namespace weft::source {
namespace {

using namespace std::chrono_literals;
using Kind = Answer::Kind;

constexpr std::array pauses_between_attempts{250ms, 1000ms};
constexpr auto between_reports = 100ms;

}  // namespace

std::optional<std::string> Search::run() {
    if (ask_mirrors(mirror_paths(source_)) || ask_distribution() || ask_own_urls())
        return last_address_;
    return {};
}

std::optional<std::string> Search::run_at(const std::string& path) {
    if (ask_mirrors({path})) return last_address_;
    return {};
}

bool Search::ask_mirrors(const std::vector<std::string>& paths) {
    for (const auto& mirror : job_.places.mirrors) {
        for (const auto& path : paths) {
            const Kind answer = ask(join_url(mirror, path));
            if (answer == Kind::delivered) return true;
            if (answer == Kind::unreachable) break;
        }
    }
    return false;
}

bool Search::ask_distribution() {
    // Only a checksum can tell that the distribution's file is the one meant.
    if (!job_.places.distribution || source_.checksum.empty()) return false;
    for (const auto& url : source_.urls) {
        const auto path = pool_path(url);
        if (!path) continue;
        const auto archives = apt_archives(*path);
        if (archives.empty()) tried_.emplace_back("the distribution's archive: apt names none");
        return std::any_of(archives.begin(), archives.end(), [&](const AptArchive& archive) {
            return ask(join_url(archive.url, *path), archive.proxy) == Kind::delivered;
        });
    }
    return false;
}

bool Search::ask_own_urls() {
    for (const auto& url : source_.urls) {
        if (job_.places.offline && !local_path(url)) {
            tried_.push_back(without_credentials(url) + ": not tried while offline");
            skipped_own_url_ = true;
        } else if (ask(url) == Kind::delivered) {
            return true;
        }
    }
    return false;
}

Kind Search::ask(const std::string& address, const std::optional<std::string>& proxy) {
    Request request{address, proxy, {}, job_.timeout_seconds};
    if (job_.places.offline) {
        for (const auto& url : source_.urls) request.barred_hosts.push_back(Url::parse(url).host);
    }
    last_address_ = without_credentials(address);

    Answer answer = attempt(request);
    for (const auto pause : pauses_between_attempts) {
        if (answer.kind != Kind::interrupted) break;
        std::this_thread::sleep_for(pause);
        answer = attempt(request);
    }
    if (answer.kind != Kind::delivered) tried_.push_back(last_address_ + ": " + answer.why);
    return answer.kind;
}

Answer Search::attempt(const Request& request) {
    const Algorithm algorithm = algorithm_of(source_.checksum).value_or(Algorithm::sha256);
    Hasher hasher(algorithm);
    Fd output = open_file(file_, O_WRONLY | O_CREAT | O_TRUNC);
    std::uint64_t done = 0;
    std::chrono::steady_clock::time_point next_report;

    Answer answer = download(request, [&](std::string_view block, std::uint64_t total) {
        try {
            output.write_all(block);
        } catch (const Error& error) {
            throw Error(Origin{file_}, error.what());
        }
        hasher.update(block);
        done += block.size();
        if (const auto now = std::chrono::steady_clock::now(); now >= next_report) {
            report_(Downloading{source_.name, done, total});
            next_report = now + between_reports;
        }
    });
    if (::close(output.release()) != 0) throw_errno("cannot write " + file_.string());
    if (answer.kind != Kind::delivered || source_.checksum.empty()) return answer;

    const std::string actual = hex(hasher.finish());
    if (actual == source_.checksum) return answer;
    saw_wrong_bytes_ = true;
    const auto why =
        fmt::format("wrong checksum, {} {} ({})", name(algorithm), actual, plural(done, "byte"));
    report_(Warning{fmt::format("not using {}: {}", last_address_, why)});
    return {Kind::missing, why};
}

Failure Search::failure() const {
    const std::string places = tried_.empty() ? "its recipe gives no URL" : join(tried_, "\n  ");
    if (saw_wrong_bytes_) {
        return {fmt::format("no copy of {} has the {} checksum, {}\n  {}", source_.name,
                            source_.origin.empty() ? "recipe's" : "configured", source_.checksum,
                            places),
                // What must be fetched by hand often answers with a page to log in on.
                source_.manual.empty()
                    ? "the file is damaged or was changed; do not trust it until you know why"
                    : source_.manual};
    }
    std::string hint = source_.manual;
    if (hint.empty() && !source_.checksum.empty()) {
        hint = fmt::format("{}put the file in a mirror, as {}",
                           skipped_own_url_ ? "run without --offline and WEFT_OFFLINE, or " : "",
                           checksum_path(source_));
    }
    return {fmt::format("no place has {}\n  {}", source_.name, places), hint, true};
}

}  // namespace weft::source

#include "source/program/search.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/file_url.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "source/program/apt.hpp"
#include "source/program/paths.hpp"
#include "source/program/renew.hpp"
#include "source/program/url.hpp"

namespace weft::source {
namespace {

using namespace std::chrono_literals;
using Kind = Answer::Kind;

constexpr auto between_reports = 100ms;
// A checksum can be told only at the end, and a server may never get there.
constexpr std::uint64_t most_of_a_source = 64'000'000'000;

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
            const Kind answer = ask(join_url(mirror, path)).kind;
            if (answer == Kind::delivered) return true;
            if (answer == Kind::unreachable) break;
        }
    }
    return false;
}

bool Search::ask_distribution() {
    // Only a checksum can tell that the distribution's file is the one meant.
    if (!job_.places.distribution || source_.checksum.empty()) return false;
    return ask_pool() || ask_suites();
}

bool Search::ask_pool() {
    for (const auto& url : source_.urls) {
        const auto path = pool_path(url);
        if (!path) continue;
        const auto archives = apt_archives(*path);
        if (archives.empty()) tried_.emplace_back("the distribution's archive: apt names none");
        return std::any_of(archives.begin(), archives.end(), [&](const AptArchive& archive) {
            return ask(join_url(archive.url, *path), archive.proxy).kind == Kind::delivered;
        });
    }
    return false;
}

bool Search::ask_suites() {
    const Suites& suites = job_.places.suites;
    if (suites.names.empty()) return false;
    // A hit in an old table spares the renewal: a file's path does not change.
    std::vector<Listing> asked;
    if (ask_listed(SuiteTables(suites), asked)) return true;
    const SuiteTables tables = renewed_tables(job_, SuiteTables::Occasion::miss, report_);
    if (ask_listed(tables, asked)) return true;
    for (const auto& suite : suites.names) {
        if (const auto why = read_file_if_exists(tables.failure_file(suite)))
            tried_.push_back(fmt::format("the archive's index of {}: {}", suite, *why));
    }
    if (asked.empty())
        tried_.push_back("the distribution's archive: not listed for " + join(suites.names, ", "));
    return false;
}

bool Search::ask_listed(const SuiteTables& tables, std::vector<Listing>& asked) {
    for (const Listing& listing : tables.find(source_.checksum)) {
        if (std::count(asked.begin(), asked.end(), listing) > 0) continue;
        asked.push_back(listing);
        if (tables.is_gone(listing)) {
            tried_.push_back(fmt::format("{}: not there lately; to ask again, remove {}",
                                         join_url(listing.archive, listing.path),
                                         tables.gone_file(listing).native()));
            continue;
        }
        // The table has neither credentials nor proxies.
        AptArchive archive{listing.archive};
        for (const AptArchive& each : archives_of(job_.places.suites)) {
            if (without_credentials(each.url) == listing.archive) archive = each;
        }
        const Answer answer = ask(join_url(archive.url, listing.path), archive.proxy);
        if (answer.kind == Kind::delivered) return true;
        try {
            if (answer.is_final) tables.mark_gone(listing);
        } catch (const Error& error) {  // the cache may be someone else's
            report_(Warning{error.what()});
        }
    }
    return false;
}

bool Search::ask_own_urls() {
    for (const auto& url : source_.urls) {
        if (job_.places.offline && !local_path(url)) {
            tried_.push_back(without_credentials(url) + ": not tried while offline");
            skipped_own_url_ = true;
            continue;
        }
        const Kind answer = ask(url).kind;
        if (answer == Kind::delivered) return true;
        own_url_lacks_it_ |= answer == Kind::missing;
    }
    return false;
}

Answer Search::ask(const std::string& address, const std::optional<std::string>& proxy) {
    Request request{address, proxy, {}, job_.timeout_seconds};
    if (job_.places.offline) {
        for (const auto& url : source_.urls) request.barred_hosts.push_back(Url::parse(url).host);
    }
    last_address_ = without_credentials(address);

    Answer answer = with_retries([&] { return attempt(request); });
    if (answer.kind == Kind::delivered) {
        for (const Warning& warning : std::exchange(passed_over_, {})) report_(warning);
    } else {
        tried_.push_back(last_address_ + ": " + answer.why);
    }
    return answer;
}

Answer Search::attempt(const Request& request) {
    const Algorithm algorithm = algorithm_of(source_.checksum).value_or(Algorithm::sha256);
    Hasher hasher(algorithm);
    Fd output = open_file(file_, O_WRONLY | O_CREAT | O_TRUNC);
    std::uint64_t done = 0;
    std::chrono::steady_clock::time_point next_report;

    Answer answer = download(request, [&](std::string_view block, std::uint64_t total) {
        if (std::max(total, done) > most_of_a_source) {
            throw Error(fmt::format("{} is larger than {}, the most that it may be", last_address_,
                                    format_bytes(most_of_a_source)));
        }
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
    passed_over_.push_back({fmt::format("not using {}: {}", last_address_, why)});
    return {Kind::missing, why};
}

Failure Search::failure() const {
    const std::string places = tried_.empty() ? "its recipe gives no URL" : join(tried_, "\n  ");
    if (saw_wrong_bytes_) {
        return {fmt::format("no copy of {} has the expected checksum, {}\n  {}", source_.name,
                            source_.checksum, places),
                // What must be fetched by hand often answers with a page to log in on.
                source_.manual.empty() ? "if you changed the file, correct its checksum; if not, "
                                         "do not trust it until you know why it differs"
                                       : source_.manual,
                false, places};
    }
    std::string hint = source_.manual;
    if (hint.empty() && !source_.checksum.empty()) {
        hint = fmt::format("{}{}put the file in a mirror, as {}",
                           own_url_lacks_it_ ? "correct the URL, or " : "",
                           skipped_own_url_ ? "run without --offline and WEFT_OFFLINE, or " : "",
                           checksum_path(source_));
    }
    return {fmt::format("no place has {}\n  {}", source_.name, places), hint, true, places};
}

}  // namespace weft::source

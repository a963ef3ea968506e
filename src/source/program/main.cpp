// weft-source: fetches, checks and unpacks the sources of one job. See source/wire.hpp.
#include <fmt/core.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <clocale>
#include <csignal>
#include <cstdio>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "source/program/checkout.hpp"
#include "source/program/mirror.hpp"
#include "source/program/obtain.hpp"
#include "source/program/paths.hpp"
#include "source/program/renew.hpp"
#include "source/program/unpack.hpp"
#include "source/wire.hpp"

namespace weft::source {
namespace {

void report(const Event& event) {
    std::fputs(encode(event).c_str(), stdout);
    std::fflush(stdout);
}

std::string origin_line(const Source& source) {
    return source.origin.empty() ? "" : "\n  this source is set at " + source.origin;
}

Source validated(Source source, const Job& job) {
    if (!source.git.empty()) {
        source.commit = to_lower(source.commit);
        if (source.commit.find_first_not_of("0123456789abcdef") == std::string::npos) return source;
        throw Error(fmt::format("the commit of {}, '{}', is not a hash{}", source.name,
                                source.commit, origin_line(source)));
    }
    if (source.checksum.empty() && job.require_checksum) {
        throw Error(source.name + " has no checksum, so a download could not be trusted" +
                        origin_line(source),
                    "give it a sha256, in the recipe or under `sources` in packages.yaml, or "
                    "install with --no-checksum");
    }
    if (!source.checksum.empty() && !algorithm_of(source.checksum)) {
        throw Error(fmt::format("the checksum of {}, '{}', is not an MD5, SHA-1 or SHA-2 digest{}",
                                source.name, source.checksum, origin_line(source)),
                    fmt::format("it has {}; a sha256 has 64, each 0-9 or a-f",
                                plural(source.checksum.size(), "character")));
    }
    source.checksum = to_lower(source.checksum);
    return source;
}

Outcome fetch(const Source& source, const Job& job) {
    if (!source.git.empty()) return check_out(source, job, report);
    std::optional<TempDir> scratch;
    if (job.places.cache.empty() || source.checksum.empty()) scratch.emplace();
    const fs::path cache = scratch ? scratch->path() : job.places.cache;
    const fs::path path = scratch ? "download" : checksum_path(source);

    auto outcome = obtain(cache, path, source, job, report);
    if (std::holds_alternative<Fetched>(outcome) && !source.destination.empty()) {
        // Here, because a file may be fetched ahead too, but is unpacked once.
        if (algorithm_of(source.checksum) == Algorithm::md5)
            report(Warning{source.name + " is checked only by MD5, which can be forged"});
        report(Unpacking{source.name});
        unpack(cache / path, source);
        if (!scratch) link_archive(cache / path, source);
    }
    return outcome;
}

Outcome carry_out(Source source, const Job& job) {
    std::optional<TempDir> scratch;  // a clone must be made to be archived
    if (!source.git.empty() && source.destination.empty())
        source.destination = scratch.emplace().path() / source.package;
    if (job.purpose == Purpose::mirror) return add_to_mirror(source, job, report);
    if (job.purpose == Purpose::verify) return verify_in_mirrors(source, job, report);
    return fetch(source, job);
}

std::optional<Failure> run() {
    try {
        const Job job = decode_job(Fd(::dup(STDIN_FILENO)).read_all());
        if (job.purpose == Purpose::renew)
            static_cast<void>(renewed_tables(job, SuiteTables::Occasion::routine, report));
        for (const auto& source : job.sources) {
            auto outcome = carry_out(validated(source, job), job);
            if (auto* failure = std::get_if<Failure>(&outcome)) {
                failure->message += origin_line(source);
                return std::move(*failure);
            }
            report(std::get<Fetched>(outcome));
        }
        return {};
    } catch (const Error& error) {
        return Failure{error.what(), error.hint()};
    } catch (const std::exception& error) {
        return Failure{error.what()};
    }
}

}  // namespace
}  // namespace weft::source

int main() {
    // Outliving a killed weft, it would unpack into the stage of the next attempt.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    // libarchive converts the names in a zip file to this encoding.
    std::setlocale(LC_CTYPE, "C.UTF-8");

    const auto failure = weft::source::run();
    if (failure) weft::source::report(*failure);
    return failure ? 1 : 0;
}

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
#include "base/lock.hpp"
#include "base/text.hpp"
#include "source/program/checkout.hpp"
#include "source/program/search.hpp"
#include "source/program/unpack.hpp"
#include "source/wire.hpp"

namespace weft::source {
namespace {

void report(const Event& event) {
    std::fputs(encode(event).c_str(), stdout);
    std::fflush(stdout);
}

Source validated(Source source, const Job& job) {
    if (!source.git.empty()) {
        source.commit = to_lower(source.commit);
        if (source.commit.find_first_not_of("0123456789abcdef") == std::string::npos) return source;
        throw Error(
            fmt::format("the commit of {}, '{}', is not a hash", source.name, source.commit));
    }
    if (source.checksum.empty() && job.require_checksum) {
        throw Error(source.name + " has no checksum, so a download could not be trusted",
                    "give it a sha256, in the recipe or under `sources` in packages.yaml, or "
                    "install with --no-checksum");
    }
    if (!source.checksum.empty() && !algorithm_of(source.checksum)) {
        throw Error(fmt::format("the checksum of {}, '{}', is not an MD5, SHA-1 or SHA-2 digest",
                                source.name, source.checksum));
    }
    source.checksum = to_lower(source.checksum);
    return source;
}

bool is_intact(const fs::path& file, const Source& source) {
    const auto algorithm = algorithm_of(source.checksum);
    return algorithm && fs::exists(file) && hex(digest_file(file, *algorithm)) == source.checksum;
}

// Makes `file` the source, and says where it came from.
std::variant<std::string, Failure> obtain(const fs::path& file, const fs::path& lock_file,
                                          const Source& source, const Job& job) {
    if (is_intact(file, source)) return file.string();

    // Whoever waits here finds the file downloaded. The lock also lets the partial file have a
    // fixed name, so that killed downloads do not pile up.
    const auto byte = std::stoll("0" + source.checksum.substr(0, 7), nullptr, 16);
    const auto lock = FileLock::acquire(lock_file, LockMode::exclusive, {byte, 1});
    if (is_intact(file, source)) return file.string();
    if (fs::remove(file)) report(Warning{"removed " + file.string() + ": wrong checksum"});

    make_folders(file.parent_path());
    const fs::path partial = file.string() + ".part";
    const Report reporter = report;
    Search search(source, job, reporter, partial);
    if (auto from = search.run()) {
        fs::rename(partial, file);
        return std::move(*from);
    }
    fs::remove(partial);
    return search.failure();
}

std::optional<Failure> fetch(const Source& source, const Job& job) {
    if (!source.git.empty()) {
        const auto outcome = check_out(source, job, report);
        if (const auto* failure = std::get_if<Failure>(&outcome)) return *failure;
        report(std::get<Fetched>(outcome));
        return {};
    }
    std::optional<TempDir> scratch;
    if (job.places.cache.empty() || source.checksum.empty()) scratch.emplace();
    const fs::path cache = scratch ? scratch->path() : job.places.cache;
    const fs::path file = cache / (scratch ? "download" : checksum_path(source));

    const auto outcome = obtain(file, cache / ".lock", source, job);
    if (const auto* failure = std::get_if<Failure>(&outcome)) return *failure;
    if (!source.destination.empty()) {
        // Here, because a file may be fetched ahead too, but is unpacked once.
        if (algorithm_of(source.checksum) == Algorithm::md5)
            report(Warning{source.name + " is checked only by MD5, which can be forged"});
        report(Unpacking{source.name});
        unpack(file, source);
    }
    report(Fetched{source.name, std::get<std::string>(outcome)});
    return {};
}

std::optional<Failure> run() {
    try {
        const Job job = decode_job(Fd(::dup(STDIN_FILENO)).read_all());
        for (const auto& source : job.sources) {
            auto failure = fetch(validated(source, job), job);
            if (failure && !source.origin.empty())
                failure->message += "\n  this source is set at " + source.origin;
            if (failure) return failure;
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

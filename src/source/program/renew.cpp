#include "source/program/renew.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/error.hpp"
#include "base/lock.hpp"
#include "base/text.hpp"
#include "source/program/sources_index.hpp"
#include "source/program/url.hpp"

namespace weft::source {
namespace {

class Renewal {
public:
    Renewal(const Job& job, const Report& report)
        : job_(job), report_(report), archives_(archives_of(job.places.suites)) {}

    // Throws an Error that says why not.
    void make(const std::string& suite, const fs::path& file) {
        const auto old = ChecksumTable::open(file);
        ChecksumTable::Draft table;
        std::vector<std::string> faults;
        std::set<std::string> served, failed;  // repositories, each of which may have mirrors
        for (const AptArchive& archive : archives_) {
            if (served.contains(archive.repository)) continue;
            const std::string address = without_credentials(archive.url);
            try {
                ChecksumTable::Draft longer = table;
                longer.begin_archive(address);
                bool has_suite = false;
                for (const auto& component : archive.components)
                    has_suite = add_index(archive, suite, component, longer) || has_suite;
                if (!has_suite) {
                    faults.push_back(address + ": it has no such suite");
                    continue;
                }
                table = std::move(longer);
                served.insert(archive.repository);
                failed.erase(archive.repository);
            } catch (const Error& error) {
                faults.push_back(address + ": " + error.what());
                // What the others list is no match for the old table.
                if (old && old->lists(address)) failed.insert(archive.repository);
            }
        }
        if (archives_.empty()) throw Error("apt names no archive; set config:source_archive:url");
        if (served.empty() || !failed.empty()) throw Error(join(faults, "; "));
        table.publish(file);
    }

private:
    // False if the archive has no such index.
    bool add_index(const AptArchive& archive, const std::string& suite,
                   const std::string& component, ChecksumTable::Draft& table) {
        if (const auto known = unreachable_.find(archive.url); known != unreachable_.end())
            throw Error(known->second);
        for (const char* ending : {"xz", "gz"}) {
            const auto path =
                fmt::format("dists/{}/{}/source/Sources.{}", suite, component, ending);
            const Request request{
                join_url(archive.url, path), archive.proxy, {}, job_.timeout_seconds};
            std::string bytes;
            const Answer answer = with_retries([&] {
                bytes.clear();
                return download(request, [&](std::string_view block, std::uint64_t total) {
                    if (bytes.empty()) report_(Downloading{"the index of " + suite, 0, total});
                    bytes += block;
                });
            });
            if (answer.kind == Answer::Kind::missing && answer.is_final) continue;
            if (answer.kind == Answer::Kind::unreachable) unreachable_[archive.url] = answer.why;
            try {
                if (answer.kind != Answer::Kind::delivered) throw Error(answer.why);
                read_sources_index(bytes, table);
            } catch (const Error& error) {
                throw Error(path + ": " + error.what());
            }
            return true;
        }
        return false;
    }

    const Job& job_;
    const Report& report_;
    std::vector<AptArchive> archives_;
    std::map<std::string, std::string> unreachable_;  // why, by address: one timeout is enough
};

void renew_due(const Job& job, SuiteTables::Occasion occasion, const Report& report) {
    const Suites& suites = job.places.suites;
    // Whoever waits here finds the tables made.
    const auto lock = FileLock::acquire(suites.folder / ".lock", LockMode::exclusive);
    const SuiteTables tables(suites);
    std::optional<Renewal> renewal;
    for (const auto& suite : tables.due(occasion)) {
        if (!renewal) renewal.emplace(job, report);
        const fs::path file = tables.table_file(suite);
        try {
            renewal->make(suite, file);
            fs::remove(tables.failure_file(suite));
        } catch (const Error& error) {
            report(Warning{fmt::format("cannot read the archive's index of {}{}: {}", suite,
                                       ChecksumTable::open(file) ? ", so an old copy is used" : "",
                                       error.what())});
            write_file(tables.failure_file(suite), error.what());
        }
    }
}

}  // namespace

std::vector<AptArchive> archives_of(const Suites& suites) {
    std::vector<AptArchive> archives{{.url = suites.url, .components = {"main"}}};
    if (suites.url.empty()) archives = apt_archives();
    if (!suites.components.empty()) {
        for (auto& archive : archives) archive.components = suites.components;
    }
    return archives;
}

SuiteTables renewed_tables(const Job& job, SuiteTables::Occasion occasion, const Report& report) {
    SuiteTables tables(job.places.suites);
    if (tables.due(occasion).empty()) return tables;
    try {
        renew_due(job, occasion, report);
    } catch (const Error& error) {  // the cache may be someone else's
        report(Warning{std::string("cannot keep the archive's indexes: ") + error.what()});
    }
    return SuiteTables(job.places.suites);
}

}  // namespace weft::source

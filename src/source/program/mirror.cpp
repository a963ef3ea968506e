#include "source/program/mirror.hpp"

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/lock.hpp"
#include "base/text.hpp"
#include "source/program/checkout.hpp"
#include "source/program/obtain.hpp"
#include "source/program/pack.hpp"
#include "source/program/paths.hpp"
#include "source/program/url.hpp"

namespace weft::source {
namespace {

// Relative, so that the mirror can be moved. A file that someone put there by hand stays.
void link_all(const fs::path& mirror, const std::vector<std::string>& paths,
              const fs::path& target) {
    for (const auto& path : paths) {
        const fs::path link = mirror / path;
        if (path == target || fs::is_regular_file(fs::symlink_status(link))) continue;
        const fs::path relative = (mirror / target).lexically_relative(link.parent_path());
        if (fs::is_symlink(link) && fs::read_symlink(link) == relative) continue;
        make_folders(link.parent_path());
        replace_link(link, relative);
    }
}

Outcome add_file(const Source& source, const Job& job, const Report& report) {
    const auto paths = mirror_paths(source);
    const fs::path file = job.mirror / paths.front();
    if (source.checksum.empty() && fs::exists(file)) return Fetched{source.name, file, "", true};
    auto outcome = obtain(job.mirror, paths.front(), source, job, report);
    if (std::holds_alternative<Fetched>(outcome)) link_all(job.mirror, paths, paths.front());
    return outcome;
}

Outcome add_clone(const Source& source, const Job& job, const Report& report) {
    const auto lock = [&] {
        return FileLock::acquire(job.mirror / ".lock", LockMode::exclusive, {0, 1});
    };
    Job looking = job;
    looking.places.mirrors = {job.mirror};
    auto outcome = verify_in_mirrors(source, looking, report);
    const bool is_sound = std::holds_alternative<Fetched>(outcome);
    if (!is_sound) outcome = check_out(source, job, report);
    auto* fetched = std::get_if<Fetched>(&outcome);
    if (fetched == nullptr) return outcome;

    Source pinned = source;
    if (pinned.commit.empty()) pinned.commit = fetched->commit;
    const std::string path = clone_path(pinned);
    std::error_code ignored;
    fetched->was_there = is_sound && fs::equivalent(fetched->from, job.mirror / path, ignored);
    if (!fetched->was_there) {
        const bool has_secret = without_credentials(source.git) != source.git;
        if (has_secret) {
            report(
                Warning{fmt::format("only you may read the archive of {}, as there are "
                                    "credentials in its URL",
                                    source.name)});
        }
        const auto held = lock();
        pack(source.destination, job.mirror / path, has_secret ? 0600 : 0666);
    }
    // Behind an air gap a solve cannot look the commit up, and asks by branch or tag.
    auto paths = mirror_paths(pinned);
    if (source.commit.empty() || !source.tag.empty() || !source.branch.empty()) {
        Source by_ref = source;
        by_ref.commit.clear();
        paths.push_back(clone_path(by_ref));
    }
    link_all(job.mirror, paths, path);
    return outcome;
}

}  // namespace

Outcome add_to_mirror(const Source& source, Job job, const Report& report) {
    if (const auto cache = std::exchange(job.places.cache, {}); !cache.empty())
        job.places.mirrors.insert(job.places.mirrors.begin(), cache);
    return source.git.empty() ? add_file(source, job, report) : add_clone(source, job, report);
}

Outcome verify_in_mirrors(const Source& source, Job job, const Report& report) {
    job.purpose = Purpose::verify;
    job.places.cache.clear();
    job.places.distribution = false;
    if (!source.git.empty()) return check_out(source, job, report);

    Search search(source, job, report, "/dev/null");
    for (const auto& path : mirror_paths(source)) {
        if (auto from = search.run_at(path)) return Fetched{source.name, std::move(*from)};
    }
    return search.failure();
}

}  // namespace weft::source

#include "recipe/detect.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <optional>
#include <span>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/memo.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace weft::recipe {
namespace {

// The worker's output, and the cache, are fields that each end in a NUL, which no path can hold:
//
//     found NAME SPEC PREFIX ATTRIBUTES      watch PATH      stamp PATH STAMP
//     variable NAME VALUE                    partial         end
//
// The version is in the cache file's name, so one weft never reads or replaces another's.
constexpr int cache_version = 2;

struct Report {
    std::vector<config::FoundExternal> found;
    std::vector<std::string> watched;
    bool partial = false;  // a recipe did not load, so what would mend it is not known
};

// Size and time, not the inode, which differs between the nodes of a cluster that share the cache.
std::string stamp_of(const std::string& path) {
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) return "missing";
    return fmt::format("{}.{} {} {:o}", status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                       status.st_size, status.st_mode);
}

std::string stamp_record(const std::string& path) {
    return fmt::format("stamp{0}{1}{0}{2}{0}", '\0', path, stamp_of(path));
}

// Whether a `stamp` or `variable` record is still true.
bool holds(std::span<const std::string> record) {
    if (record[0] == "stamp") return stamp_of(record[1]) == record[2];
    return record[0] == "variable" && get_env(record[1].c_str()).value_or("") == record[2];
}

// Nothing if the text is cut short or a record no longer holds.
std::optional<Report> read_report(std::string_view text) {
    const std::vector<std::string_view> views = split(text, '\0');
    const std::vector<std::string> all(views.begin(), views.end());
    Report report;
    for (std::span<const std::string> rest = all; !rest.empty();) {
        if (rest[0] == "end") return report;
        if (rest[0] == "found" && rest.size() > 5) {
            report.found.push_back({rest[1], rest[2], rest[3], rest[4]});
            rest = rest.subspan(5);
        } else if (rest[0] == "watch" && rest.size() > 2) {
            report.watched.push_back(rest[1]);
            rest = rest.subspan(2);
        } else if (rest.size() > 3 && holds(rest)) {
            rest = rest.subspan(3);
        } else if (rest[0] == "partial") {
            report.partial = true;
            rest = rest.subspan(1);
        } else {
            break;
        }
    }
    return std::nullopt;
}

std::pair<Report, std::string> run_worker(const Python& python, const Search& search) {
    Command command = python.command("detect", {});
    if (search.with_loader_path) command.argv.emplace_back("--loader-path");
    command.argv.push_back(join(search.packages, ","));
    command.argv.insert(command.argv.end(), search.folders.begin(), search.folders.end());
    Captured result = capture(std::move(command));
    auto report = read_report(result.out);
    if (!result.status.ok() || !report) {
        throw Error(fmt::format("the search for programs on this host failed with {}\n{}",
                                result.status.str(), trim(result.err)));
    }
    fmt::print(stderr, "{}", result.err);
    return {std::move(*report), std::move(result.out)};
}

}  // namespace

std::vector<std::string> folders_on_path() {
    const std::string path = get_env("PATH").value_or("");
    std::vector<std::string> folders;
    for (const std::string_view folder : split(path, ':')) {
        if (folder.starts_with('/')) folders.emplace_back(folder);
    }
    return folders;
}

std::vector<std::string> detectable_compilers(const Catalog& catalog) {
    const std::vector<std::string_view> detectable = catalog.tagged("detectable");
    std::vector<std::string> names;
    for (const std::string_view name : catalog.tagged("compiler")) {
        if (std::ranges::find(detectable, name) != detectable.end()) names.emplace_back(name);
    }
    return names;
}

std::vector<config::FoundExternal> detect(const Python& python, const Search& search) {
    return run_worker(python, search).first.found;
}

std::vector<config::FoundExternal> detect_cached(const Python& python, const Search& search,
                                                 const fs::path& cache) {
    std::string key = join(search.packages, ",") + '\0' + join(search.folders, ":");
    if (search.with_loader_path) key += '\0' + get_env("LD_LIBRARY_PATH").value_or("");
    for (const Repository& repository : python.repositories()) {
        if (repository.embedded() || !search.packages.empty())
            key += '\0' + repository.root.native();
    }
    const fs::path file = cache / fmt::format("{}.v{}", short_digest(key), cache_version);
    if (const auto kept = read_memo(file)) {
        if (auto report = read_report(*kept)) return std::move(report->found);
    }

    std::string stamps;  // the folders' first, so that what arrives during the search is not missed
    for (const std::string& folder : search.folders) stamps += stamp_record(folder);
    auto [report, text] = run_worker(python, search);
    for (const std::string& path : report.watched) stamps += stamp_record(path);
    if (!report.partial) write_memo(file, stamps + text);
    return std::move(report.found);
}

}  // namespace weft::recipe

// What to fetch, where to look for it, and what comes back. Plain values: the work is done by the
// program weft-source (see fetcher.hpp), so nothing here needs libcurl or libarchive.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <variant>
#include <vector>

namespace weft::source {

// One file or git repository: a release, a resource or a patch.
struct Source {
    std::string name;     // "ucx-1.13.1": in messages, and its name in a mirror's package folder
    std::string package;  // "ucx": that folder
    std::vector<std::string> urls;
    std::string checksum;   // hexadecimal; its length names the algorithm
    std::string extension;  // "tar.gz": ends its name in caches and mirrors; default: the URL's
    bool expand = true;     // false: the file itself, under the last part of its URL
    bool strip = true;      // a single top folder is replaced by what it holds
    std::string manual;     // how to get a file that cannot be downloaded
    std::string origin;     // "file:line" of the directive or the setting that gives it

    std::string git;  // a repository instead of a file, at the first of these three that is set
    std::string commit;
    std::string tag;
    std::string branch;
    std::vector<std::string> submodules;         // their paths; "." for all
    std::vector<std::string> submodules_delete;  // paths to remove from the checkout
    std::vector<std::string> sparse_paths;       // if any, the only folders to check out
    bool history = false;  // every commit and tag, not only the one checked out

    // The folder that it becomes, replacing any that is there. Empty: only fill the cache.
    std::filesystem::path destination;
    // If set, a folder that gets a link to the archive in the cache, under the last part of its
    // URL.
    std::filesystem::path link_folder;
};

// The suites of the distribution's archive in which a file is looked up by its checksum.
struct Suites {
    std::vector<std::string> names;
    std::vector<std::string> components;  // if none, those that apt has
    std::string url;                      // if empty, the archives that apt names
    std::filesystem::path folder;         // keeps their tables; see suite_tables.hpp
};

// Searched in this order.
struct Places {
    std::filesystem::path cache;       // in a mirror's layout; keeps whatever is downloaded
    std::vector<std::string> mirrors;  // folders and URLs, in Spack's layout
    bool distribution = true;          // the archive that apt is configured with
    Suites suites;                     // of that archive
    bool offline = false;              // true leaves out the last place, the source's own URLs
};

enum class Purpose : std::uint8_t {
    fetch,
    mirror,  // put each source into `Job::mirror`, and not into the cache
    verify,  // only prove that `Places::mirrors` hold each
    renew,   // no sources: only bring the tables of `Places::suites` up to date
};

struct Job {
    std::vector<Source> sources;  // fetched in order, up to the first failure
    Places places;
    bool require_checksum = true;  // false accepts a source that has none, and does not cache it
    int timeout_seconds = 10;      // to connect; a stalled transfer gets three times as long
    Purpose purpose = Purpose::fetch;
    std::filesystem::path mirror;
};

struct Downloading {
    std::string name;
    std::uint64_t done = 0;
    std::uint64_t total = 0;  // 0 if unknown
};

struct Unpacking {
    std::string name;
};

// Worth showing even if all ends well: a mirror held the wrong bytes, say.
struct Warning {
    std::string message;
};

struct Fetched {
    std::string name;
    std::string from;        // the URL or file that supplied it
    std::string commit;      // that was checked out, for a git source that named none
    bool was_there = false;  // in the cache, or the mirror being filled
};

struct Failure {
    std::string message;  // lists every place tried, with what it answered
    std::string hint;
    // No place could supply the file. False for wrong bytes, a broken archive, a full disk.
    bool unavailable = false;
    std::string
        places{};  // the message's list alone; empty if it failed before or after the search
};

using Event = std::variant<Downloading, Unpacking, Warning, Fetched, Failure>;

}  // namespace weft::source

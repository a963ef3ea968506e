#include "cache/catalog.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <ctime>
#include <list>
#include <unordered_set>

#include <algorithm>
#include "base/digest.hpp"
#include "base/file.hpp"
#include "base/terminal.hpp"
#include "cache/wire.hpp"
#include "store/index.hpp"

namespace weft::cache {
namespace {

constexpr std::int64_t long_wait_seconds = 4;

// A mirror has two files here, NAME.v1.sqlite and NAME.v1.json. Another format takes other names.
fs::path stem_of(const fs::path& folder, const Remote& remote) {
    return folder / (short_digest(remote.url + '\n' + remote.view) + ".v1");
}

// What was last seen of a mirror.
struct Stamp {
    std::string files;  // of a folder: the identity of its indexes
    std::int64_t time = 0;
    std::string digests;  // of the indexes that the copy was made from; empty if it has none
    bool is_silent = false;
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stamp, files, time, digests, is_silent)

Stamp read_stamp(const fs::path& stem) {
    try {
        return Json::parse(read_file(stem.string() + ".json"));
    } catch (const std::exception&) {
        return {};
    }
}

void write_stamp(const fs::path& stem, const Stamp& stamp) {
    write_file(stem.string() + ".json", Json(stamp).dump());
}

std::string identity_of_indexes(const Remote& remote) {
    const auto top = remote.folder();
    if (!top) return {};
    std::string identity;
    for (const fs::path& file : {*top / "v3/manifests/index" / remote.view / "index.manifest.json",
                                 *top / "build_cache/index.json"}) {
        struct stat status {};
        ::stat(file.c_str(), &status);
        identity += fmt::format("{} {} {}.{};", status.st_ino, status.st_size,
                                status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    }
    return identity;
}

}  // namespace

struct Catalog::Part {
    Remote remote;
    config::Connection filter;
    fs::path stem;
    Stamp stamp;
    std::optional<store::Index> index;

    [[nodiscard]] fs::path file() const { return stem.string() + ".sqlite"; }

    [[nodiscard]] Json request(const std::string& known) const {
        return {{"do", "refresh"}, {"remote", remote}, {"known", known}, {"file", file()}};
    }

    // A copy that is lost or damaged is made again.
    void open(Service& service) {
        index.reset();
        try {
            if (stamp.digests.empty()) return;
            index.emplace(store::Index::open(file())).when_damaged([this, &service] {
                Service::Call(service, request("")).finish();
                return store::Index::open(file());
            });
            if (index->is_filled()) return;
        } catch (const store::sqlite::Unusable&) {  // NOLINT(bugprone-empty-catch): see below
        }
        index.reset();
        stamp = {};
    }
};

Catalog::Catalog(const std::vector<config::Mirror>& mirrors, Service& service,
                 const fs::path& folder, int seconds, spec::Provides provides)
    : provides_(std::move(provides)) {
    const std::int64_t now = std::time(nullptr);
    std::list<std::pair<Part&, Service::Call>> calls;
    for (const config::Mirror& mirror : mirrors) {
        Remote remote = Remote::of(mirror, mirror.fetch);
        if (!mirror.binary || !remote.may_hold_binaries()) continue;
        const fs::path stem = stem_of(folder, remote);
        Part& part =
            *parts_.emplace_back(new Part{std::move(remote), mirror.fetch, stem, read_stamp(stem)});
        part.open(service);

        Stamp& stamp = part.stamp;
        const std::string files = identity_of_indexes(part.remote);
        const bool is_recent = stamp.time <= now && now < stamp.time + seconds;
        if (files.empty() ? is_recent : files == stamp.files) continue;
        stamp.files = files;
        stamp.time = now;
        stamp.is_silent = false;
        const Json request = part.request(stamp.digests);
        calls.emplace_back(std::piecewise_construct, std::tie(part), std::tie(service, request));
    }
    for (auto& [part, call] : calls) {
        try {
            try {
                const std::string digests = call.finish();
                if (!std::exchange(part.stamp.digests, digests).empty() && digests.empty())
                    warn(fmt::format("the mirror {} no longer has an index, or denies it",
                                     part.remote.name));
            } catch (const Error&) {
                // A server that is down would otherwise cost every command its time-out.
                part.stamp.is_silent = std::time(nullptr) - now >= long_wait_seconds;
                if (!part.remote.folder()) write_stamp(part.stem, part.stamp);
                throw;
            }
            part.open(service);
            write_stamp(part.stem, part.stamp);
        } catch (const Error& error) {
            is_in_doubt_ = true;
            warn(fmt::format("cannot read the index of the mirror {}: {}", part.remote.name,
                             error.what()));
        }
    }
}

Catalog::~Catalog() = default;

std::vector<spec::NodePtr> Catalog::gather(const auto& query) const {
    std::vector<spec::NodePtr> nodes;
    std::unordered_set<std::string_view> seen;
    for (const auto& part : parts_) {
        if (!part->index) continue;
        for (auto& record : query(*part->index)) {
            spec::NodePtr& node = record.install.node;
            if (part->filter.admits(*node, provides_) && seen.insert(node->hash).second)
                nodes.push_back(std::move(node));
        }
    }
    return nodes;
}

std::vector<spec::NodePtr> Catalog::named(std::string_view name) const {
    return gather([&](store::Index& index) { return index.named(name); });
}

std::vector<spec::NodePtr> Catalog::with_hash(std::string_view hash_prefix) const {
    return gather([&](store::Index& index) { return index.with_hash(hash_prefix); });
}

std::vector<spec::NodePtr> Catalog::all() const {
    return gather([](store::Index& index) { return index.all(); });
}

bool Catalog::lists(const spec::Node& node) const {
    return !with_hash(node.hash).empty();
}

bool Catalog::is_silent(const std::string& mirror) const {
    return std::ranges::any_of(parts_, [&](const auto& part) {
        return part->remote.name == mirror && part->stamp.is_silent;
    });
}

void Catalog::forget(const fs::path& folder, const Remote& remote) {
    std::error_code absent;
    fs::remove(stem_of(folder, remote).string() + ".json", absent);
}

}  // namespace weft::cache

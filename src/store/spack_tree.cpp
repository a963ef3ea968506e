#include "store/spack_tree.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "spec/database.hpp"
#include "store/derived_index.hpp"
#include "store/layout.hpp"

namespace weft::store {
namespace {

// With no device number, which differs among the hosts that mount one file system. Some keep whole
// seconds only, so the token that Spack draws after each change counts too.
std::string edition_of(const Fd& database, const fs::path& path) {
    struct stat status {};
    if (::fstat(database.get(), &status) != 0) throw_errno("cannot read " + path.string());
    const fs::path verifier = path.parent_path() / "index_verifier";
    const auto token =
        ::access(verifier.c_str(), R_OK) == 0 ? read_file_if_exists(verifier) : std::nullopt;
    return fmt::format("{} {} {}.{} {}.{} {}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                       status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
                       token.value_or(""));
}

std::vector<Index::Record> records_in(const Fd& file, const fs::path& path) {
    auto database = spec::read_database(file.read_all(), path, [](const fs::path& prefix) {
        return read_file_if_exists(prefix / spacks_folder / "spec.json");
    });
    if (!database.left_out.empty()) {
        warn(fmt::format("{}: leaving {} out, the first because {}", path.string(),
                         plural(database.left_out.size(), "install"), database.left_out.front()));
    }
    std::vector<Index::Record> records;
    for (spec::DatabaseRecord& each : database.records) {
        if (!each.is_installed && !each.is_deprecated) continue;
        if (!each.node->external && !each.path.starts_with('/')) continue;
        records.push_back({{std::move(each.node), each.is_explicit, each.time},
                           each.is_installed ? Index::State::installed : Index::State::deprecated,
                           std::move(each.path)});
    }
    return records;
}

std::vector<Install> installed_among(std::vector<Index::Record> records) {
    std::vector<Install> installs;
    installs.reserve(records.size());
    for (Index::Record& record : records) {
        if (record.state == Index::State::installed) installs.push_back(std::move(record.install));
    }
    return installs;
}

}  // namespace

SpackTree::SpackTree(const fs::path& root, fs::path cache)
    : database_(fs::absolute(root).lexically_normal() / ".spack-db/index.json"),
      cache_(std::move(cache)) {}

bool SpackTree::exists() const {
    return ::access(database_.c_str(), F_OK) == 0;
}

void SpackTree::forget() {
    index_.reset();
    drop_derived_indexes(cache_, database_.native());
}

fs::path SpackTree::prefix(const spec::Node& node) const {
    return index().place(node).value_or("");
}

fs::path SpackTree::metadata(const spec::Node& node) const {
    return prefix(node) / spacks_folder;
}

// So also for one that is deprecated: what was built on it runs through the link.
bool SpackTree::has(const spec::Node& node) const {
    const fs::path folder = prefix(node);
    return !folder.empty() && ::access(folder.c_str(), F_OK) == 0;
}

std::vector<Install> SpackTree::named(std::string_view name) const {
    return installed_among(index().named(name));
}

std::vector<Install> SpackTree::with_hash(std::string_view hash_prefix) const {
    return installed_among(index().with_hash(hash_prefix));
}

std::vector<Install> SpackTree::all() const {
    return installed_among(index().all());
}

Index& SpackTree::index() const {
    if (index_) return *index_;
    try {
        const auto file = std::make_shared<Fd>(open_to_read(database_));
        return index_.emplace(
            derived_index(cache_, database_.native(), edition_of(*file, database_),
                          [file, path = database_] { return records_in(*file, path); }));
    } catch (const Error& error) {
        if (!error.hint().empty()) throw;
        throw Error(error.what(),
                    "have its owner mend it, as with `spack reindex`, or drop it from `upstreams`");
    }
}

}  // namespace weft::store

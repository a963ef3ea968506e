#include "store/tree_index.hpp"

#include <unistd.h>

#include "base/file.hpp"
#include "store/claim.hpp"
#include "store/layout.hpp"
#include "store/scan.hpp"

namespace weft::store {

Index TreeIndex::scanned_into_memory() {
    is_stored_ = false;
    auto index = Index::in_memory();
    index.fill([this] { return scan_store(root_).found; });
    return index;
}

Index TreeIndex::mended() {
    const fs::path file = index_file(root_);
    // Others would lose the installs that this user cannot see.
    if (!mends_ || ::access(file.c_str(), W_OK) != 0 || !scan_store(root_).saw_all)
        return scanned_into_memory();
    TreeIndex(root_, false).rebuild();
    is_stored_ = true;
    return Index::open(file);
}

Index& TreeIndex::reader() {
    if (index_) return *index_;
    try {
        if (auto stored = Index::open(index_file(root_)); stored.is_filled()) {
            stored.when_damaged([this] { return mended(); });
            is_stored_ = true;
            return *(index_ = std::make_unique<Index>(std::move(stored)));
        }
    } catch (const sqlite::Damaged&) {
        return *(index_ = std::make_unique<Index>(mended()));
    } catch (const sqlite::Unusable&) {  // NOLINT(bugprone-empty-catch): the prefixes will tell
    }
    return *(index_ = std::make_unique<Index>(scanned_into_memory()));
}

Index& TreeIndex::writer() {
    if (!is_stored_) connect(false);
    return *index_;
}

// Returns how many installs a scan found, if there was one.
std::size_t TreeIndex::connect(bool always_scan) {
    const auto file = index_file(root_);
    make_folders(file.parent_path());
    const auto attempt = [&] {
        is_stored_ = false;
        index_.reset();
        auto index = Index::create(file);
        const bool must_scan = always_scan || !index.is_filled();
        const auto found = must_scan ? index.fill([this] { return scan_store(root_).found; }) : 0;
        index.when_damaged([this] { return mended(); });
        index_ = std::make_unique<Index>(std::move(index));
        is_stored_ = true;
        return found;
    };
    try {
        return attempt();
    } catch (const sqlite::Damaged&) {  // NOLINT(bugprone-empty-catch): see below
    }
    // Many may meet the damage at once, and none may empty what another has just mended.
    const auto turn = lock_claims(root_);
    try {
        return attempt();
    } catch (const sqlite::Damaged&) {
        // SQLite takes an empty file for a new one, and drops its journal.
        fs::resize_file(file, 0);
        return attempt();
    }
}

}  // namespace weft::store

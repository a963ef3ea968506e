// The index of one root, opened when it is first wanted. If its file is missing or damaged, a scan
// makes it again: in the file if this user may write that, and else in memory.
#pragma once

#include <filesystem>
#include <memory>

#include "store/index.hpp"

namespace weft::store {

class TreeIndex {
public:
    // Without `mends`, a reader never writes the file.
    TreeIndex(std::filesystem::path root, bool mends) : root_(std::move(root)), mends_(mends) {}
    TreeIndex(const TreeIndex&) = delete;  // the index calls back when it meets damage
    TreeIndex& operator=(const TreeIndex&) = delete;

    Index& reader();
    Index& writer();
    // Fills the file from a scan, and returns how many installs that found.
    std::size_t rebuild() { return connect(true); }

    // Whether what was opened is the file, and not a stand-in in memory.
    [[nodiscard]] bool is_stored() const { return is_stored_; }

private:
    Index scanned_into_memory();
    Index mended();
    std::size_t connect(bool always_scan);

    std::filesystem::path root_;
    bool mends_;
    std::unique_ptr<Index> index_;
    bool is_stored_ = false;
};

}  // namespace weft::store

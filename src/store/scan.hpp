// What a store holds, learnt from its folders alone. The index is made from this.
#pragma once

#include <filesystem>
#include <vector>

#include "store/index.hpp"

namespace weft::store {

struct Scan {
    std::vector<Index::Record> found;
    bool saw_all = true;  // false if some folder of prefixes is closed to this user
};

Scan scan_store(const std::filesystem::path& root);

// None if `parent` cannot be listed.
std::vector<std::filesystem::path> folders_in(const std::filesystem::path& parent);

}  // namespace weft::store

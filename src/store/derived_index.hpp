// An index of what someone else lists in a form that is slow to read, kept in a cache folder.
//
// The file's name holds the edition of the list, so it is never stale and never changes: it is
// made in memory and published by rename. If it cannot be kept, the one in memory serves.
#pragma once

#include "store/index.hpp"

namespace weft::store {

// `source` names the list, and `edition` must differ whenever its content does. `scan` is called
// only if `folder` has no index of that edition, which then replaces those of the others. It is
// kept, in case the index turns out to be damaged.
Index derived_index(const std::filesystem::path& folder, std::string_view source,
                    std::string_view edition,
                    const std::function<std::vector<Index::Record>()>& scan);

// Deletes the indexes of `source`, but for the file `kept`.
void drop_derived_indexes(const std::filesystem::path& folder, std::string_view source,
                          const std::filesystem::path& kept = {});

}  // namespace weft::store

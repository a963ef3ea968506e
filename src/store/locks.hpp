// How several wefts share a store. Every node has two locks, which are bytes of one file:
//
//   making  held alone by whoever builds or records the node, so that it is done once;
//   use     shared by every running install that involves the node, and held alone to remove or
//           replace it.
//
// None waits: each gives nothing if another process is in the way.
#pragma once

#include <optional>
#include <vector>

#include "base/lock.hpp"
#include "store/store.hpp"

namespace weft::store {

std::optional<FileLock> try_lock_to_make(const Store& store, const spec::Node& node);
std::optional<FileLock> try_lock_to_make(const std::filesystem::path& root, std::string_view hash);
std::optional<FileLock> try_lock_to_use(const Store& store,
                                        const std::vector<spec::NodePtr>& nodes);
std::optional<FileLock> try_lock_to_remove(const Store& store,
                                           const std::vector<spec::NodePtr>& nodes);
// Makes `in_use`, which holds the node's use lock with others, hold it alone.
[[nodiscard]] bool try_lock_to_replace(FileLock& in_use, const spec::Node& node);

}  // namespace weft::store

// How several wefts share a store. Every node has two locks, which are bytes of one file:
//
//   making  held alone by whoever builds, records or removes the node, so that it is done once;
//   use     shared by every running install that involves the node, and held alone to remove or
//           replace it.
//
// Each `try_` gives nothing if another process is in the way. Nobody is, for no nodes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/lock.hpp"
#include "store/store.hpp"

namespace weft::store {

std::optional<FileLock> try_lock_to_make(const Store& store, const spec::Node& node);
std::optional<FileLock> try_lock_to_make(const std::filesystem::path& root, std::string_view hash);
[[nodiscard]] bool is_being_made(const std::filesystem::path& root, std::string_view hash);

std::optional<FileLock> try_lock_to_use(const Store& store,
                                        const std::vector<spec::NodePtr>& nodes);
std::optional<FileLock> try_lock_to_remove(const Store& store,
                                           const std::vector<spec::NodePtr>& nodes);
// Those for which it would fail now.
std::vector<spec::NodePtr> those_in_use(const Store& store, std::vector<spec::NodePtr> nodes);
// Makes `in_use`, which holds the node's use lock with others, hold it alone.
[[nodiscard]] bool try_lock_to_replace(FileLock& in_use, const spec::Node& node);

// Who is in the way, as FileLock::holder has it.
std::string who_makes(const Store& store, const spec::Node& node);
std::string who_changes(const Store& store, const std::vector<spec::NodePtr>& nodes);
std::string who_uses(const Store& store, const std::vector<spec::NodePtr>& nodes);

// No other weft removes an install while this is held, so that no module is written for one that
// has gone. It waits, and is never held during a build.
[[nodiscard]] FileLock lock_removals(const Store& store);

}  // namespace weft::store

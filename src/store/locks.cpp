#include "store/locks.hpp"

#include "store/codec.hpp"

namespace weft::store {
namespace {

std::filesystem::path lock_file(const std::filesystem::path& root) {
    return root / ".weft/lock";
}

ByteRange making_byte(std::string_view hash) {
    return {key_of(hash) & ~Key{1}, 1};
}

ByteRange use_byte(const spec::Node& node) {
    return {key_of(node.hash) | 1, 1};
}

// One descriptor holds them all, since a graph may have more nodes than a process has descriptors.
std::optional<FileLock> try_lock_use(const Store& store, const std::vector<spec::NodePtr>& nodes,
                                     LockMode mode) {
    auto lock = FileLock::try_acquire(lock_file(store.root()), mode, use_byte(*nodes.at(0)));
    for (const auto& node : nodes) {
        if (!lock || !lock->try_extend(use_byte(*node), mode)) return {};
    }
    return lock;
}

}  // namespace

std::optional<FileLock> try_lock_to_make(const Store& store, const spec::Node& node) {
    return try_lock_to_make(store.root(), node.hash);
}

std::optional<FileLock> try_lock_to_make(const std::filesystem::path& root, std::string_view hash) {
    return FileLock::try_acquire(lock_file(root), LockMode::exclusive, making_byte(hash));
}

std::optional<FileLock> try_lock_to_use(const Store& store,
                                        const std::vector<spec::NodePtr>& nodes) {
    return try_lock_use(store, nodes, LockMode::shared);
}

std::optional<FileLock> try_lock_to_remove(const Store& store,
                                           const std::vector<spec::NodePtr>& nodes) {
    return try_lock_use(store, nodes, LockMode::exclusive);
}

bool try_lock_to_replace(FileLock& in_use, const spec::Node& node) {
    return in_use.try_extend(use_byte(node), LockMode::exclusive);
}

}  // namespace weft::store

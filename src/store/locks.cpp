#include "store/locks.hpp"

#include <unistd.h>

#include "store/codec.hpp"

namespace weft::store {
namespace {

constexpr ByteRange removals_byte{0, 1};

std::filesystem::path lock_file(const std::filesystem::path& root) {
    return root / ".weft/lock";
}

ByteRange making_byte(std::string_view hash) {
    return {key_of(hash) & ~Key{1}, 1};
}

ByteRange use_byte(const spec::Node& node) {
    return {key_of(node.hash) | 1, 1};
}

std::vector<ByteRange> use_bytes(const std::vector<spec::NodePtr>& nodes) {
    std::vector<ByteRange> bytes;
    bytes.reserve(nodes.size());
    for (const auto& node : nodes) bytes.push_back(use_byte(*node));
    return bytes;
}

std::vector<ByteRange> both_bytes(const std::vector<spec::NodePtr>& nodes) {
    std::vector<ByteRange> bytes;
    for (const auto& node : nodes)
        bytes.insert(bytes.end(), {use_byte(*node), making_byte(node->hash)});
    return bytes;
}

// One descriptor holds them all, since a graph may have more nodes than a process has descriptors.
std::optional<FileLock> try_lock_all(const std::filesystem::path& root,
                                     const std::vector<ByteRange>& bytes, LockMode mode) {
    if (bytes.empty()) return FileLock();
    auto lock = FileLock::try_acquire(lock_file(root), mode, bytes.front());
    if (!lock) return {};
    for (const ByteRange byte : std::span(bytes).subspan(1)) {
        if (!lock->try_extend(byte, mode)) return {};
    }
    lock->sign();
    return lock;
}

}  // namespace

std::optional<FileLock> try_lock_to_make(const Store& store, const spec::Node& node) {
    return try_lock_to_make(store.root(), node.hash);
}

std::optional<FileLock> try_lock_to_make(const std::filesystem::path& root, std::string_view hash) {
    return try_lock_all(root, {making_byte(hash)}, LockMode::exclusive);
}

bool is_being_made(const std::filesystem::path& root, std::string_view hash) {
    return FileLock::is_taken(lock_file(root), LockMode::shared, making_byte(hash));
}

std::optional<FileLock> try_lock_to_use(const Store& store,
                                        const std::vector<spec::NodePtr>& nodes) {
    store.lay_out();
    return try_lock_all(store.root(), use_bytes(nodes), LockMode::shared);
}

std::optional<FileLock> try_lock_to_remove(const Store& store,
                                           const std::vector<spec::NodePtr>& nodes) {
    return try_lock_all(store.root(), both_bytes(nodes), LockMode::exclusive);
}

std::vector<spec::NodePtr> those_in_use(const Store& store, std::vector<spec::NodePtr> nodes) {
    std::erase_if(nodes, [&](const spec::NodePtr& node) {
        const ByteRange both{making_byte(node->hash).start, 2};
        return !FileLock::is_taken(lock_file(store.root()), LockMode::exclusive, both);
    });
    return nodes;
}

bool try_lock_to_replace(FileLock& in_use, const spec::Node& node) {
    if (!in_use.try_extend(use_byte(node), LockMode::exclusive)) return false;
    in_use.sign();
    return true;
}

std::string who_makes(const Store& store, const spec::Node& node) {
    return FileLock::holder(lock_file(store.root()), LockMode::exclusive, {making_byte(node.hash)});
}

std::string who_changes(const Store& store, const std::vector<spec::NodePtr>& nodes) {
    return FileLock::holder(lock_file(store.root()), LockMode::shared, use_bytes(nodes));
}

std::string who_uses(const Store& store, const std::vector<spec::NodePtr>& nodes) {
    return FileLock::holder(lock_file(store.root()), LockMode::exclusive, both_bytes(nodes));
}

FileLock lock_removals(const Store& store) {
    store.lay_out();
    const auto file = lock_file(store.root());
    const auto wait = [&](LockMode mode) {
        return FileLock::wait_for(file, mode, "finish removing installs or writing modules",
                                  removals_byte);
    };
    try {
        if (::access(file.c_str(), W_OK) == 0) return wait(LockMode::exclusive);
    } catch (const NoLocks&) {  // NOLINT(bugprone-empty-catch): then nobody can remove one
    }
    return wait(LockMode::shared);
}

}  // namespace weft::store

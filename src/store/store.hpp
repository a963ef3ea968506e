// Installed packages: a tree of prefixes, and an index of them.
//
// The prefix is the truth: a package is installed from the moment its receipt is renamed into
// place. The index only spares queries a walk over the tree, and is made again from the prefixes
// when it is lost or damaged. Queries write only to mend the store, so a store that does not exist
// is an empty one, and a user without write access can read any.
//
// A store may stand on upstreams: other stores, weft's or Spack's, whose installs it offers as its
// own and never changes. Queries may come from several threads.
//
// Queries by name remember what they read, and each node is decoded once and shared. So only `has`,
// `all` and `dependents` are sure to see what another process changed in the meantime.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "spec/node.hpp"

namespace weft::store {

struct Install {
    spec::NodePtr node;
    bool is_explicit = false;  // asked for by name, not only as a dependency
    std::int64_t time = 0;     // seconds since 1970
    bool is_upstream = false;  // so it cannot be removed or marked
};

struct Options;      // store/options.hpp
struct Replacement;  // store/replacing.hpp

class Store {
public:
    explicit Store(const std::filesystem::path& root);  // touches no file
    Store(const std::filesystem::path& root, const Options& options);
    Store(Store&&) noexcept;
    Store& operator=(Store&&) noexcept;
    ~Store();

    [[nodiscard]] const std::filesystem::path& root() const;
    [[nodiscard]] const std::vector<std::filesystem::path>& upstream_roots() const;
    // Where `node` is or would be installed; an external's own prefix.
    [[nodiscard]] std::filesystem::path prefix(const spec::Node& node) const;
    // Where its spec.json, log and run environment are. An external's are kept inside the store.
    // In Spack's store this is Spack's folder, which has none of weft's records.
    [[nodiscard]] std::filesystem::path metadata(const spec::Node& node) const;

    // Queries of the index. Externals count as installs. Results are sorted by name, then hash.
    [[nodiscard]] std::vector<spec::NodePtr> installed(std::string_view name) const;
    [[nodiscard]] std::vector<Install> named(std::string_view name) const;
    [[nodiscard]] std::vector<Install> with_hash(std::string_view hash_prefix) const;
    [[nodiscard]] std::vector<Install> all() const;
    // A virtual matches the installs that provide it to another. An empty spec matches all.
    [[nodiscard]] std::vector<Install> matching(const spec::Spec& constraint) const;
    // The installs that reach one of `nodes` through edges of `types`, other than `nodes`.
    [[nodiscard]] std::vector<Install> dependents(const std::vector<spec::NodePtr>& nodes,
                                                  spec::DepTypes types) const;

    // Asks the prefix, not the index.
    [[nodiscard]] bool has(const spec::Node& node) const;
    // Whether its prefix and metadata are an upstream's.
    [[nodiscard]] bool is_upstream(const spec::Node& node) const;
    // Throws an Error unless each of `nodes`, none of them installed, can have a prefix to itself.
    void require_room(const std::vector<spec::NodePtr>& nodes) const;

    // Changes. The caller holds the locks that store/locks.hpp describes.

    // Makes what a store's users share, with their permissions, before a lock would make it with
    // the umask's. Does nothing if none are set, or without write access.
    void lay_out() const;
    // Makes the store, or its index, if it is missing. Throws an Error if it cannot be changed.
    void open_for_writing();
    // Makes the prefix to build in. Throws an Error if that place is taken.
    void make_prefix(const spec::Node& node) const;
    // Makes a finished prefix, or an external, an install.
    void add(const spec::NodePtr& node, bool is_explicit);
    // For a node that the store `has`: makes it explicit if asked to, and sees that the index knows
    // it. Writes nothing when all is so already.
    void keep(const spec::NodePtr& node, bool is_explicit);
    // Deletes an install, or what an interrupted one left. An external's files are not touched.
    // An install's note stays until `sweep`.
    void remove(const spec::NodePtr& node);
    // Before an install is set aside.
    void begin_replacing(const spec::NodePtr& node);
    [[nodiscard]] Replacement replacement(const spec::Node& node) const;

    // Clears what killed wefts left, and gives the nodes among that which are not installed. Takes
    // its own locks, and does nothing without write access. See store/unfinished.hpp.
    std::vector<spec::NodePtr> sweep();

    // Makes the index again from the prefixes, and returns how many installs it found.
    std::size_t reindex();
    // Enters installs in the index in one transaction, without looking at their prefixes.
    void enter(std::span<const Install> installs);

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace weft::store

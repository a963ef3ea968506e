// A store that Spack made. Only its database says what it holds and where, so projections and
// padding need no thought here.
//
// Nothing in it is written or locked: Spack replaces the database by rename, so a reader sees a
// whole one. It is read once, at the first query.
#pragma once

#include "base/file.hpp"
#include "store/index.hpp"
#include "store/tree_reader.hpp"

namespace weft::store {

class SpackTree final : public TreeReader {
public:
    // `cache` is a folder of weft's, for the index that spares queries the database.
    SpackTree(const fs::path& root, fs::path cache);

    [[nodiscard]] bool exists() const;

    [[nodiscard]] fs::path prefix(const spec::Node& node) const override;
    [[nodiscard]] fs::path metadata(const spec::Node& node) const override;
    [[nodiscard]] bool has(const spec::Node& node) const override;
    [[nodiscard]] std::vector<Install> named(std::string_view name) const override;
    [[nodiscard]] std::vector<Install> with_hash(std::string_view hash_prefix) const override;
    [[nodiscard]] std::vector<Install> all() const override;
    void forget() override;

private:
    Index& index() const;

    fs::path database_;
    fs::path cache_;
    mutable std::optional<Index> index_;
};

}  // namespace weft::store

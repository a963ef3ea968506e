// One root with its prefixes and its index. A Store is one of these to change and any number to
// read; store.hpp says what the functions do.
#pragma once

#include <map>
#include <set>

#include "base/file.hpp"
#include "store/options.hpp"
#include "store/tree_index.hpp"
#include "store/tree_reader.hpp"

namespace weft::store {

class Tree final : public TreeReader {
public:
    explicit Tree(const fs::path& root, Options options = {});

    [[nodiscard]] const fs::path& root() const { return root_; }
    [[nodiscard]] fs::path prefix(const spec::Node& node) const override;
    [[nodiscard]] fs::path metadata(const spec::Node& node) const override;
    [[nodiscard]] bool lists(const spec::Node& node) const;  // asks the index
    [[nodiscard]] bool has(const spec::Node& node) const override;
    [[nodiscard]] std::vector<Install> named(std::string_view name) const override;
    [[nodiscard]] std::vector<Install> with_hash(std::string_view hash_prefix) const override;
    [[nodiscard]] std::vector<Install> all() const override;
    void require_room(const std::vector<spec::NodePtr>& nodes) const;

    void lay_out() const;
    void open_for_writing();
    void make_prefix(const spec::Node& node) const;
    void add(const spec::NodePtr& node, bool is_explicit);
    void keep(const spec::NodePtr& node, bool is_explicit);
    void remove(const spec::NodePtr& node);
    void begin_replacing(const spec::NodePtr& node);
    std::vector<spec::NodePtr> sweep();
    std::size_t reindex();
    void enter(std::span<const Install> installs);

private:
    [[nodiscard]] std::string projected(const spec::Node& node) const;
    [[nodiscard]] std::string place(const spec::Node& node) const;
    [[nodiscard]] bool owns_place(const spec::Node& node) const;
    [[nodiscard]] std::optional<Access> access_of(std::string_view package) const;
    [[nodiscard]] Index::Record record(const Install& install, Index::State state) const;
    [[nodiscard]] bool outlasts_replacement(const spec::Node& node) const;
    void note_unfinished_at(const spec::Node& node, const fs::path& folder) const;
    spec::NodePtr clear_unfinished(const std::string& hash);
    [[nodiscard]] std::vector<Install> settle(std::vector<Index::Record> records) const;

    fs::path root_;
    Options options_;
    mutable TreeIndex index_;
    mutable std::map<std::string, std::string> projected_;  // places, by hash
    mutable std::set<std::string> claimed_;  // the hashes whose projected prefixes are being built
};

}  // namespace weft::store

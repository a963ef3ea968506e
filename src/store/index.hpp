// The store's index: one SQLite table, with a row for each node that an install's graph holds.
//
// Rows lie in order of name and are read a name at a time, so a solve costs one range scan for
// each package and no query for each node. They are decoded when first wanted.
//
// Format 2 adds a column for the place of a prefix. An index turns to it only with the first prefix
// that is not in its usual place, which an older weft would look for in vain.
//
// There is no write-ahead log, which needs memory shared between hosts.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "store/codec.hpp"
#include "store/sqlite.hpp"
#include "store/store.hpp"

namespace weft::store {

class Index {
public:
    // A receipt and a row cannot change in one step. So the row is `unsure` while the receipt
    // changes, and whoever reads that, perhaps long after the writer was killed, asks the prefix.
    // Only Spack has `deprecated` ones, whose prefix is a link to another's.
    enum class State : std::uint8_t { absent, unsure, installed, deprecated };

    struct Record {
        Install install;
        State state;
        std::string place;  // below the root, or absolute; empty for the usual one
    };

    // Each throws an Error for a newer format, and sqlite::Unusable for a file beyond use.
    static Index open(const std::filesystem::path& file);
    static Index create(const std::filesystem::path& file);  // or open
    static Index in_memory();

    // Damage may show at any query. Then this becomes what `remake` gives, and is asked again.
    void when_damaged(std::function<Index()> remake) { remake_ = std::move(remake); }

    // False until `fill` has been committed once. Nothing else may be called before that.
    [[nodiscard]] bool is_filled() const { return version_ != 0; }
    // Replaces every row but the `unsure`. `scan` runs with other writers kept out.
    std::size_t fill(const std::function<std::vector<Record>()>& scan);
    // Dependencies that have no row yet get one, as `absent`.
    void put(std::span<const Record> records);

    // What `open` could read from a file.
    std::string image() { return database_.image(); }

    std::optional<Record> even_if_absent(std::string_view hash);
    // These leave out what is `absent`.
    std::vector<Record> named(std::string_view name);
    std::vector<Record> with_hash(std::string_view prefix);
    std::vector<Record> all();
    std::optional<std::string> place(const spec::Node& node);

    [[nodiscard]] bool has_places() const { return version_ >= 2; }
    // Reads the node's row again, and says whether it has a place.
    bool refresh(const spec::Node& node);

private:
    struct Row {
        State state = State::absent;
        bool is_explicit = false;
        std::int64_t time = 0;
        std::string place;
        std::string bytes;  // until decoded
        spec::NodePtr node;
    };

    explicit Index(sqlite::Database database);
    auto mending(const auto& work);
    void insert(std::span<const Record> records);
    void read_version();
    std::vector<Record> unsure();
    const std::vector<Row*>& rows_named(std::string_view name);
    std::vector<Row*> read(sqlite::Statement& query);
    std::vector<Record> records(const std::vector<Row*>& rows);
    const spec::NodePtr& node_of(Row& row);
    spec::NodePtr node_at(Key key);

    sqlite::Database database_;
    std::function<Index()> remake_;
    std::int64_t version_ = 0;
    std::optional<sqlite::Statement> by_name_;
    std::unordered_map<Key, Row> rows_;
    std::map<std::string, std::vector<Row*>, std::less<>> names_;
};

}  // namespace weft::store

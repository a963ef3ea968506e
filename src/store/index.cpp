#include "store/index.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace weft::store {
namespace {

constexpr int schema_version = 2;

constexpr const char* schema = R"(
    DROP TABLE IF EXISTS nodes;
    CREATE TABLE nodes (
        name BLOB, hash BLOB UNIQUE, key INTEGER UNIQUE,
        state INTEGER, explicit INTEGER, time INTEGER, bytes BLOB,
        PRIMARY KEY (name, hash)
    ) WITHOUT ROWID;
    PRAGMA user_version = 1;
)";

constexpr const char* with_places = R"(
    ALTER TABLE nodes ADD COLUMN place BLOB NOT NULL DEFAULT x'';
    PRAGMA user_version = 2;
)";

enum Column : std::uint8_t {
    key_column = 2,
    state_column,
    explicit_column,
    time_column,
    bytes_column,
    place_column
};

// Whichever columns there are when it runs: another weft may add or drop that of places at any
// time.
std::string rows_where(std::string_view condition) {
    return fmt::format("SELECT * FROM nodes WHERE {} ORDER BY name, hash", condition);
}

}  // namespace

Index Index::open(const std::filesystem::path& file) {
    return Index({file.string(), false});
}

Index Index::create(const std::filesystem::path& file) {
    return Index({file.string(), true});
}

Index Index::in_memory() {
    return Index({":memory:", true});
}

Index::Index(sqlite::Database database) : database_(std::move(database)) {
    // Large pages mean few reads on a shared file system. Rows are kept here, so SQLite's own cache
    // would only touch more memory.
    database_.execute("PRAGMA page_size = 16384; PRAGMA cache_size = 32");
    read_version();
}

auto Index::mending(const auto& work) {
    try {
        return work();
    } catch (const sqlite::Damaged&) {
        if (!remake_) throw;
    }
    by_name_.reset();  // it may hold a lock
    *this = std::exchange(remake_, {})();
    return work();
}

void Index::read_version() {
    auto query = database_.prepare("PRAGMA user_version");
    query.step();
    const auto version = query.number(0);
    if (version > schema_version) throw NewerFormat("the store's index", version, schema_version);
    version_ = version;
}

std::size_t Index::fill(const std::function<std::vector<Record>()>& scan) {
    sqlite::Transaction transaction(database_);
    // A prefix that changes during the scan may be missed by it. What it does find comes last.
    auto all = unsure();
    const std::size_t kept = all.size();
    std::ranges::move(scan(), std::back_inserter(all));
    database_.execute(schema);
    insert(all);
    transaction.commit();
    return all.size() - kept;
}

std::vector<Index::Record> Index::unsure() {
    if (!is_filled()) return {};
    try {
        auto query = database_.prepare(rows_where("state = ?"));
        return records(read(query.with(static_cast<int>(State::unsure))));
    } catch (const Error&) {
        return {};
    }
}

void Index::put(std::span<const Record> records) {
    mending([&] {
        sqlite::Transaction transaction(database_);
        insert(records);
        transaction.commit();
    });
}

void Index::insert(std::span<const Record> records) {
    names_.clear();
    rows_.clear();
    read_version();

    std::vector<spec::NodePtr> roots;
    roots.reserve(records.size());
    for (const auto& record : records) {
        roots.push_back(record.install.node);
        if (record.place.empty() || has_places()) continue;
        database_.execute(with_places);
        read_version();
    }
    auto add = database_.prepare(
        "INSERT INTO nodes (name, hash, key, state, explicit, time, bytes) "
        "VALUES (?, ?, ?, 0, 0, 0, ?) ON CONFLICT (name, hash) DO NOTHING");
    for (const auto& node : spec::postorder(roots)) {
        add.with(node->name, node->hash, key_of(node->hash), encode(*node)).step();
    }
    // Another weft may make an install explicit as soon as it has a receipt, before this is told.
    auto set = database_.prepare(
        "UPDATE nodes SET state = ?1, explicit = ?2 OR (?1 = 2 AND state = 2 AND explicit), "
        "time = ?3 WHERE key = ?4");
    static_assert(static_cast<int>(State::installed) == 2);
    std::optional<sqlite::Statement> move;
    if (has_places()) move = database_.prepare("UPDATE nodes SET place = ? WHERE key = ?");
    for (const auto& [install, state, place] : records) {
        const Key key = key_of(install.node->hash);
        set.with(static_cast<int>(state), install.is_explicit, install.time, key).step();
        if (move) move->with(place, key).step();
    }
}

std::optional<std::string> Index::place(const spec::Node& node) {
    return mending([&]() -> std::optional<std::string> {
        const Key key = key_of(node.hash);
        if (!rows_.contains(key)) rows_named(node.name);
        const auto row = rows_.find(key);
        if (row == rows_.end() || row->second.state == State::absent) return {};
        return row->second.place;
    });
}

bool Index::refresh(const spec::Node& node) {
    return mending([&] {
        auto query = database_.prepare(rows_where("key = ?"));
        const auto rows = read(query.with(key_of(node.hash)));
        return !rows.empty() && rows.front()->state != State::absent;
    });
}

std::vector<Index::Record> Index::named(std::string_view name) {
    return mending([&] { return records(rows_named(name)); });
}

std::vector<Index::Record> Index::with_hash(std::string_view prefix) {
    return mending([&] {
        const auto beyond = std::string(prefix) + '\xff';
        auto query = database_.prepare(rows_where("hash >= ? AND hash < ?"));
        return records(read(query.with(prefix, beyond)));
    });
}

std::optional<Index::Record> Index::even_if_absent(std::string_view hash) {
    return mending([&]() -> std::optional<Record> {
        auto query = database_.prepare(rows_where("hash = ?"));
        const auto rows = read(query.with(hash));
        if (rows.empty()) return {};
        Row& row = *rows.front();
        Install install{node_of(row), row.is_explicit, row.time};
        return Record{std::move(install), row.state, row.place};
    });
}

std::vector<Index::Record> Index::all() {
    return mending([&] {
        auto query = database_.prepare(rows_where("true"));
        return records(read(query));
    });
}

const std::vector<Index::Row*>& Index::rows_named(std::string_view name) {
    if (const auto known = names_.find(name); known != names_.end()) return known->second;
    if (!by_name_) by_name_ = database_.prepare(rows_where("name = ?"));
    return names_.emplace(name, read(by_name_->with(name))).first->second;
}

std::vector<Index::Row*> Index::read(sqlite::Statement& query) {
    std::vector<Row*> rows;
    while (query.step()) {
        Row& row = rows_[query.number(key_column)];
        row.state = static_cast<State>(query.number(state_column));
        row.is_explicit = query.number(explicit_column) != 0;
        row.time = query.number(time_column);
        row.place = query.columns() > place_column ? query.bytes(place_column) : "";
        if (!row.place.empty()) version_ = std::max<std::int64_t>(version_, 2);
        if (!row.node) row.bytes = query.bytes(bytes_column);
        rows.push_back(&row);
    }
    return rows;
}

std::vector<Index::Record> Index::records(const std::vector<Row*>& rows) {
    std::vector<Record> result;
    result.reserve(rows.size());
    for (Row* row : rows) {
        if (row->state == State::absent) continue;
        Install install{node_of(*row), row->is_explicit, row->time};
        result.push_back({std::move(install), row->state, row->place});
    }
    return result;
}

const spec::NodePtr& Index::node_of(Row& row) {
    if (!row.node) {
        const auto bytes = std::exchange(row.bytes, {});
        try {
            row.node = decode(bytes, [this](Key key) { return node_at(key); });
        } catch (const Error& error) {
            throw sqlite::Damaged(error.what(), error.hint());
        }
    }
    return row.node;
}

spec::NodePtr Index::node_at(Key key) {
    auto found = rows_.find(key);
    if (found == rows_.end()) {
        // The other rows of its name are likely to be wanted next.
        auto query = database_.prepare("SELECT name FROM nodes WHERE key = ?");
        if (query.with(key).step()) rows_named(query.bytes(0));
        found = rows_.find(key);
    }
    if (found == rows_.end()) {
        throw Error("the store's index lacks a dependency of an install", "run `weft reindex`");
    }
    return node_of(found->second);
}

}  // namespace weft::store

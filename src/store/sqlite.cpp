#include "store/sqlite.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <cerrno>
#include <cstring>

#include "base/lock.hpp"

namespace weft::store::sqlite {
namespace {

// Long enough for another process to index a large store on a slow file system.
constexpr int busy_timeout_ms = 10 * 60 * 1000;

[[noreturn]] void fail(sqlite3* database, const char* file = nullptr) {
    if (file == nullptr) file = sqlite3_db_filename(database, "main");
    const auto message =
        fmt::format("cannot use the store's index {}: {}", file, sqlite3_errmsg(database));
    switch (sqlite3_errcode(database)) {
        case SQLITE_CORRUPT:
        case SQLITE_NOTADB:
            throw Damaged(message, "run `weft reindex`");
        case SQLITE_CANTOPEN:
            if (const int reason = sqlite3_system_errno(database);
                reason == ENOSPC || reason == EDQUOT)
                throw Unusable(fmt::format("cannot write {}: {}", file, std::strerror(reason)));
            [[fallthrough]];
        case SQLITE_READONLY:  // also when a journal must be rolled back before reading
            throw Unusable(message, "check the permissions of that file and its folder");
        default:
            throw Error(message);
    }
}

}  // namespace

Statement::Statement(sqlite3_stmt* handle) : handle_(handle, sqlite3_finalize) {}

void Statement::reset() {
    sqlite3_reset(handle_.get());
}

void Statement::bind(int position, std::int64_t value) {
    sqlite3_bind_int64(handle_.get(), position, value);
}

// Always as a blob, which sorts by bytes. A null pointer would bind NULL, not an empty blob.
void Statement::bind(int position, std::string_view value) {
    sqlite3_bind_blob64(handle_.get(), position, value.empty() ? "" : value.data(), value.size(),
                        SQLITE_STATIC);
}

bool Statement::step() {
    const int result = sqlite3_step(handle_.get());
    if (result != SQLITE_ROW && result != SQLITE_DONE) fail(sqlite3_db_handle(handle_.get()));
    return result == SQLITE_ROW;
}

int Statement::columns() const {
    return sqlite3_column_count(handle_.get());
}

std::int64_t Statement::number(int column) const {
    return sqlite3_column_int64(handle_.get(), column);
}

std::string_view Statement::bytes(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(handle_.get(), column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

Database::Database(const std::string& file, bool create) : handle_(nullptr, sqlite3_close_v2) {
    sqlite3* handle = nullptr;
    const int flags =
        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
    const int result = sqlite3_open_v2(file.c_str(), &handle, flags, nullptr);
    handle_.reset(handle);
    if (result != SQLITE_OK) fail(handle, file.c_str());
    try {
        if (file != ":memory:") require_locks(file);  // SQLite would take ENOLCK for "busy"
    } catch (const NoLocks& error) {
        throw Unusable(error.what(), error.hint());
    }
    sqlite3_busy_timeout(handle, busy_timeout_ms);
}

void Database::execute(const char* statements) {
    if (sqlite3_exec(handle_.get(), statements, nullptr, nullptr, nullptr) != SQLITE_OK) {
        fail(handle_.get());
    }
}

Statement Database::prepare(std::string_view statement) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(handle_.get(), statement.data(), static_cast<int>(statement.size()),
                           &prepared, nullptr) != SQLITE_OK) {
        fail(handle_.get());
    }
    return Statement(prepared);
}

std::string Database::image() {
    sqlite3_int64 size = 0;
    const std::unique_ptr<void, void (*)(void*)> bytes(
        sqlite3_serialize(handle_.get(), "main", &size, 0), sqlite3_free);
    if (!bytes) throw Error("there is no memory for a copy of an index");
    return {static_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)};
}

Transaction::Transaction(Database& database) : database_(&database) {
    database.execute("BEGIN IMMEDIATE");
}

Transaction::~Transaction() {
    try {
        if (database_ != nullptr) database_->execute("ROLLBACK");
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): some failures roll back by themselves
    }
}

void Transaction::commit() {
    database_->execute("COMMIT");
    database_ = nullptr;
}

}  // namespace weft::store::sqlite

// As much of SQLite as the index needs, with owners for its handles and exceptions for its codes.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/error.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace weft::store::sqlite {

// The file cannot be opened or makes no sense, as opposed to being busy, or the disk full.
class Unusable : public Error {
public:
    using Error::Error;
};

class Damaged : public Unusable {
public:
    using Unusable::Unusable;
};

class Statement {
public:
    explicit Statement(sqlite3_stmt* handle);

    // Starts over with these parameters. Text is not copied: it must outlive the last `step`.
    template <typename... Values>
    Statement& with(const Values&... values) {
        reset();
        int position = 0;
        (bind(++position, values), ...);
        return *this;
    }
    bool step();  // false after the last row

    [[nodiscard]] int columns() const;
    [[nodiscard]] std::int64_t number(int column) const;
    [[nodiscard]] std::string_view bytes(int column) const;  // valid until the next `step`

private:
    void reset();
    void bind(int position, std::int64_t value);
    void bind(int position, std::string_view value);

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

class Database {
public:
    // Without write access to `file`, it is opened for reading. ":memory:" is no file.
    Database(const std::string& file, bool create);

    void execute(const char* statements);
    Statement prepare(std::string_view statement);
    std::string image();  // the bytes of its file

private:
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

// Rolls back unless committed.
class Transaction {
public:
    explicit Transaction(Database& database);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    void commit();

private:
    Database* database_;
};

}  // namespace weft::store::sqlite

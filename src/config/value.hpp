// A YAML document that remembers where each part was written.
//
// Scalars stay text until a reader asks for a type, so `1.10` is never the number 1.1. The built-in
// defaults are made of these values directly, which spares each command a parse.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace weft::config {

struct Source {
    std::filesystem::path file;
    std::string scope;
};

struct Position {
    int line = 0;    // from 1
    int column = 0;  // from 1
    std::size_t offset = 0;
};

struct Value {
    enum class Kind : std::uint8_t { null, scalar, list, map };
    // How a key was written: `key:`, `key::`, `key+:` or `key-:`.
    enum class Merge : std::uint8_t { usual, replace, prepend, append };

    Kind kind = Kind::null;
    Merge merge = Merge::usual;
    bool quoted = false;
    bool flow = false;  // written with brackets
    std::string key;    // in a map
    std::string scalar;
    std::vector<Value> items;
    std::shared_ptr<const Source> source;  // null in the defaults
    Position at;
    Position key_at;

    static Value of(std::string text);
    static Value list(std::vector<Value> items = {});
    static Value map(std::vector<Value> items = {});
    [[nodiscard]] Value named(std::string name) &&;

    [[nodiscard]] bool is(Kind wanted) const { return kind == wanted; }

    // Each throws an Error that names the place if the value is of another type. A key left
    // without a value counts as an empty list or map, and `find` does not see it.
    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] int integer(int minimum) const;
    [[nodiscard]] std::size_t choice(std::initializer_list<std::string_view> choices) const;
    [[nodiscard]] const std::vector<Value>& elements() const;
    [[nodiscard]] const std::vector<Value>& entries() const;
    [[nodiscard]] std::vector<Value> one_or_more() const;  // a scalar counts as a list of itself
    [[nodiscard]] std::vector<std::string> texts() const;  // of one_or_more()
    [[nodiscard]] const Value* find(std::string_view name) const;
    [[nodiscard]] const Value& required(std::string_view name) const;

    [[nodiscard]] Origin origin() const;
    [[nodiscard]] std::string where(const Position& position) const;  // "file:line:column"
    [[nodiscard]] Error error(const std::string& message, std::string hint = {}) const;
    [[nodiscard]] Error mistyped(std::string_view expected) const;

    // Compares content, not where or how it was written.
    friend bool operator==(const Value& a, const Value& b);
};

// Lays `above` over `below` as Spack does: maps merge, and lists are joined without repeats.
void merge_into(Value& below, Value above);

std::string to_json(const Value& value);

}  // namespace weft::config

#include "config/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/number.hpp"
#include "base/text.hpp"

namespace weft::config {

Value Value::of(std::string text) {
    return {.kind = Kind::scalar, .scalar = std::move(text)};
}

Value Value::list(std::vector<Value> items) {
    return {.kind = Kind::list, .items = std::move(items)};
}

Value Value::map(std::vector<Value> items) {
    return {.kind = Kind::map, .items = std::move(items)};
}

Value Value::named(std::string name) && {
    key = std::move(name);
    return std::move(*this);
}

const std::string& Value::text() const {
    if (!is(Kind::scalar)) throw mistyped("text");
    return scalar;
}

bool Value::boolean() const {
    const std::string word = to_lower(scalar);
    if (word == "true" || word == "yes" || word == "on") return true;
    if (word == "false" || word == "no" || word == "off") return false;
    throw mistyped("true or false");
}

int Value::integer(int minimum) const {
    const auto number = parse_number<int>(scalar);
    if (!number || *number < minimum)
        throw mistyped(fmt::format("a whole number from {} up", minimum));
    return *number;
}

std::size_t Value::choice(std::initializer_list<std::string_view> choices) const {
    const auto* found = std::ranges::find(choices, scalar);
    if (found == choices.end()) throw mistyped("one of " + join(choices, ", "));
    return static_cast<std::size_t>(found - choices.begin());
}

const std::vector<Value>& Value::elements() const {
    if (!is(Kind::list) && !is(Kind::null)) throw mistyped("a list");
    return items;
}

const std::vector<Value>& Value::entries() const {
    if (!is(Kind::map) && !is(Kind::null)) throw mistyped("keys and values");
    return items;
}

std::vector<Value> Value::one_or_more() const {
    return is(Kind::scalar) ? std::vector{*this} : elements();
}

std::vector<std::string> Value::texts() const {
    if (is(Kind::scalar)) return {scalar};
    std::vector<std::string> all;
    for (const Value& element : elements()) all.push_back(element.text());
    return all;
}

const Value* Value::find(std::string_view name) const {
    const auto found = std::ranges::find(entries(), name, &Value::key);
    return found == items.end() || found->is(Kind::null) ? nullptr : &*found;
}

const Value& Value::required(std::string_view name) const {
    if (const Value* found = find(name)) return *found;
    throw error(fmt::format("'{}' is missing here", name));
}

Origin Value::origin() const {
    if (!source) return {"weft's defaults"};
    return {source->file, key.empty() ? at.line : key_at.line};
}

std::string Value::where(const Position& position) const {
    if (!source) return origin().str();
    return fmt::format("{}:{}:{}", source->file.native(), position.line, position.column);
}

Error Value::error(const std::string& message, std::string hint) const {
    return Error(where(at) + ": " + message, std::move(hint));
}

Error Value::mistyped(std::string_view expected) const {
    const std::string found = is(Kind::scalar) ? fmt::format("'{}'", scalar)
                              : is(Kind::list) ? "a list"
                              : is(Kind::map)  ? "keys and values"
                                               : "nothing";
    const std::string subject = key.empty() ? "expected" : fmt::format("'{}' takes", key);
    // `- @1.2:` and `- cflags: -g` are keys to YAML.
    const bool unquoted = is(Kind::map) && !flow && items.size() == 1 && expected == "text";
    return error(fmt::format("{} {}, not {}", subject, expected, found),
                 unquoted ? "put quotes around text that has a colon" : "");
}

bool operator==(const Value& a, const Value& b) {
    return a.kind == b.kind && a.key == b.key && a.scalar == b.scalar && a.items == b.items;
}

void merge_into(Value& below, Value above) {
    using Kind = Value::Kind;
    using Merge = Value::Merge;
    if (above.merge != Merge::replace && above.is(Kind::null)) return;
    if (above.merge != Merge::replace && above.kind == below.kind) {
        if (above.is(Kind::scalar)) {
            if (above.merge == Merge::prepend) above.scalar += below.scalar;
            if (above.merge == Merge::append) above.scalar.insert(0, below.scalar);
        }
        std::vector<Value> kept;
        for (Value& item : below.items) {
            const auto same = above.is(Kind::map)
                                  ? std::ranges::find(above.items, item.key, &Value::key)
                                  : std::ranges::find(above.items, item);
            if (same == above.items.end()) {
                kept.push_back(std::move(item));
            } else if (above.is(Kind::map)) {
                merge_into(item, std::move(*same));
                *same = std::move(item);
            }
        }
        const bool below_first = above.is(Kind::list) && above.merge == Merge::append;
        above.items.insert(below_first ? above.items.begin() : above.items.end(),
                           std::move_iterator(kept.begin()), std::move_iterator(kept.end()));
    }
    below = std::move(above);
}

namespace {

std::string json_string(std::string_view text) {
    std::string json = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') json += '\\';
        const bool control = static_cast<unsigned char>(c) < ' ';
        json += control ? fmt::format("\\u{:04x}", static_cast<int>(c)) : std::string(1, c);
    }
    return json + '"';
}

}  // namespace

std::string to_json(const Value& value) {
    using Kind = Value::Kind;
    if (value.is(Kind::null)) return "null";
    if (value.is(Kind::scalar)) {
        const std::string word = value.quoted ? "" : to_lower(value.scalar);
        return word == "true" || word == "false" ? word : json_string(value.scalar);
    }
    std::vector<std::string> parts;
    for (const Value& item : value.items) {
        parts.push_back((value.is(Kind::map) ? json_string(item.key) + ":" : "") + to_json(item));
    }
    return value.is(Kind::map) ? "{" + join(parts, ",") + "}" : "[" + join(parts, ",") + "]";
}

}  // namespace weft::config

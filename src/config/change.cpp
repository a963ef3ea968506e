#include "config/change.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "config/yaml.hpp"

namespace weft::config {
namespace {

using Kind = Value::Kind;
using Merge = Value::Merge;

// The keys, as null values, and then what is left: the value's text, or a last key.
struct Setting {
    std::vector<Value> keys;
    std::string rest;
};

// Where the key that `text` starts with ends, or npos if this is the value. A colon cuts no URL,
// spec or bracket in two.
std::size_t key_end(std::string_view text) {
    constexpr auto npos = std::string_view::npos;
    if (text.empty() || std::string_view("[{@%+~^$").find(text.front()) != npos) return npos;
    if (text.front() == '"' || text.front() == '\'') {
        const std::size_t close = text.find(text.front(), 1);
        return close != npos && text.substr(close + 1).starts_with(':') ? close + 1 : npos;
    }
    const std::size_t colon = text.find(':');
    if (colon == npos || text.substr(colon).starts_with("://")) return npos;
    return text.substr(0, colon).find_first_of("@= ") == npos ? colon : npos;
}

Value value_of(const std::string& text) {
    if (text.empty()) return {};
    const bool is_yaml = std::string_view("[{\"'").find(text.front()) != std::string_view::npos;
    try {
        if (is_yaml || text == "null") return parse_yaml(text, {text});
    } catch (const Error& error) {
        throw Error(error.what(), fmt::format("if it is text, put it in quotes: \"{}\"", text));
    }
    Value plain = Value::of(text);
    plain.quoted = text.find('.') != std::string::npos;  // or Spack would read 1.10 as 1.1
    return plain;
}

Setting split_setting(std::string_view text) {
    Setting setting;
    for (std::size_t end = 0; (end = key_end(text)) != std::string_view::npos;) {
        Value& key = setting.keys.emplace_back();
        key.key = value_of(std::string(text.substr(0, end))).scalar;
        if (key.key.empty()) throw Error("the setting has an empty key");
        key.merge = take_mark(key.key);
        text.remove_prefix(end + 1);
        if (text.starts_with(':')) {
            key.merge = Merge::replace;
            text.remove_prefix(1);
        }
        text = trim(text);
    }
    setting.rest = text;
    return setting;
}

// Spack reads these only as lists, and the file must stay one that it reads.
bool takes_list(const std::vector<Value>& keys) {
    const auto lists = split_words(
        "compiler conflict core_compilers core_specs enable exclude extensions hierarchy include "
        "prefer target template_dirs version");
    const bool nested = keys.size() > 1;
    const std::string parent = nested ? keys[keys.size() - 2].key : "";
    if (parent == "providers" || parent == "prefix_inspections") return true;
    return parent != "sandbox" && std::ranges::count(lists, keys.back().key) > 0;
}

void add_below(Document& document, Document::Path path, const Value& entry) {
    path.push_back(entry.key);
    const Value* old = document.find(path);
    const bool merges = old != nullptr && !old->items.empty() && entry.merge != Merge::replace;
    if (merges && old->is(Kind::map) && entry.is(Kind::map)) {
        for (const Value& item : entry.items) add_below(document, path, item);
    } else if (merges && old->is(Kind::list) && (entry.is(Kind::list) || entry.is(Kind::scalar))) {
        std::vector<Value> items = entry.one_or_more();
        const bool behind = entry.merge == Merge::append;
        if (!behind) std::ranges::reverse(items);
        for (Value& item : items) {
            item.key.clear();
            if (std::ranges::count(document.find(path)->items, item) == 0)
                document.insert(path, std::move(item),
                                behind ? Document::End::back : Document::End::front);
        }
    } else {
        document.set(path, entry);
    }
}

// Spack refuses a key without a value. One marked `::` still hides what is below it.
void drop_empty_keys(Document& document, Document::Path path, Kind kind) {
    for (; !path.empty(); path.pop_back(), kind = Kind::map) {
        const Value* left = document.find(path);
        if (!left->items.empty()) return;
        if (left->merge == Merge::replace) return document.set(path, {.kind = kind});
        document.remove(path);
    }
}

}  // namespace

Value parse_setting(std::string_view setting) {
    Setting parts = split_setting(setting);
    if (parts.keys.empty() || parts.rest.empty()) {
        throw Error(
            fmt::format("'{}' gives no key a value", setting),
            "write it as in config:build_jobs:8, with quotes around a value that has a colon");
    }
    Value value = value_of(parts.rest);
    if (value.is(Kind::scalar) && takes_list(parts.keys)) value = Value::list({value});
    // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile libstdc++'s views
    for (auto key = parts.keys.rbegin(); key != parts.keys.rend(); ++key) {
        value.merge = key->merge;
        value = Value::map({std::move(value).named(key->key)});
    }
    return value;
}

void add_setting(Document& document, const Value& section) {
    add_below(document, {}, section);
}

bool remove_setting(Document& document, std::string_view setting) {
    const Setting parts = split_setting(setting);
    Document::Path path;
    for (const Value& key : parts.keys) path.push_back(key.key);
    const Value* parent = document.find(path);
    const Value last = value_of(parts.rest);
    if (parent == nullptr) return false;

    Kind kind = parent->kind;
    const auto found = kind == Kind::map
                           ? std::ranges::find(parent->items, last.scalar, &Value::key)
                           : std::ranges::find(parent->items, last);
    if (found != parent->items.end()) {
        document.erase(path, static_cast<std::size_t>(found - parent->items.begin()));
    } else if (!path.empty() && (parts.rest.empty() || *parent == Value(last).named(path.back()))) {
        document.remove(path);
        path.pop_back();
        kind = Kind::map;
    } else {
        return false;
    }
    drop_empty_keys(document, path, kind);
    return true;
}

std::string section_named_by(std::string_view setting) {
    return std::string(setting.substr(0, setting.find(':')));
}

}  // namespace weft::config

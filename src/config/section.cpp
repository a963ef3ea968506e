#include "config/section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/file.hpp"
#include "base/file_url.hpp"
#include "base/text.hpp"
#include "config/idle.hpp"
#include "config/legacy.hpp"
#include "config/variables.hpp"

namespace weft::config {

Value section_of(Value document, const std::string& name) {
    if (!document.is(Value::Kind::map) && !document.is(Value::Kind::null)) {
        throw document.mistyped(fmt::format("'{}:'", name));
    }
    for (const Value& entry : document.items) {
        if (entry.key == name) continue;
        throw Error(fmt::format("{}: unknown key '{}'", entry.where(entry.key_at), entry.key),
                    fmt::format("all of this file must be indented under '{}:'", name));
    }
    return document.items.empty() ? Value() : std::move(document.items.front());
}

Section::Section(const Scopes& scopes, const std::string& name, Value defaults,
                 void (*upgrade)(Value&))
    : scopes_(scopes), root_(std::move(defaults)) {
    for (const Scope& scope : scopes.list) {
        Value part = modern_part_of(scopes, scope, name);
        if (upgrade != nullptr) upgrade(part);
        merge_into(root_, std::move(part));
    }
}

void refuse_unknown_keys(const Value& map, Section::Keys read, Section::Keys unused) {
    for (const Value& entry : map.entries()) {
        if (std::ranges::find(read, entry.key) != read.end()) continue;
        if (std::ranges::find(unused, entry.key) != unused.end()) continue;
        std::vector<std::string_view> known(read);
        known.insert(known.end(), unused);
        const std::string guess = did_you_mean(entry.key, known);
        throw Error(fmt::format("{}: unknown key '{}'", entry.where(entry.key_at), entry.key),
                    guess.empty() ? "the keys here are " + join(read, ", ") : guess);
    }
}

void Section::check_keys(const Value& map, Keys read, Keys unused) {
    refuse_unknown_keys(map, read, unused);
    for (const Value& entry : map.items) {
        if (std::ranges::find(unused, entry.key) != unused.end() && !asks_nothing_new(entry))
            pass_over(entry, entry.key);
    }
}

void Section::pass_over(const Value& value, const std::string& what) {
    if (passed_over_.insert(what).second) warn(value, fmt::format("weft ignores '{}'", what));
}

void Section::warn(const Value& value, const std::string& message) const {
    if (scopes_.warn) scopes_.warn(value.origin().str() + ": " + message);
}

std::string Section::expanded(const Value& value) const {
    const Expansion result = expand_variables(value.text(), scopes_.home);
    if (result.unset.empty()) return result.text;
    throw UnsetVariable(fmt::format("{}: {} is not set", value.where(value.at), result.unset));
}

fs::path Section::path(const Value& value) const {
    if (!value.source) return value.scalar;  // a default, which is a path already
    const std::string text = path_in(expanded(value));
    if (text.empty()) throw value.mistyped("a path");
    const fs::path folder = value.source->file.parent_path();
    // Not from the working folder: a script or a Slurm job is given the same words in another.
    if (folder.empty() && !text.starts_with('/'))
        throw value.error(fmt::format("'{}' is relative to no file", text),
                          "give an absolute path");
    return normal_path(folder / text);
}

spec::Spec spec_in_key(const Value& entry) {
    Value key = Value::of(entry.key);
    key.source = entry.source;
    key.at = entry.key_at;
    return spec_of(key);
}

}  // namespace weft::config

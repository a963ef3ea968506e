#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "config/yaml.hpp"
#include "config/yaml_null.hpp"

namespace weft::config {
namespace {

// Whether another program would take this text for a number, a date or a boolean.
bool looks_typed(const std::string& text) {
    const std::string word = to_lower(text);
    return std::ranges::count(split_words("true false yes no on off"), word) > 0 ||
           word.starts_with("0x") || word.find_first_not_of("0123456789._e+-") == std::string::npos;
}

bool needs_quotes(std::string_view text, bool flow) {
    const auto has = [&](std::string_view part) {
        return text.find(part) != std::string_view::npos;
    };
    const auto is_control = [](unsigned char c) { return c < ' '; };
    return means_null(text) || text.find_first_of(" ?:,[]{}#&*!|>'\"%@`") == 0 || text == "-" ||
           text.starts_with("- ") || text.ends_with(' ') || text.ends_with(':') || has(": ") ||
           has(" #") || std::ranges::any_of(text, is_control) ||
           (flow && text.find_first_of(",[]{}?") != std::string_view::npos);
}

// JSON's quoting is YAML's too.
std::string in_quotes(const std::string& text) {
    return to_json({.kind = Value::Kind::scalar, .quoted = true, .scalar = text});
}

std::string key_text(const Value& entry, bool flow) {
    const char* mark = std::array{"", ":", "+", "-"}[static_cast<std::size_t>(entry.merge)];
    return (needs_quotes(entry.key, flow) ? in_quotes(entry.key + mark) : entry.key + mark) + ":";
}

std::string on_one_line(const Value& value, bool flow) {
    if (value.is(Value::Kind::null)) return "null";
    if (value.is(Value::Kind::scalar)) {
        const bool quote =
            needs_quotes(value.scalar, flow) || (value.quoted && looks_typed(value.scalar));
        return quote ? in_quotes(value.scalar) : value.scalar;
    }
    const bool map = value.is(Value::Kind::map);
    std::vector<std::string> items;
    items.reserve(value.items.size());
    for (const Value& item : value.items)
        items.push_back((map ? key_text(item, true) + " " : "") + on_one_line(item, true));
    return map ? "{" + join(items, ", ") + "}" : "[" + join(items, ", ") + "]";
}

// The first line goes on from where `text` ends.
void append_block(std::string& text, const Value& value, std::size_t indent) {
    if (value.items.empty()) text += on_one_line(value, false);
    for (const Value& item : value.items) {
        if (&item != value.items.data()) text.append("\n").append(indent, ' ');
        if (value.is(Value::Kind::list)) {
            text += "- ";
        } else if (item.items.empty()) {
            text.append(key_text(item, false)).append(" ");
        } else {
            text.append(key_text(item, false)).append("\n").append(indent + 2, ' ');
        }
        append_block(text, item, indent + 2);
    }
}

}  // namespace

std::string print_yaml(const Value& value, bool flow) {
    if (flow) return on_one_line(value, !value.is(Value::Kind::scalar));
    std::string text;
    append_block(text, value, 0);
    return text;
}

}  // namespace weft::config

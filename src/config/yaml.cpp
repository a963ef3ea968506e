#include "config/yaml.hpp"

#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "config/yaml_null.hpp"

namespace weft::config {
namespace {

using Kind = Value::Kind;

// Aliases can make a small file into a vast document, so larger ones are refused.
constexpr std::size_t max_yaml_values = 200'000;
constexpr std::size_t max_yaml_bytes = 64'000'000;
constexpr std::size_t max_yaml_depth = 64;

// Refuses a repeated key, and brings in the entries that `<<` names.
void finish_map(Value& map) {
    std::set<std::string, std::less<>> keys;
    for (const Value& entry : map.items) {
        if (!keys.insert(entry.key).second) {
            throw Error(fmt::format("{}: '{}' appears twice", entry.where(entry.key_at), entry.key),
                        "join the two entries");
        }
    }
    const auto found = std::ranges::find(map.items, "<<", &Value::key);
    if (found == map.items.end()) return;
    const std::vector<Value> bases = found->is(Kind::list) ? found->items : std::vector{*found};
    map.items.erase(found);
    for (const Value& base : bases) {
        for (const Value& entry : base.entries()) {
            if (keys.insert(entry.key).second) map.items.push_back(entry);
        }
    }
}

std::string text_of(const yaml_char_t* text) {
    return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

std::string hint_for(std::string_view text, const Position& at) {
    if (const std::size_t found = text.find("\u00A0"); found != std::string_view::npos) {
        const auto line = std::ranges::count(text.substr(0, found), '\n') + 1;
        return fmt::format("line {} has a no-break space, which YAML does not take for one", line);
    }
    const auto lines = split_lines(text);
    if (std::cmp_greater(at.line, lines.size())) return {};
    const std::string_view line = lines[static_cast<std::size_t>(at.line - 1)];
    if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
        return "indent with spaces, not tabs";
    }
    const bool reserved =
        at.offset < text.size() && (text[at.offset] == '@' || text[at.offset] == '%');
    return reserved || line.find(":]") != std::string_view::npos ||
                   line.find(":,") != std::string_view::npos
               ? "put quotes around text that starts with @ or %, or ends in a colon"
               : "";
}

// libyaml's events, one at a time.
class Events {
public:
    Events(std::string_view text, Source source)
        : text_(text), source_(std::make_shared<Source>(std::move(source))) {
        if (text_.starts_with("\xEF\xBB\xBF")) text_.remove_prefix(3);
        yaml_parser_initialize(&parser_);
        yaml_parser_set_input_string(
            &parser_, reinterpret_cast<const unsigned char*>(text_.empty() ? "" : text_.data()),
            text_.size());
    }
    Events(const Events&) = delete;
    Events& operator=(const Events&) = delete;
    ~Events() {
        yaml_event_delete(&event_);
        yaml_parser_delete(&parser_);
    }

    const yaml_event_t& next() {
        yaml_event_delete(&event_);
        if (yaml_parser_parse(&parser_, &event_) == 0) throw fault();
        return event_;
    }

    // A value that starts where the last event does.
    Value value(Kind kind) {
        return {.kind = kind, .source = source_, .at = position(event_.start_mark)};
    }

private:
    // libyaml counts characters, and a Position bytes.
    Position position(const yaml_mark_t& mark) {
        if (mark.index < characters_) characters_ = bytes_ = 0;
        for (; characters_ < mark.index && bytes_ < text_.size(); ++characters_) {
            ++bytes_;
            while (bytes_ < text_.size() && (text_[bytes_] & 0xC0) == 0x80) ++bytes_;
        }
        return {static_cast<int>(mark.line) + 1, static_cast<int>(mark.column) + 1, bytes_};
    }

    Error fault() {
        std::string message = fmt::format(
            "not valid YAML: {}", parser_.problem != nullptr ? parser_.problem : "out of memory");
        Value place{.source = source_, .at = position(parser_.problem_mark)};
        if (parser_.error == YAML_READER_ERROR) {
            const std::string_view before = text_.substr(0, parser_.problem_offset);
            place.at = {static_cast<int>(std::ranges::count(before, '\n')) + 1,
                        static_cast<int>(before.size() - before.rfind('\n'))};
            return place.error(message, "save the file as UTF-8");
        }
        if (parser_.context != nullptr && parser_.context_mark.line != parser_.problem_mark.line)
            message +=
                fmt::format(", {} from line {}", parser_.context, parser_.context_mark.line + 1);
        return place.error(message, hint_for(text_, place.at));
    }

    std::string_view text_;
    std::shared_ptr<const Source> source_;
    yaml_parser_t parser_{};
    yaml_event_t event_{};
    std::size_t characters_ = 0;
    std::size_t bytes_ = 0;
};

// How deep its lists and maps nest.
std::size_t height_of(const Value& value) {
    std::size_t below = 0;
    for (const Value& item : value.items) below = std::max(below, height_of(item));
    return value.is(Kind::list) || value.is(Kind::map) ? below + 1 : 0;
}

class Builder {
public:
    explicit Builder(Events& events) : events_(events) {}

    Value whole() {
        Value root;
        for (const yaml_event_t* event = nullptr;
             (event = &events_.next())->type != YAML_STREAM_END_EVENT;) {
            if (event->type != YAML_DOCUMENT_START_EVENT) continue;
            Value document = read(events_.next(), 0);
            if (document.is(Kind::null)) continue;
            if (!root.is(Kind::null)) throw document.error("the file has a second document");
            root = std::move(document);
        }
        return root;
    }

private:
    struct Size {
        std::size_t values = 0;
        std::size_t bytes = 0;
    };
    struct Anchored {
        Value value;
        Size size;  // no values until its end has been read
        std::size_t height = 0;
    };

    Value read(const yaml_event_t& event, std::size_t depth) {
        if (event.type == YAML_ALIAS_EVENT) return alias(text_of(event.data.alias.anchor), depth);
        const bool scalar = event.type == YAML_SCALAR_EVENT;
        const bool list = event.type == YAML_SEQUENCE_START_EVENT;
        const std::string anchor = text_of(scalar ? event.data.scalar.anchor
                                           : list ? event.data.sequence_start.anchor
                                                  : event.data.mapping_start.anchor);
        const Size before = size_;
        count(size_, {1, scalar ? event.data.scalar.length : 0});
        if (!anchor.empty()) anchors_[anchor] = {};
        Value value = scalar ? read_scalar(event)
                      : list ? read_list(event, depth)
                             : read_map(event, depth);
        if (anchor.empty()) return value;
        const Size own{size_.values - before.values, size_.bytes - before.bytes};
        count(anchored_, own);
        anchors_[anchor] = {value, own, height_of(value)};
        return value;
    }

    Value alias(const std::string& name, std::size_t depth) {
        const auto found = anchors_.find(name);
        if (found == anchors_.end())
            throw error(fmt::format("there is no anchor &{}", name),
                        "put quotes around text that starts with *");
        const auto& [value, size, height] = found->second;
        if (size.values == 0) throw error("this alias is inside what it stands for");
        require_shallow(depth + height);
        count(size_, size);
        return value;
    }

    Value read_scalar(const yaml_event_t& event) {
        const auto& scalar = event.data.scalar;
        if (text_of(scalar.tag).starts_with('!'))
            throw error("YAML takes this for a tag", "put quotes around text that starts with !");
        Value value = events_.value(Kind::scalar);
        value.quoted = scalar.style != YAML_PLAIN_SCALAR_STYLE || scalar.tag != nullptr;
        const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
        if (!value.quoted && means_null(text)) {
            value.kind = Kind::null;
        } else {
            value.scalar = text;
        }
        return value;
    }

    Value read_list(const yaml_event_t& start, std::size_t depth) {
        Value list = open(Kind::list, depth);
        list.flow = start.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
        for (const yaml_event_t* event = nullptr;
             (event = &events_.next())->type != YAML_SEQUENCE_END_EVENT;)
            list.items.push_back(read(*event, depth + 1));
        return list;
    }

    Value read_map(const yaml_event_t& start, std::size_t depth) {
        Value map = open(Kind::map, depth);
        map.flow = start.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
        for (const yaml_event_t* event = nullptr;
             (event = &events_.next())->type != YAML_MAPPING_END_EVENT;) {
            Value key = read(*event, depth + 1);
            if (!key.is(Kind::scalar)) throw key.mistyped("a key");
            Value& entry = map.items.emplace_back(read(events_.next(), depth + 1));
            entry.key = std::move(key.scalar);
            entry.merge = take_mark(entry.key);
            entry.key_at = key.at;
        }
        finish_map(map);
        return map;
    }

    Value open(Kind kind, std::size_t depth) {
        require_shallow(depth + 1);
        return events_.value(kind);
    }

    void require_shallow(std::size_t depth) {
        if (depth > max_yaml_depth)
            throw error(fmt::format("nested more than {} deep", max_yaml_depth));
    }

    void count(Size& total, Size more) {
        if ((total.values += more.values) > max_yaml_values)
            throw error(fmt::format("the file has more than {} values", max_yaml_values));
        if ((total.bytes += more.bytes) > max_yaml_bytes)
            throw error("the file has more than " + format_bytes(max_yaml_bytes) + " of text");
    }

    Error error(const std::string& message, std::string hint = {}) {
        return events_.value(Kind::null).error(message, std::move(hint));
    }

    Events& events_;
    std::map<std::string, Anchored> anchors_;
    Size size_;      // of the document, with its aliases written out
    Size anchored_;  // of the copies in `anchors_`, where nested ones repeat each other
};

}  // namespace

Value::Merge take_mark(std::string& key) {
    const bool marked = key.size() > 1 && key.find('@') == std::string::npos;
    const Value::Merge merge = !marked                                      ? Value::Merge::usual
                               : key.ends_with(':')                         ? Value::Merge::replace
                               : key.ends_with('+') && !key.ends_with("++") ? Value::Merge::prepend
                               : key.ends_with('-')                         ? Value::Merge::append
                                                                            : Value::Merge::usual;
    if (merge != Value::Merge::usual) key.pop_back();
    return merge;
}

Value parse_yaml(std::string_view text, Source source) {
    Events events(text, std::move(source));
    return Builder(events).whole();
}

}  // namespace weft::config

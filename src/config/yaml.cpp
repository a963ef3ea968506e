#include "config/yaml.hpp"

#include <fmt/core.h>
#include <yaml-cpp/anchor.h>
#include <yaml-cpp/emitter.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "base/text.hpp"

namespace weft::config {
namespace {

using Kind = Value::Kind;

Position position_of(const YAML::Mark& mark) {
    return {mark.line + 1, mark.column + 1, static_cast<std::size_t>(mark.pos)};
}

// Takes the mark that says how to merge off the end of a key.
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

// Builds values straight from the parser's events, which is faster than going through its nodes.
class Builder final : public YAML::EventHandler {
public:
    explicit Builder(Source source) : source_(std::make_shared<Source>(std::move(source))) {}

    Value take() { return std::move(root_); }

    [[nodiscard]] Error error(const YAML::Mark& mark, const std::string& message,
                              std::string hint = {}) const {
        return Value{.source = source_, .at = position_of(mark)}.error(message, std::move(hint));
    }

private:
    struct Open {
        Value value;
        YAML::anchor_t anchor;
        std::size_t count_before;
        std::optional<Value> key;  // of the entry being read
    };
    struct Anchored {
        Value value;
        std::size_t count;
    };

    void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        add(start(Kind::null, mark), anchor, 1);
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& text) override {
        Value value = start(Kind::scalar, mark);
        value.scalar = text;
        value.quoted = tag != "?";
        add(std::move(value), anchor, 1);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) throw error(mark, "this alias is inside what it stands for");
        count(found->second.count, mark);
        add(found->second.value, YAML::NullAnchor, 0);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value style) override {
        open(Kind::list, mark, anchor, style);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value style) override {
        open(Kind::map, mark, anchor, style);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

    void count(std::size_t more, const YAML::Mark& mark) {
        count_ += more;
        if (count_ > max_yaml_values) {
            throw error(mark, fmt::format("the file has more than {} values", max_yaml_values));
        }
    }

    Value start(Kind kind, const YAML::Mark& mark) {
        count(1, mark);
        return {.kind = kind, .source = source_, .at = position_of(mark)};
    }

    void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor,
              YAML::EmitterStyle::value style) {
        if (open_.size() == max_yaml_depth) {
            throw error(mark, fmt::format("nested more than {} deep", max_yaml_depth));
        }
        const std::size_t before = count_;
        open_.push_back({start(kind, mark), anchor, before, std::nullopt});
        open_.back().value.flow = style == YAML::EmitterStyle::Flow;
    }

    void close() {
        Open done = std::move(open_.back());
        open_.pop_back();
        if (done.value.is(Kind::map)) finish_map(done.value);
        add(std::move(done.value), done.anchor, count_ - done.count_before);
    }

    void add(Value value, YAML::anchor_t anchor, std::size_t size) {
        if (anchor != YAML::NullAnchor) anchors_[anchor] = {value, size};
        if (open_.empty()) {
            if (value.is(Kind::null)) return;
            if (!root_.is(Kind::null)) throw value.error("the file has a second document");
            root_ = std::move(value);
            return;
        }
        Open& parent = open_.back();
        if (parent.key) {
            value.key = std::move(parent.key->scalar);
            value.merge = take_mark(value.key);
            value.key_at = parent.key->at;
            parent.key.reset();
        } else if (parent.value.is(Kind::map)) {
            if (!value.is(Kind::scalar)) throw value.mistyped("a key");
            parent.key = std::move(value);
            return;
        }
        parent.value.items.push_back(std::move(value));
    }

    std::shared_ptr<const Source> source_;
    std::vector<Open> open_;
    std::map<YAML::anchor_t, Anchored> anchors_;
    std::size_t count_ = 0;
    Value root_;
};

// YAML lets a lone CR end a line, but yaml-cpp would take such a file for one long comment.
std::string with_line_feeds(std::string_view text) {
    std::string result(text);
    for (std::size_t at = 0; (at = result.find('\r', at)) != std::string::npos; ++at) {
        const char next = result[at + 1];
        const bool utf16 = next == '\0' && at + 1 < result.size();
        if (next != '\n' && !utf16) result[at] = '\n';
    }
    return result;
}

std::string hint_for(std::string_view text, const YAML::Mark& mark) {
    if (const std::size_t at = text.find("\u00A0"); at != std::string_view::npos) {
        const auto line = std::ranges::count(text.substr(0, at), '\n') + 1;
        return fmt::format("line {} has a no-break space, which YAML does not take for one", line);
    }
    const auto lines = split_lines(text);
    if (std::cmp_greater_equal(mark.line, lines.size()) || mark.line < 0) return {};
    const std::string_view line = lines[static_cast<std::size_t>(mark.line)];
    if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
        return "indent with spaces, not tabs";
    }
    const auto column = static_cast<std::size_t>(mark.column);
    const bool reserved = column < line.size() && (line[column] == '@' || line[column] == '%');
    return reserved ? "put quotes around text that starts with @ or %" : "";
}

// Whether another program would take this text for a number or a boolean if it had no quotes.
bool looks_typed(const std::string& text) {
    const std::string word = to_lower(text);
    return word == "true" || word == "false" ||
           word.find_first_not_of("0123456789.e+-") == std::string::npos;
}

const char* mark_of(Value::Merge merge) {
    return std::array{"", ":", "+", "-"}[static_cast<std::size_t>(merge)];
}

void emit(YAML::Emitter& out, const Value& value) {
    if (value.is(Kind::null)) {
        out << YAML::Null;
    } else if (value.is(Kind::scalar)) {
        if (value.quoted && looks_typed(value.scalar)) out << YAML::DoubleQuoted;
        out << value.scalar;
    } else {
        if (value.items.empty()) out << YAML::Flow;
        out << (value.is(Kind::map) ? YAML::BeginMap : YAML::BeginSeq);
        for (const Value& item : value.items) {
            if (value.is(Kind::map)) out << item.key + mark_of(item.merge);
            emit(out, item);
        }
        out << (value.is(Kind::map) ? YAML::EndMap : YAML::EndSeq);
    }
}

}  // namespace

Value parse_yaml(std::string_view text, Source source) {
    Builder builder(std::move(source));
    const std::string lines = with_line_feeds(text);
    std::istringstream stream(lines);
    try {
        YAML::Parser parser(stream);
        // yaml-cpp finds empty documents without end after some stray characters, such as ",".
        int documents = 0;
        while (parser.HandleNextDocument(builder)) {
            if (++documents > 8) throw builder.error(YAML::Mark(), "this is not one YAML document");
        }
    } catch (const YAML::Exception& fault) {
        throw builder.error(fault.mark, "not valid YAML: " + fault.msg,
                            hint_for(lines, fault.mark));
    }
    return builder.take();
}

std::string print_yaml(const Value& value, bool flow) {
    YAML::Emitter out;
    if (flow) out << YAML::Flow;
    emit(out, value);
    return out.c_str();
}

}  // namespace weft::config

#include "config/document.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "config/yaml.hpp"

namespace weft::config {
namespace {

using Kind = Value::Kind;
constexpr std::size_t npos = std::string_view::npos;

std::size_t line_start(std::string_view text, std::size_t at) {
    return at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
}

std::size_t next_line(std::string_view text, std::size_t at) {
    return std::min(text.find('\n', at), text.size() - 1) + 1;
}

std::size_t indent_at(std::string_view text, std::size_t at) {
    const std::size_t start = line_start(text, at);
    return std::min(text.find_first_not_of(' ', start), text.size()) - start;
}

std::size_t start_of(const Value& item) {
    return item.key.empty() ? item.at.offset : item.key_at.offset;
}

// The end of the last line of an item in block style. Comments after that belong to what follows.
std::size_t block_item_end(std::string_view text, const Value& item) {
    const std::size_t indent = indent_at(text, start_of(item));
    std::size_t end = next_line(text, start_of(item));
    for (std::size_t at = end; at < text.size(); at = next_line(text, at)) {
        const std::string_view line = trim(text.substr(at, next_line(text, at) - at));
        if (line.empty() || line.starts_with('#')) continue;
        // A key's list, or the bracket that closes its value, need not be indented.
        const bool continues = line.starts_with(']') || line.starts_with('}') ||
                               (!item.key.empty() && line.starts_with("- "));
        if (indent_at(text, at) < indent + (continues ? 0 : 1)) break;
        end = next_line(text, at);
    }
    return end;
}

// Where an item in brackets ends, and where the comma or closing bracket after it is.
std::pair<std::size_t, std::size_t> flow_item_end(std::string_view text, const Value& item) {
    int depth = 0;
    std::size_t end = start_of(item);
    std::size_t at = end;
    for (char last = ','; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '#' && trim(text.substr(at - 1, 1)).empty()) at = next_line(text, at) - 1;
        if (trim(text.substr(at, 1)).empty()) continue;
        if (depth == 0 && (c == ',' || c == ']' || c == '}')) break;
        if (c == '[' || c == '{') ++depth;
        if (c == ']' || c == '}') --depth;
        if ((c == '"' || c == '\'') && std::string_view("[{,:'").find(last) != npos) {
            for (++at; at < text.size() && text[at] != c; ++at) {
                if (c == '"' && text[at] == '\\') ++at;
            }
        }
        last = c;
        end = at + 1;
    }
    return {end, at};
}

std::string indented(const Value& value, std::size_t indent, std::string_view newline) {
    const std::string block = print_yaml(value, false);
    std::string lines;
    for (const auto line : split_lines(block))
        lines.append(indent, ' ').append(line).append(newline);
    return lines;
}

// Follows `path` as far as it exists, and says how far that is.
template <class Tree>
std::pair<Tree*, std::size_t> follow(Tree& root, const Document::Path& path) {
    Tree* reached = &root;
    std::size_t depth = 0;
    for (; depth < path.size(); ++depth) {
        const auto found = std::ranges::find_if(reached->items, [&](const Value& item) {
            const bool by_place = reached->is(Kind::list);
            return path[depth] ==
                   (by_place ? std::to_string(&item - reached->items.data()) : item.key);
        });
        if (found == reached->items.end()) break;
        reached = &*found;
    }
    return {reached, depth};
}

Value holding(Value item) {
    const Kind kind = item.key.empty() ? Kind::list : Kind::map;
    return {.kind = kind, .items = {std::move(item)}};
}

}  // namespace

Document::Document(std::string text, std::filesystem::path file)
    : file_(std::move(file)), text_(std::move(text)) {
    if (const std::string_view mark = "\xEF\xBB\xBF"; text_.starts_with(mark)) {
        byte_order_mark_ = mark;
        text_.erase(0, mark.size());
    }
    root_ = parse_yaml(text_, {file_});
    newline_ = text_.find("\r\n") != npos ? "\r\n" : "\n";
    if (!text_.empty() && !text_.ends_with('\n')) text_ += newline_;
}

Document::Path Document::from_top(const Path& path) const {
    Path whole = start_;
    whole.insert(whole.end(), path.begin(), path.end());
    return whole;
}

const Value* Document::find(const Path& path) const {
    const Path whole = from_top(path);
    const auto [reached, depth] = follow(root_, whole);
    return depth == whole.size() ? reached : nullptr;
}

void Document::insert(const Path& path, Value item, End end) {
    const Path whole = from_top(path);
    Value tree = root_;
    const auto [container, depth] = follow(tree, whole);
    Value addition = holding(std::move(item));
    for (std::size_t level = whole.size(); level > depth; --level) {
        addition = holding(std::move(addition).named(whole[level - 1]));
    }
    if (depth < whole.size()) end = End::back;  // for the keys that are made
    const auto& present = addition.is(Kind::map) ? container->entries() : container->elements();
    insert_text(*container, addition, end);
    container->kind = addition.kind;
    container->items.insert(end == End::front ? present.begin() : present.end(), addition.items[0]);
    expect(tree);
}

void Document::insert_text(const Value& container, const Value& addition, End end) {
    if (container.flow) {
        const std::string bracketed = print_yaml(addition, true);
        const std::string item = bracketed.substr(1, bracketed.size() - 2);
        if (container.items.empty()) {
            text_.insert(text_.find_first_of("[{", container.at.offset) + 1, item);
        } else if (end == End::front) {
            text_.insert(start_of(container.items.front()), item + ", ");
        } else {
            text_.insert(flow_item_end(text_, container.items.back()).first, ", " + item);
        }
    } else if (!container.items.empty()) {
        const std::size_t first = start_of(container.items.front());
        // Right under the key, since a comment above the first item is about that item.
        const std::size_t front = container.key.empty() ? line_start(text_, first)
                                                        : next_line(text_, start_of(container));
        text_.insert(end == End::front ? front : block_item_end(text_, container.items.back()),
                     indented(addition, indent_at(text_, first), newline_));
    } else if (!container.key.empty()) {
        const std::size_t key = start_of(container);
        text_.insert(next_line(text_, key),
                     indented(addition, indent_at(text_, key) + 2, newline_));
    } else {
        text_ += indented(addition, 0, newline_);
    }
}

void Document::erase(const Path& path, std::size_t index) {
    Value tree = root_;
    Value* container = follow(tree, from_top(path)).first;
    erase_text(*container, index);
    container->items.erase(container->items.begin() + static_cast<std::ptrdiff_t>(index));
    if (container->items.empty() && !container->flow) container->kind = Kind::null;
    expect(tree);
}

void Document::erase_text(const Value& container, std::size_t index) {
    const Value& item = container.items[index];
    std::size_t start = start_of(item);
    std::size_t end = 0;
    if (!container.flow) {
        start = line_start(text_, start);
        end = block_item_end(text_, item);
    } else if (const auto [own_end, after] = flow_item_end(text_, item); text_[after] == ',') {
        end = text_.find_first_not_of(' ', after + 1);
    } else {
        end = own_end;
        if (index > 0) start = flow_item_end(text_, container.items[index - 1]).second;
    }
    text_.erase(start, end - start);
}

void Document::set(const Path& path, Value value) {
    const Path parent(path.begin(), path.end() - 1);
    value.key = path.back();
    if (find(path) == nullptr) return insert(parent, std::move(value), End::back);
    Value tree = root_;
    Value& old = *follow(tree, from_top(path)).first;
    if (value.merge == Value::Merge::usual) value.merge = old.merge;
    replace_text(*find(parent), old, value);
    old = std::move(value);
    expect(tree);
}

void Document::replace_text(const Value& container, const Value& old, const Value& entry) {
    const std::size_t start = start_of(old);
    const std::string bracketed = print_yaml(holding(entry), true);
    const std::string in_line = bracketed.substr(1, bracketed.size() - 2);
    if (container.flow) {
        text_.replace(start, flow_item_end(text_, old).first - start, in_line);
        return;
    }
    const std::size_t end = block_item_end(text_, old);
    if (end == next_line(text_, start) && (entry.items.empty() || old.flow)) {
        // A comment at the end of the line stays. One inside quotes is none.
        const std::string_view line = std::string_view(text_).substr(start, end - start);
        const std::size_t value = old.quoted ? old.at.offset - start + old.scalar.size() : 0;
        const std::size_t length = trim(line.substr(0, line.find(" #", value))).size();
        text_.replace(start, length, in_line);
    } else {
        const std::size_t indent = start - line_start(text_, start);
        text_.replace(start, end - start, indented(holding(entry), indent, newline_), indent);
    }
}

bool Document::remove(const Path& path) {
    const Value* entry = find(path);
    if (entry == nullptr) return false;
    const Path parent(path.begin(), path.end() - 1);
    erase(parent, static_cast<std::size_t>(entry - find(parent)->items.data()));
    return true;
}

void Document::expect(const Value& tree) {
    try {
        root_ = parse_yaml(text_, {file_});
        if (root_ == tree) return;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): its line would be of the new text
    }
    throw Error(Origin{file_}, "weft cannot change this file without harming its layout",
                "make the change in an editor");
}

}  // namespace weft::config

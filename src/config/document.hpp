// A YAML file's text, changed in place so that all else in it stays as its author left it.
//
// Each change is made twice: to the text, and to the parsed tree. The text is then parsed again
// and must equal the tree. So a layout that is not understood, such as an entry that comes from an
// alias, gives an Error and never a damaged file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "config/value.hpp"

namespace weft::config {

class Document {
public:
    using Path = std::vector<std::string>;  // keys, from the top
    enum class End : bool { front, back };

    Document(std::string text, std::filesystem::path file);

    [[nodiscard]] std::string text() const { return byte_order_mark_ + text_; }
    [[nodiscard]] const Value& root() const { return root_; }
    [[nodiscard]] const Value* find(const Path& path) const;

    // From now on, paths start below these keys.
    void start_paths_at(Path keys) { start_ = std::move(keys); }

    // Adds `item` to the map at `path` if it has a key, else to the list. Makes what is missing.
    void insert(const Path& path, Value item, End end);
    void erase(const Path& path, std::size_t index);
    // Gives the last key of `path` this value, in its place if it is there already.
    void set(const Path& path, Value value);
    bool remove(const Path& path);  // false if there is no such key

private:
    [[nodiscard]] Path from_top(const Path& path) const;
    void replace_text(const Value& container, const Value& old, const Value& entry);
    void insert_text(const Value& container, const Value& addition, End end);
    void erase_text(const Value& container, std::size_t index);
    void expect(const Value& tree);

    std::filesystem::path file_;
    std::string byte_order_mark_;
    std::string text_;
    std::string newline_;
    Value root_;
    Path start_;
};

}  // namespace weft::config

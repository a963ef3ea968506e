#include "recipe/words.hpp"

#include <charconv>

#include "base/error.hpp"

namespace weft::recipe {
namespace {

[[noreturn]] void garbled() {
    throw Error("the worker's report is garbled", "does a text in the recipe hold a NUL byte?");
}

}  // namespace

std::string_view Words::text() {
    if (ended_) garbled();
    const auto word = rest_.substr(0, rest_.find('\0'));
    ended_ = word.size() == rest_.size();
    rest_.remove_prefix(word.size() + (ended_ ? 0 : 1));
    return word;
}

std::uint32_t Words::number() {
    const auto word = text();
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc{} || end != word.data() + word.size()) garbled();
    return value;
}

std::vector<std::string_view> Words::texts() {
    std::vector<std::string_view> items;
    for (auto left = number(); left > 0; --left) items.push_back(text());
    return items;
}

spec::DepTypes Words::dependency_types() {
    spec::DepTypes types = 0;
    for (auto left = number(); left > 0; --left) {
        const auto name = text();
        if (name == "build") types |= spec::dep::build;
        if (name == "link") types |= spec::dep::link;
        if (name == "run") types |= spec::dep::run;
        if (name == "test") types |= spec::dep::test;
    }
    return types;
}

}  // namespace weft::recipe

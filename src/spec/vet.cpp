#include "spec/vet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "spec/lexical.hpp"

namespace weft::spec {
namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view what) {
    constexpr std::size_t most_shown = 100;
    throw Error(fmt::format("'{}' is not a valid {}", text.substr(0, most_shown), what));
}

void vet_word(std::string_view text, std::string_view what, lexical::Class characters) {
    if (text.empty() || !lexical::is(text[0], lexical::word) ||
        !lexical::consists_of(text, characters)) {
        refuse(text, what);
    }
}

void vet_word_if_any(std::string_view text, std::string_view what, lexical::Class characters) {
    if (!text.empty()) vet_word(text, what, characters);
}

void vet_text(std::string_view text, std::string_view what) {
    if (std::ranges::any_of(text, lexical::is_control)) refuse(text, what);
}

void vet_external(const External& external) {
    vet_text(external.prefix, "prefix");
    for (const auto& name : external.modules) {
        if (name.starts_with('-')) refuse(name, "module");
        vet_text(name, "module");
    }
}

}  // namespace

void vet_name(std::string_view name) {
    if (!lexical::is_name(name)) refuse(name, "name");
}

void vet(const Node& node) {
    vet_name(node.name);
    vet_word(node.hash, "hash", lexical::word);
    vet_word_if_any(node.repo, "namespace", lexical::dotted);
    vet_word(node.version.str(), "version", lexical::bare_value);
    vet_text(node.package_hash, "package_hash");
    for (const auto* part : {&node.arch.platform, &node.arch.os, &node.arch.target})
        vet_word_if_any(*part, "part of an architecture", lexical::dotted | lexical::symbol);
    for (const auto& digest : node.patches) vet_word(digest, "patch", lexical::word);
    for (const auto& flag : node.flags) vet_text(flag.value, "flag");
    for (const auto& variant : node.variants) {
        vet_text(variant.name, "variant");  // recipes have names such as -DTESTS and REPROC++
        for (const auto& value : variant.values) vet_text(value, "value");
    }
    if (node.external) vet_external(*node.external);
}

}  // namespace weft::spec

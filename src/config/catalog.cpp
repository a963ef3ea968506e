#include "config/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/text.hpp"
#include "config/section.hpp"
#include "config/yaml.hpp"

namespace weft::config {

const std::vector<std::string_view>& section_names() {
    static const std::vector<std::string_view> names = split_words(
        "bootstrap cdash ci compilers concretizer config container definitions develop env_vars "
        "include mirrors modules packages repos toolchains upstreams view");
    return names;
}

void refuse_unknown_sections(const Value& sections) {
    for (const Value& entry : sections.entries()) {
        if (std::ranges::count(section_names(), entry.key) > 0) continue;
        const std::string guess = did_you_mean(entry.key, section_names());
        const std::string place = entry.source ? entry.where(entry.key_at) + ": " : "";
        throw Error(fmt::format("{}unknown section '{}'", place, entry.key),
                    guess.empty() ? "the sections are " + join(section_names(), ", ") : guess);
    }
}

Value part_of(const Scope& scope, const std::string& section) {
    if (scope.sections) {
        const auto& written = scope.sections->entries();
        const auto found = std::ranges::find(written, section, &Value::key);
        return found == written.end() ? Value() : *found;
    }
    const fs::path file = scope.folder / (section + ".yaml");
    const auto text = read_file_if_exists(file);
    return text ? section_of(parse_yaml(*text, {file, scope.name}), section) : Value();
}

}  // namespace weft::config

#include "runs/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/process.hpp"
#include "base/text.hpp"
#include "doctor/prefix.hpp"

namespace weft::runs {
namespace {

constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyz_";

// The one that built it, if that is still there: an external names none.
std::string compiler_of(const spec::Node& node, const char* language, const char* otherwise) {
    const spec::Node* compiler = node.find("c");
    if (compiler == nullptr || !compiler->external) return otherwise;
    const auto attributes =
        nlohmann::json::parse(compiler->external->extra_attributes, nullptr, false);
    const auto place = nlohmann::json::json_pointer("/compilers") / language;
    if (!attributes.contains(place) || !attributes[place].is_string()) return otherwise;
    return which(attributes[place].get<std::string>()).value_or(otherwise);
}

}  // namespace

Variables::Variables(const doctor::Subject& subject, const std::vector<doctor::Subject>& graph)
    : node_(*subject.node), graph_(graph) {
    set("prefix", {subject.prefix});
    set("cc", {compiler_of(node_, "c", "cc")});
    set("cxx", {compiler_of(node_, "cxx", "c++")});
    Words flags;
    for (const std::string folder : doctor::files_matching(subject.prefix, "$lib"))
        flags.insert(flags.end(), {"-L" + folder, "-Xlinker", "-rpath=" + folder});
    set("libraries", std::move(flags));
}

Words Variables::command(const config::Value& line) const {
    Words words;
    for (const std::string_view word : split_words(line.text())) {
        const bool is_variable = word.size() > 1 && word[0] == '$' &&
                                 word.find_first_not_of(name_letters, 1) == std::string_view::npos;
        if (is_variable) {
            const Words& several = value(std::string(word.substr(1)), line);
            words.insert(words.end(), several.begin(), several.end());
        } else {
            words.push_back(text(word, line));
        }
    }
    return words;
}

std::string Variables::text(std::string_view word, const config::Value& place) const {
    std::string filled;
    for (std::size_t at = 0; (at = word.find('$')) != std::string_view::npos;) {
        filled += word.substr(0, at);
        word.remove_prefix(at + 1);
        if (const auto braced = word.starts_with('{') ? split_once(word, '}') : std::nullopt) {
            filled += prefix_of(braced->first.substr(1));
            word = braced->second;
            continue;
        }
        const std::string name(word.substr(0, word.find_first_not_of(name_letters)));
        word.remove_prefix(name.size());
        if (name == "here" && place.source) {
            filled += place.source->file.parent_path();
        } else {
            filled += name.empty() ? "$" : join(value(name, place), " ");
        }
    }
    return filled.append(word);
}

const Words& Variables::value(const std::string& name, const config::Value& place) const {
    if (const auto found = values_.find(name); found != values_.end()) return found->second;
    if (const auto why = withheld_.find(name); why != withheld_.end()) throw Unfit{why->second};
    throw place.error(fmt::format("there is no variable '${}'", name));
}

std::string Variables::prefix_of(std::string_view package) const {
    const spec::Node* wanted = node_.find(package);
    const auto found = std::ranges::find_if(graph_, [&](const doctor::Subject& each) {
        return wanted != nullptr && each.node->hash == wanted->hash;
    });
    if (found == graph_.end()) throw Unfit{fmt::format("its graph has no {}", package)};
    return found->prefix;
}

}  // namespace weft::runs

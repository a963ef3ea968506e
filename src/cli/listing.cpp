#include "cli/listing.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <tuple>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/json_output.hpp"
#include "spec/format.hpp"

namespace weft::cli {

void print_names(const std::vector<std::string>& names, std::size_t indent) {
    if (const auto terminal = Terminal::of(1); terminal.is_tty) {
        fmt::print("{}", columns(names, terminal.width, indent));
        return;
    }
    for (const auto& name : names) fmt::print("{:{}}{}\n", "", indent, name);
}

ListOutput::ListOutput(Arguments& args) {
    args.flag("--json", json_, "print the list as JSON");
}

void ListOutput::names(const std::vector<std::string>& names, std::size_t indent) const {
    json_ ? print_json(names) : print_names(names, indent);
}

void ListOutput::installs(std::vector<spec::NodePtr> nodes, std::string_view if_none) const {
    std::ranges::sort(nodes, [](const spec::NodePtr& a, const spec::NodePtr& b) {
        return std::tie(a->name, a->version, a->hash) < std::tie(b->name, b->version, b->hash);
    });
    if (json_) return print_nodes_as_json(nodes);
    for (const auto& node : nodes) {
        fmt::print("{}\n", spec::format(*node, "{hash:7} {name}{@version}"));
    }
    if (nodes.empty()) fmt::print("{}\n", if_none);
}

bool matches_any(const std::vector<std::string>& patterns, std::string_view text) {
    const std::string subject(text);
    return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
               const auto whole =
                   pattern.find_first_of("*?") == std::string::npos ? "*" + pattern + "*" : pattern;
               return ::fnmatch(whole.c_str(), subject.c_str(), FNM_CASEFOLD) == 0;
           });
}

spec::Spec one_spec(const std::vector<std::string>& words, const Arguments& args) {
    auto specs = spec::Spec::parse_arguments(words);
    if (specs.size() != 1) throw args.misuse("give one spec");
    return std::move(specs.front());
}

std::string_view name_in(const recipe::Recipe& recipe, recipe::SpecId id) {
    auto text = recipe.specs.text(id);
    text = text.substr(0, text.find_first_of("@+~%^/ "));
    return text.substr(text.rfind('.') + 1);  // without a namespace
}

const recipe::VersionDef* preferred_version(const recipe::Recipe& recipe) {
    // Of equals this gives the first, which is the newest.
    const auto best = std::ranges::max_element(recipe.versions, {}, [](const auto& each) {
        const auto version = spec::Version::parse(each.version);
        return std::tuple(each.preferred, !each.deprecated, !version.is_develop(),
                          !version.is_prerelease());
    });
    return best == recipe.versions.end() ? nullptr : &*best;
}

std::vector<std::string_view> type_names(spec::DepTypes types) {
    std::vector<std::string_view> names;
    if ((types & spec::dep::build) != 0) names.emplace_back("build");
    if ((types & spec::dep::link) != 0) names.emplace_back("link");
    if ((types & spec::dep::run) != 0) names.emplace_back("run");
    if ((types & spec::dep::test) != 0) names.emplace_back("test");
    return names;
}

const recipe::Recipe* find_or_warn(const recipe::Index& index, std::string_view name,
                                   std::string_view repo) {
    try {
        return index.find(name, repo);
    } catch (const Error& error) {
        warn(error.what());
        return nullptr;
    }
}

spec::DepTypes parse_types(const std::string& list, const Arguments& args) {
    spec::DepTypes types = 0;
    for (const auto word : split(list, ',')) {
        spec::DepTypes named = word == "all" ? spec::dep::all : 0;
        for (const auto type :
             {spec::dep::build, spec::dep::link, spec::dep::run, spec::dep::test}) {
            if (type_names(type).front() == word) named = type;
        }
        if (named == 0) throw args.misuse(fmt::format("'{}' is no dependency type", word));
        types |= named;
    }
    return types;
}

}  // namespace weft::cli

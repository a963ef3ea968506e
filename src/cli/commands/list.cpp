#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/output/listing.hpp"
#include "cli/output/recipe_json.hpp"
#include "cli/recipe_queries.hpp"
#include "cli/words.hpp"

namespace weft::cli {
namespace {

struct Query {
    std::vector<std::string> patterns;
    std::vector<std::string> repos;
    std::vector<std::string> tags;
    bool descriptions = false;
    bool virtuals = false;
};

// Each name, with the repository to read it from; that is empty for the first that has it.
using Matches = std::map<std::string_view, std::string_view>;

Matches select(const Query& query, const recipe::Index& index) {
    Matches found;
    for (const auto& repo : query.repos) {
        index.require_repository(repo);
        for (const auto name : index.names(repo)) found.emplace(name, repo);
    }
    if (query.repos.empty()) {
        for (const auto name : index.names()) found.emplace_hint(found.end(), name, "");
    }
    // A virtual may have a recipe, which only holds its tests.
    for (const auto name : index.virtuals()) {
        if (query.virtuals) {
            found.emplace(name, "");
        } else {
            found.erase(name);
        }
    }
    std::erase_if(found, [&](const auto& entry) {
        const bool by_name = matches_any(query.patterns, entry.first);
        if (query.tags.empty() && (by_name || !query.descriptions)) return !by_name;
        if (!by_name && !query.descriptions) return true;
        const auto* recipe = find_or_warn(index, entry.first, entry.second);
        if (recipe == nullptr) return true;
        const auto has = [&](const std::string& tag) {
            return std::ranges::count(recipe->tags, to_lower(tag)) > 0;
        };
        return !(by_name || matches_any(query.patterns, recipe->about.description)) ||
               !(query.tags.empty() || std::ranges::any_of(query.tags, has));
    });
    return found;
}

int run_list(Arguments& args, Context& context) {
    Query query;
    std::string format = "name_only";
    bool count = false;
    args.example("weft list mpi");
    args.example("weft list -d 'message passing'");
    args.option("-r,--repo,-N,--namespace", "NAMESPACE", query.repos, "only this repository's");
    args.option("-t,--tag", "TAG", query.tags, "only those with this tag");
    args.flag("-d,--search-description", query.descriptions, "search descriptions too");
    args.flag("-v,--virtuals", query.virtuals, "list virtual packages too");
    args.choice("--format", {"name_only", "version_json"}, format, "what to print");
    args.flag("--count", count, "print only how many there are");
    ListOutput output(args);
    args.positional("PATTERN", query.patterns, "part of a name, or a whole one with * and ?");
    args.parse();

    const auto& index = context.index();
    const auto found = select(query, index);
    std::vector<std::string> lines;
    if (count) {
        fmt::print("{}\n", found.size());
    } else if (format == "version_json") {
        for (const auto& [name, repo] : found) {
            const auto* recipe = find_or_warn(index, name, repo);
            if (recipe != nullptr) lines.push_back("\n  " + summary_json(*recipe));
        }
        fmt::print("[{}\n]\n", join(lines, ","));
    } else {
        for (const auto& entry : found) lines.emplace_back(entry.first);
        output.names(lines);
        if (Terminal::of(1).is_tty && !output.is_json()) info(plural(found.size(), "package"));
    }
    return 0;
}

}  // namespace

extern const Command list_command{"list", "list and search the packages that have recipes",
                                  run_list};

}  // namespace weft::cli

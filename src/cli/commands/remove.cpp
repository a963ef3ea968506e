#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/environments/edit.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/environments/manifest_lists.hpp"

namespace weft::cli {
namespace {

constexpr const char* removal_hint =
    "name its definition with -l; a matrix or a group is changed in an editor";

std::vector<env::Wanted> wanted_matching(const spec::Spec& query, Context& context) {
    std::vector<env::Wanted> matches;
    for (const env::Group& group : groups_in(context)) {
        std::ranges::copy_if(group.specs, std::back_inserter(matches),
                             [&](const env::Wanted& each) { return each.spec.satisfies(query); });
    }
    return matches;
}

Error not_in_list(const spec::Spec& query, const std::string& list, Context& context) {
    const auto elsewhere = wanted_matching(query, context);
    if (elsewhere.empty()) return Error(fmt::format("nothing in {} matches {}", list, query.str()));
    const env::Wanted& first = elsewhere.front();
    return {first.origin, fmt::format("{} is written here, not in {}", first.spec.str(), list),
            removal_hint};
}

void warn_if_still_wanted(const spec::Spec& query, Context& context) {
    std::vector<std::string> left;
    for (const env::Wanted& each : wanted_matching(query, context)) left.push_back(each.spec.str());
    if (left.empty()) return;
    warn(fmt::format("the environment still has {}: {}", join(left, ", "), removal_hint));
}

int run_remove(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::string list = "specs";
    bool all = false;
    bool force = false;
    args.example("weft -e mpi remove openmpi");
    args.flag("-a,--all", all, "empty the list");
    args.flag("-f,--force", force, "take them out of the lock now, not at the next solve");
    args.option("-l,--list-name", "NAME", list, "remove from this definition, not from the specs");
    args.positional("SPEC", words, "remove what matches");
    args.parse();
    if (words.empty() != all) throw args.misuse("name a package, or else give --all");

    EnvironmentEdit edit(context);
    std::vector<spec::Spec> queries;
    for (const spec::Spec& query : spec::Spec::parse_arguments(words)) {
        const auto& roots = edit.lock().roots;
        const auto by_hash = std::ranges::find_if(roots, [&](const env::Root& root) {
            return !query.hash.empty() && root.node->satisfies(query);
        });
        queries.push_back(by_hash == roots.end() ? query : by_hash->wanted);
    }
    std::vector<std::string> removed;
    edit.change_manifest([&](config::Document& manifest) {
        if (all) removed = remove_from_list(manifest, list, nullptr);
        for (const spec::Spec& query : queries) {
            const auto matches = remove_from_list(manifest, list, [&](const spec::Spec& item) {
                return as_locked(context, item) == query ||
                       (query.hash.empty() && item.satisfies(query));
            });
            if (matches.empty()) throw not_in_list(query, list, context);
            removed.insert(removed.end(), matches.begin(), matches.end());
        }
        return !removed.empty();
    });
    for (const std::string& item : removed) info(fmt::format("removed {} from {}", item, list));
    for (const spec::Spec& query : queries) {
        if (list == "specs" && !query.name.empty()) warn_if_still_wanted(query, context);
    }
    if (force && edit.unlock_unwanted() > 0) edit.finish();
    return 0;
}

}  // namespace

extern const Command remove_command{"remove", "remove specs from an environment", run_remove, "rm"};

}  // namespace weft::cli

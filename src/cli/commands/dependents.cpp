#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/output/listing.hpp"
#include "cli/words.hpp"
#include "recipe/index.hpp"
#include "store/store.hpp"

namespace weft::cli {
namespace {

// Whatever needs a virtual counts as needing each of its providers.
std::set<std::string_view> possible_dependents(std::string_view root, bool transitive,
                                               const recipe::Index& index) {
    std::unordered_map<std::string_view, std::vector<std::string_view>> users;
    std::unordered_multimap<std::string_view, std::string_view> provided;
    for (const auto name : index.names()) {
        for (const auto needed : index.dependency_names(name)) users[needed].push_back(name);
    }
    for (const auto name : index.virtuals()) {
        for (const auto provider : index.providers(name)) provided.emplace(provider, name);
    }

    std::set<std::string_view> found;
    std::vector waiting{root};
    const auto add_users_of = [&](std::string_view name) {
        for (const auto user : users[name]) {
            if (found.insert(user).second && transitive) waiting.push_back(user);
        }
    };
    while (!waiting.empty()) {
        const auto name = waiting.back();
        waiting.pop_back();
        add_users_of(name);
        for (auto [at, end] = provided.equal_range(name); at != end; ++at) add_users_of(at->second);
    }
    found.erase(root);
    return found;
}

std::vector<spec::NodePtr> installed_above(const spec::NodePtr& root, bool transitive,
                                           const store::Store& store) {
    std::vector<spec::NodePtr> nodes;
    for (const auto& install : store.dependents({root}, spec::dep::all)) {
        const auto leads_to_root = [&](const auto& edge) { return edge.node->hash == root->hash; };
        if (transitive || std::ranges::any_of(install.node->dependencies, leads_to_root)) {
            nodes.push_back(install.node);
        }
    }
    return nodes;
}

int run_dependents(Arguments& args, Context& context) {
    bool installed = false;
    bool transitive = false;
    std::vector<std::string> words;
    args.example("weft dependents ucx");
    args.flag("-i,--installed", installed, "the installs that use an install, not the recipes");
    args.flag("-t,--transitive", transitive, "and theirs, all the way up");
    ListOutput output(args);
    args.positional("SPEC", words, "a package, or with -i an install", Presence::required);
    args.parse();
    const auto root = one_spec(words, args);

    if (installed) {
        const auto& store = context.store();
        output.installs(installed_above(nearest_install(context, root).node, transitive, store),
                        "No dependents");
        return 0;
    }
    const auto& index = context.index();
    const auto found = possible_dependents(root.name, transitive, index);
    if (found.empty() && index.providers(root.name).empty() && index.find(root.name) == nullptr) {
        throw index.unknown(root.name);
    }
    output.names({found.begin(), found.end()});
    if (found.empty() && !output.is_json()) fmt::print("No dependents\n");
    return 0;
}

}  // namespace

extern const Command dependents_command{"dependents", "list what can depend on a package",
                                        run_dependents};

}  // namespace weft::cli

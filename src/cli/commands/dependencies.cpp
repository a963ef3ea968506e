#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/output/listing.hpp"
#include "cli/recipe_queries.hpp"
#include "cli/words.hpp"
#include "store/store.hpp"

namespace weft::cli {
namespace {

struct Reach {
    spec::DepTypes types = spec::dep::all;
    bool transitive = false;
    bool keep_virtuals = false;
};

// Under any condition.
std::set<std::string_view> possible_dependencies(const spec::Spec& root, const Reach& reach,
                                                 const recipe::Index& index) {
    std::vector<const recipe::Recipe*> waiting;
    for (const auto name : index.providers(root.name)) waiting.push_back(&index.get(name));
    if (waiting.empty()) waiting.push_back(&index.get(root.name, root.repo));

    std::set<std::string_view> found;
    const auto add = [&](std::string_view name) {
        if (!found.insert(name).second || !reach.transitive) return;
        if (const auto* recipe = find_or_warn(index, name)) waiting.push_back(recipe);
    };
    while (!waiting.empty()) {
        const auto& recipe = *waiting.back();
        waiting.pop_back();
        for (const auto& dependency : recipe.dependencies) {
            if ((dependency.types & reach.types) == 0) continue;
            const auto name = name_in(recipe, dependency.spec);
            const auto providers = index.providers(name);
            if (providers.empty() || reach.keep_virtuals) {
                add(name);
            } else {
                std::ranges::for_each(providers, add);
            }
        }
    }
    found.erase(root.name);
    return found;
}

std::vector<spec::NodePtr> installed_below(const spec::NodePtr& root, const Reach& reach) {
    std::vector<spec::NodePtr> nodes;
    if (reach.transitive) nodes = spec::postorder({root}, reach.types);
    for (const auto& edge : root->dependencies) {
        if (!reach.transitive && (edge.types & reach.types) != 0) nodes.push_back(edge.node);
    }
    std::erase(nodes, root);
    return nodes;
}

int run_dependencies(Arguments& args, Context& context) {
    Reach reach;
    bool installed = false;
    std::string types = "all";
    std::vector<std::string> words;
    args.example("weft dependencies -t --deptype link,run openmpi");
    args.flag("-i,--installed", installed, "those of an install, not all that its recipe allows");
    args.flag("-t,--transitive", reach.transitive, "and theirs, all the way down");
    args.option("--deptype", "TYPES", types, "only these of build,link,run,test");
    args.flag("-V,--no-expand-virtuals", reach.keep_virtuals, "name virtuals, not their providers");
    ListOutput output(args);
    args.positional("SPEC", words, "a package, or with -i an install", Presence::required);
    args.parse();
    reach.types = parse_types(types, args);
    const auto root = one_spec(words, args);

    if (installed) {
        output.installs(installed_below(nearest_install(context, root).node, reach),
                        "No dependencies");
        return 0;
    }
    const auto found = possible_dependencies(root, reach, context.index());
    output.names({found.begin(), found.end()});
    if (found.empty() && !output.is_json()) fmt::print("No dependencies\n");
    return 0;
}

}  // namespace

extern const Command dependencies_command{"dependencies", "list what a package can depend on",
                                          run_dependencies};

}  // namespace weft::cli

#include "modules/module.hpp"

#include <fmt/core.h>

#include <cctype>

#include "base/text.hpp"
#include "env/load.hpp"

namespace weft::modules {
namespace {

constexpr spec::DepTypes at_run_time = spec::dep::link | spec::dep::run;

std::vector<spec::NodePtr> within(Reach reach, const spec::NodePtr& node) {
    std::vector<spec::NodePtr> nodes;
    if (reach == Reach::all) {
        nodes = spec::postorder({node}, at_run_time);
        nodes.pop_back();
    } else if (reach != Reach::none) {
        const spec::DepTypes types = reach == Reach::run ? spec::dep::run : at_run_time;
        for (const spec::Dependency& edge : node->dependencies) {
            if ((edge.types & types) != 0) nodes.push_back(edge.node);
        }
    }
    return nodes;
}

std::vector<std::string> names_within(Reach reach, const spec::NodePtr& node, Naming& naming) {
    std::vector<std::string> names;
    for (const spec::NodePtr& dependency : within(reach, node)) {
        if (const Place& place = naming.place(dependency); !place.excluded)
            names.push_back(place.name);
    }
    return names;
}

// Only what the fields give is put in capitals: `{name}_DIR` is NETCDF_C_DIR.
std::string variable_for(const Pattern& pattern, const spec::Node& node, const Naming& naming) {
    std::string name;
    for (std::string_view rest = pattern.text; !rest.empty();) {
        if (!rest.starts_with('{')) {
            name += rest.front();
            rest.remove_prefix(1);
            continue;
        }
        const auto field = rest.substr(0, std::min(rest.find('}'), rest.size() - 1) + 1);
        for (const unsigned char c : naming.fill({std::string(field), pattern.origin}, node))
            name += static_cast<char>(std::toupper(c));
        rest.remove_prefix(field.size());
    }
    return name;
}

// Module systems hand a name to the shell as it is.
std::string checked_variable(std::string name, const Origin& origin) {
    std::ranges::replace(name, '-', '_');
    const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (name.empty() || !std::ranges::all_of(name, is_word))
        throw Error(origin, fmt::format("'{}' cannot be the name of a variable", name));
    return name;
}

void move_into_view(std::vector<env::Change>& changes, const spec::NodePtr& node,
                    const store::Store& store, const RunTime& run_time) {
    if (!run_time.in_view || run_time.in_view(*node).empty()) return;
    for (const spec::NodePtr& each : spec::postorder({node}, at_run_time)) {
        const std::string seen = run_time.in_view(*each);
        if (each->external || seen.empty()) continue;
        const std::string prefix = store.prefix(*each);
        for (env::Change& change : changes) change.value = replace_all(change.value, prefix, seen);
    }
}

std::vector<env::Change> changes_of(const spec::NodePtr& node, const Rule& rule,
                                    const Naming& naming, const RunTime& run_time) {
    std::vector<env::Change> changes;
    env::inspect(naming.store().prefix(*node), naming.settings().inspections, changes);
    std::ranges::move(run_time.changes(node), std::back_inserter(changes));
    for (env::Change& change : changes)
        change.name = checked_variable(std::move(change.name), {node->name});
    move_into_view(changes, node, naming.store(), run_time);

    for (const Edit& edit : rule.edits) {
        changes.push_back(
            {edit.kind, checked_variable(variable_for(edit.name, *node, naming), edit.name.origin),
             naming.fill(edit.value, *node)});
    }
    std::erase_if(changes, [&](const env::Change& change) {
        // No shell has a variable such as 3DTK_ROOT, which `{name}_ROOT` gives for some packages.
        return std::ranges::count(rule.dropped_variables, change.name) > 0 ||
               std::isdigit(static_cast<unsigned char>(change.name.front())) != 0;
    });
    // Both module systems pass a newline on unquoted, and the shell would run the next line.
    for (env::Change& change : changes) std::ranges::replace(change.value, '\n', ' ');
    return changes;
}

}  // namespace

Module describe(const store::Install& install, Naming& naming, const RunTime& run_time) {
    const spec::NodePtr& node = install.node;
    const Place& place = naming.place(install);
    const Rule& rule = place.rule;
    Module module{
        .node = node,
        .place = &place,
        .loads = names_within(rule.autoload.value_or(Reach::direct), node, naming),
        .prerequisites = names_within(rule.prerequisites.value_or(Reach::none), node, naming),
        .changes = changes_of(node, rule, naming, run_time),
    };
    if (const recipe::Recipe* recipe = naming.matcher().recipe_of(*node))
        module.description = join(split_words(recipe->about.description), " ");
    module.loads.insert(module.loads.end(), rule.loads.begin(), rule.loads.end());
    for (const Pattern& conflict : rule.conflicts)
        module.conflicts.push_back(naming.fill(conflict, *node));
    return module;
}

}  // namespace weft::modules

#include "solve/flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace weft::solve {
namespace {

struct Given {
    spec::Flag flag;
    Author author;
    const spec::Node* source;  // the node that it was asked of
};

// Flags are only meaningful to the compilers that they were written for.
bool has_compilers_of(const spec::Node& node, const spec::Node& source) {
    return std::ranges::all_of(source.dependencies, [&](const spec::Dependency& theirs) {
        return std::ranges::all_of(theirs.virtuals, [&](const std::string& name) {
            return !is_language(name) ||
                   std::ranges::any_of(node.dependencies, [&](const spec::Dependency& own) {
                       return own.node == theirs.node && std::ranges::count(own.virtuals, name) > 0;
                   });
        });
    });
}

// Drafts have no hashes yet, by which spec::postorder would tell them apart.
std::vector<const spec::Node*> linked_or_run_by(const spec::Node& source) {
    std::vector<const spec::Node*> nodes{&source};
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (const spec::Dependency& edge : nodes[i]->dependencies) {
            if ((edge.types & (spec::dep::link | spec::dep::run)) == 0) continue;
            if (std::ranges::count(nodes, edge.node.get()) == 0) nodes.push_back(edge.node.get());
        }
    }
    nodes.erase(nodes.begin());
    return nodes;
}

void propagate(const Given& given, const std::map<const spec::Node*, std::vector<Given>*>& lists) {
    const spec::Node* source = given.source;
    for (const spec::Node* below : linked_or_run_by(*source)) {
        const auto list = lists.find(below);
        if (list == lists.end() || !has_compilers_of(*below, *source)) continue;
        bool has_own = false;
        for (const Given& other : *list->second) {
            if (other.flag.kind != given.flag.kind) continue;
            has_own =
                has_own || (other.source == below && other.author.kind == Author::Kind::request);
        }
        if (has_own) continue;
        for (const Given& other : *list->second) {
            if (other.flag.kind != given.flag.kind || other.source == below ||
                other.source == given.source)
                continue;
            throw Error(fmt::format("{} and {} cannot both propagate {} to {}", other.source->name,
                                    source->name, given.flag.kind, below->name));
        }
        list->second->push_back(given);
    }
}

}  // namespace

void assign_flags(std::span<FlagTarget> targets, const Externals& externals) {
    std::vector<std::vector<Given>> given(targets.size());
    std::map<const spec::Node*, std::vector<Given>*> receivers;
    std::map<std::string_view, long> height;
    std::vector<Given> propagated;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const FlagTarget& target = targets[i];
        height[target.node->name] = static_cast<long>(i);
        if (!target.is_runtime) receivers[target.node] = &given[i];
        for (const auto& [author, spec] : target.asked) {
            for (const spec::Flag& flag : spec->flags) {
                given[i].push_back({flag, author, target.node});
                if (flag.propagate) propagated.push_back(given[i].back());
            }
        }
    }
    for (const Given& each : propagated) propagate(each, receivers);

    for (std::size_t i = 0; i < targets.size(); ++i) {
        std::vector<spec::Flag>& flags = targets[i].node->flags;
        const auto append = [&](const spec::Flag& flag) {
            std::erase_if(flags, [&](const spec::Flag& f) {
                return f.kind == flag.kind && f.value == flag.value;
            });
            flags.push_back({flag.kind, flag.value, flag.group});
        };
        for (const spec::Dependency& edge : targets[i].node->dependencies) {
            if ((edge.types & spec::dep::build) == 0) continue;
            if (const config::External* compiler = externals.entry_for(*edge.node)) {
                std::ranges::for_each(compiler->compiler_flags, append);
            }
        }
        std::ranges::stable_sort(given[i], {}, [&](const Given& each) {
            const long depth =
                each.author.package == nullptr ? 0 : -height[each.author.package->name];
            return std::make_tuple(each.author.kind, depth, std::string_view(each.flag.group));
        });
        for (const Given& each : given[i]) append(each.flag);
        std::ranges::stable_sort(flags, {}, &spec::Flag::kind);
    }
}

}  // namespace weft::solve

#include "solve/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "solve/request.hpp"

namespace weft::solve {
namespace {

using spec::Dependency;
using spec::Node;
using spec::Spec;

// A graph does not record a virtual's version, so some conditions can be read either way.
enum class Truth : std::uint8_t { no, perhaps, yes };

bool contains(const auto& range, const auto& value) {
    return std::ranges::find(range, value) != range.end();
}

// A node is its hash: an external comes once from the settings, and again below an install.
struct ByHash {
    bool operator()(const Node* a, const Node* b) const { return a->hash < b->hash; }
};
using Nodes = std::set<const Node*, ByHash>;

class Checker {
public:
    Checker(Site& site, const std::vector<spec::NodePtr>& roots) : site_(site), roots_(roots) {
        for (const spec::NodePtr& root : roots) {
            gather(root);
            root_set_.insert(root.get());
        }
    }

    std::vector<std::string> run() {
        for (std::size_t i = 0; i < roots_.size(); ++i) check_request(*roots_[i], site_.roots()[i]);
        check_unification();
        for (const Node* node : built_) {
            const Package& package = site_.load(site_.package(node->name));
            check_version(*node, package);
            check_variants(*node, *package.recipe);
            check_dependencies(*node, package);
            check_conflicts(*node, *package.recipe);
        }
        for (const Node* node : nodes_) check_rules(*node);
        return std::move(faults_);
    }

private:
    void gather(const spec::NodePtr& node) {
        if (!nodes_.insert(node.get()).second) return;
        by_name_[node->name].push_back(node.get());
        const bool is_built = std::ranges::count(site_.candidates(site_.package(node->name)),
                                                 node->hash, &Node::hash) == 0;
        if (is_built) built_.insert(node.get());
        for (const Dependency& edge : node->dependencies) {
            if (!is_built && site_.is_trimmed(edge)) continue;
            for (const std::string& name : edge.virtuals) providers_[name].insert(edge.node.get());
            gather(edge.node);
        }
    }

    void fault(const Node& node, std::string_view what) {
        faults_.push_back(fmt::format("{}@{} {}", node.name, node.version.str(), what));
    }

    // Patches follow from the answer, so nothing in it can depend on them.
    static bool has_attributes(const Node& node, const Spec& wanted) {
        if (wanted.variant("patches") == nullptr) return node.has_attributes(wanted);
        Spec rest = wanted;
        std::erase_if(rest.variants, [](const spec::Variant& v) { return v.name == "patches"; });
        return node.has_attributes(rest);
    }

    Truth holds(const Node& node, const Spec& when) {
        if ((!when.name.empty() && when.name != node.name) || !has_attributes(node, when))
            return Truth::no;
        Truth result = when.variant("patches") != nullptr ? Truth::perhaps : Truth::yes;
        for (const spec::Edge& edge : when.edges) result = std::min(result, sees(node, edge));
        return result;
    }

    Truth sees(const Node& node, const spec::Edge& edge) {
        const bool is_virtual = site_.package(edge.spec.name).is_virtual;
        const auto provides = [&](const Node& other, const std::string& name) {
            return providers_[name].contains(&other);
        };
        const auto matches = [&](const Node& other) {
            if (is_virtual) return provides(other, edge.spec.name);
            return other.name == edge.spec.name && has_attributes(other, edge.spec) &&
                   std::ranges::all_of(edge.virtuals,
                                       [&](const auto& name) { return provides(other, name); });
        };
        const bool is_plain = !edge.when && edge.spec.edges.empty() && edge.spec.flags.empty() &&
                              (!is_virtual || edge.spec.versions.is_any());
        for (const Dependency& dependency : node.dependencies) {
            const auto serves = [&](const std::string& name) {
                return contains(dependency.virtuals, name);
            };
            if (!matches(*dependency.node)) continue;
            if (edge.direct && ((edge.types & ~dependency.types) != 0 ||
                                !std::ranges::all_of(edge.virtuals, serves))) {
                continue;
            }
            return is_plain ? Truth::yes : Truth::perhaps;
        }
        // A node also sees itself, and a root what the user named after `^`.
        const auto is_in_graph = [&] {
            if (is_virtual) return !providers_[edge.spec.name].empty();
            return std::ranges::any_of(by_name_[edge.spec.name],
                                       [&](const Node* other) { return matches(*other); });
        };
        const bool is_seen =
            edge.when || matches(node) || (root_set_.contains(&node) && is_in_graph());
        return is_seen ? Truth::perhaps : Truth::no;
    }

    bool is_provider(const Node& node, const Spec& wanted) {
        const recipe::Recipe& recipe = *site_.load(site_.package(node.name)).recipe;
        return std::ranges::any_of(recipe.provides, [&](const recipe::ProvidesDef& directive) {
            return std::ranges::any_of(directive.virtuals, [&](recipe::SpecId id) {
                const Spec& provided = recipe.specs[id];
                return provided.name == wanted.name &&
                       provided.versions.intersects(wanted.versions) &&
                       holds(node, recipe.specs[directive.when]) != Truth::no;
            });
        });
    }

    // As the user or a requirement means it: `^` may be anywhere below, and `%` is direct.
    bool meets(const Node& node, const Spec& wanted) {
        if (!wanted.name.empty() && site_.package(wanted.name).is_virtual)
            return is_provider(node, wanted);
        if ((!wanted.name.empty() && wanted.name != node.name) || !has_attributes(node, wanted))
            return false;
        return std::ranges::all_of(wanted.edges, [&](const spec::Edge& edge) {
            if (edge.when) return true;
            if (!edge.direct)
                return std::ranges::any_of(nodes_,
                                           [&](const Node* n) { return meets(*n, edge.spec); });
            return std::ranges::any_of(node.dependencies, [&](const Dependency& dependency) {
                return meets(*dependency.node, edge.spec) &&
                       std::ranges::includes(dependency.virtuals,
                                             std::set(edge.virtuals.begin(), edge.virtuals.end()));
            });
        });
    }

    void check_request(const Node& root, const Spec& asked) {
        if (!meets(root, asked)) fault(root, "does not satisfy " + asked.str());
    }

    void check_unification() {
        std::map<std::string_view, const Node*> by_name;
        const auto visit = [&](const auto& self, const Node& node) -> void {
            const auto [known, is_new] = by_name.emplace(node.name, &node);
            if (known->second->hash != node.hash) fault(node, "is linked or run twice");
            if (!is_new) return;
            for (const Dependency& edge : node.dependencies) {
                if (edge.types == spec::dep::build ||
                    (!built_.contains(&node) && site_.is_trimmed(edge)))
                    continue;
                if (nodes_.contains(edge.node.get()) && !site_.package(node.name).is_compiler)
                    self(self, *edge.node);
            }
        };
        for (const spec::NodePtr& root : roots_) visit(visit, *root);
    }

    void check_version(const Node& node, const Package& package) {
        if (package.not_buildable) fault(node, "may not be built");
        const auto option =
            std::ranges::find(package.versions, node.version, &VersionOption::version);
        if (option == package.versions.end() || !option->buildable)
            fault(node, "is no version to build");
    }

    void check_variants(const Node& node, const recipe::Recipe& recipe) {
        std::map<std::string_view, const recipe::VariantDef*> in_force;
        std::set<std::string_view> unsure;
        for (const recipe::VariantDef& definition : recipe.variants) {
            const Truth applies = holds(node, recipe.specs[definition.when]);
            if (applies == Truth::yes) in_force[definition.name] = &definition;
            if (applies == Truth::perhaps) unsure.insert(definition.name);
        }
        for (const spec::Variant& variant : node.variants) {
            if (in_force.contains(variant.name) || unsure.contains(variant.name) ||
                is_automatic_variant(variant.name))
                continue;
            fault(node, "should not have " + variant.str());
        }
        for (const auto& [name, definition] : in_force) {
            if (!unsure.contains(name)) check_variant(node, recipe, *definition);
        }
    }

    void check_variant(const Node& node, const recipe::Recipe& recipe,
                       const recipe::VariantDef& definition) {
        const spec::Variant* variant = node.variant(definition.name);
        if (variant == nullptr || variant->values.empty()) {
            return fault(node, fmt::format("lacks the variant {}", definition.name));
        }
        const std::vector<std::string>& values = variant->values;
        bool is_valid = values.size() == 1 || (definition.kind == spec::Variant::Kind::multi &&
                                               !contains(values, "none"));
        for (const std::string& value : values) {
            const auto listed =
                std::ranges::find(definition.values, value, &recipe::VariantDef::Value::text);
            is_valid = is_valid && (listed == definition.values.end()
                                        ? definition.open || contains(definition.defaults, value)
                                        : holds(node, recipe.specs[listed->when]) != Truth::no);
        }
        const auto sets = std::ranges::count_if(definition.disjoint_sets, [&](const auto& set) {
            return std::ranges::find_first_of(values, set) != values.end();
        });
        if (!is_valid || sets > 1) fault(node, "cannot have " + variant->str());
    }

    void check_dependencies(const Node& node, const Package& package) {
        std::map<const Dependency*, spec::DepTypes> explained;
        const auto check_one = [&](const Spec& when, const auto& wanted_spec,
                                   spec::DepTypes types) {
            const Truth applies = types == 0 ? Truth::no : holds(node, when);
            if (applies == Truth::no) return;
            const Spec& wanted = wanted_spec();
            const bool is_virtual = site_.package(wanted.name).is_virtual;
            const auto edge = std::ranges::find_if(node.dependencies, [&](const Dependency& d) {
                return is_virtual ? contains(d.virtuals, wanted.name) : d.node->name == wanted.name;
            });
            const bool is_met = edge != node.dependencies.end() && (types & ~edge->types) == 0 &&
                                (is_virtual ? is_provider(*edge->node, wanted)
                                            : has_attributes(*edge->node, wanted));
            if (is_met) explained[&*edge] |= types;
            if (!is_met && applies == Truth::yes) fault(node, "lacks " + wanted.str());
        };
        const recipe::SpecTable& specs = package.recipe->specs;
        for (const recipe::DependencyDef& directive : package.recipe->dependencies) {
            check_one(
                specs[directive.when], [&]() -> const Spec& { return specs[directive.spec]; },
                site_.types_of(package, directive));
        }
        for (const recipe::RuntimeRule& rule : site_.runtime_rules()) {
            if (rule.kind != recipe::RuntimeRule::Kind::depends_on) continue;
            check_one(
                rule.when, [&]() -> const Spec& { return rule.spec; }, rule.types);
        }
        for (const Dependency& edge : node.dependencies) {
            if (explained[&edge] != edge.types)
                fault(node, "has no reason to depend so on " + edge.node->name);
            if (std::ranges::any_of(edge.virtuals, is_language) &&
                built_.contains(edge.node.get())) {
                fault(node, "has a compiler that is yet to be built");
            }
        }
    }

    void check_conflicts(const Node& node, const recipe::Recipe& recipe) {
        for (const recipe::ConflictDef& directive : recipe.conflicts) {
            const Spec& what = recipe.specs[directive.spec];
            if (holds(node, what) == Truth::yes &&
                holds(node, recipe.specs[directive.when]) == Truth::yes) {
                fault(node, "conflicts with " + what.str());
            }
        }
    }

    void check_rules(const Node& node) {
        const auto check_all = [&](Package& owner) {
            for (const Rule& rule : site_.load(owner).rules) {
                if (!rule.below.empty() || holds(node, *rule.when) != Truth::yes) continue;
                if (!rule.when->edges.empty() && !built_.contains(&node)) continue;
                std::size_t met = 0;
                std::size_t surely_met = 0;
                for (const Spec* alternative : rule.alternatives) {
                    if (!meets(node, *alternative)) continue;
                    ++met;
                    surely_met += alternative->edges.empty() && alternative->flags.empty() ? 1 : 0;
                }
                if (met == 0 || (rule.takes_one() && surely_met > 1)) {
                    fault(node, "breaks the requirement at " + origin_of(rule.place).str());
                }
            }
        };
        check_all(site_.package(node.name));
        for (const auto& [name, providers] : providers_) {
            if (providers.contains(&node) && site_.package(name).is_virtual)
                check_all(site_.package(name));
        }
    }

    Site& site_;
    const std::vector<spec::NodePtr>& roots_;
    Nodes root_set_;
    Nodes nodes_;
    std::map<std::string, std::vector<const Node*>> by_name_;
    Nodes built_;
    std::map<std::string_view, Nodes> providers_;
    std::vector<std::string> faults_;
};

}  // namespace

std::vector<std::string> check(Site& site, const std::vector<spec::NodePtr>& roots) {
    return Checker(site, roots).run();
}

}  // namespace weft::solve

#include "why/graph.hpp"

#include <algorithm>

#include "solve/request.hpp"
#include "spec/format.hpp"

namespace weft::why {

using solve::about;
using solve::Cause;
using spec::Node;
using spec::Spec;

Graph::Graph(solve::Site& site, const solve::Solution& solution)
    : site_(site), solution_(solution) {
    const auto reach = [&](const Node& node) -> std::vector<Use>& {
        const auto [entry, is_new] = uses_.try_emplace(node.hash);
        if (is_new) nodes_.push_back(&node);
        return entry->second;
    };
    for (const spec::NodePtr& root : solution.roots) reach(*root);
    std::vector<Use> trimmed;
    for (; solved_ < nodes_.size(); ++solved_) {
        const Node* node = nodes_[solved_];
        const auto& copies = site.candidates(site.package(node->name));
        const bool is_whole = std::ranges::count(copies, node->hash, &Node::hash) == 0;
        if (is_whole) built_.insert(node->hash);
        for (const spec::Dependency& edge : node->dependencies)
            (is_whole || !site.is_trimmed(edge) ? reach(*edge.node) : trimmed)
                .push_back({node, &edge});
    }
    for (const Use& use : trimmed) reach(*use.edge->node).push_back(use);
    for (std::size_t i = solved_; i < nodes_.size(); ++i) {
        const Node* node = nodes_[i];
        for (const spec::Dependency& edge : node->dependencies)
            reach(*edge.node).push_back({node, &edge});
    }
}

const Node* Graph::find(std::string_view package_or_virtual) const {
    const bool is_virtual = site_.package(package_or_virtual).is_virtual;
    const auto found = std::ranges::find_if(nodes_, [&](const Node* node) {
        return is_virtual ? std::ranges::count(virtuals(*node), package_or_virtual) > 0
                          : node->name == package_or_virtual;
    });
    return found == nodes_.end() ? nullptr : *found;
}

const std::vector<Use>& Graph::uses(const Node& node) const {
    return uses_.at(node.hash);
}

std::vector<std::string> Graph::virtuals(const Node& node) const {
    std::vector<std::string> names;
    const auto add = [&](const std::string& name) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
    };
    for (std::size_t i = 0; i < solution_.roots.size(); ++i) {
        const std::string& asked = site_.roots()[i].name;
        if (solution_.roots[i]->hash == node.hash && asked != node.name) add(asked);
    }
    for (const Use& use : uses(node)) std::ranges::for_each(use.edge->virtuals, add);
    return names;
}

bool Graph::is_root(const Node& node) const {
    return std::ranges::count(solution_.roots, node.hash, &Node::hash) > 0;
}

bool Graph::is_built(const Node& node) const {
    return built_.contains(node.hash);
}

solve::Package& Graph::package(std::string_view name) const {
    return site_.load(site_.package(name));
}

std::vector<Cause> Graph::directives(const Use& use) const {
    std::vector<Cause> causes;
    const Node& child = *use.edge->node;
    const auto add = [&](const Spec& when, const Spec& wanted, const Origin& origin) {
        const bool is_it = wanted.name == child.name
                               ? child.has_attributes(wanted)
                               : std::ranges::count(use.edge->virtuals, wanted.name) > 0;
        if (!is_it || !use.parent->satisfies(when)) return;
        causes.push_back({.subject = about(use.parent->name, when),
                          .verb = "needs",
                          .objects = {wanted},
                          .origin = origin,
                          .kind = Cause::Kind::dependency});
    };
    const solve::Package& parent = package(use.parent->name);
    if (parent.recipe == nullptr) return causes;
    const recipe::SpecTable& specs = parent.recipe->specs;
    for (const recipe::DependencyDef& directive : parent.recipe->dependencies) {
        if (site_.types_of(parent, directive) != 0)
            add(specs[directive.when], specs[directive.spec], solve::origin_of(directive.place));
    }
    for (const recipe::RuntimeRule& rule : site_.runtime_rules()) {
        if (rule.kind == recipe::RuntimeRule::Kind::depends_on)
            add(rule.when, rule.spec, {"the compiler's recipe"});
    }
    return causes;
}

void Graph::add_requests(const Node& node, std::vector<Cause>& demands) const {
    const auto add = [&](Spec asked) {
        std::erase_if(asked.edges, [](const spec::Edge& edge) { return !edge.direct; });
        demands.push_back({.verb = "you asked for",
                           .objects = {std::move(asked)},
                           .origin = {"command line"},
                           .kind = Cause::Kind::request});
    };
    const std::vector<std::string> provided = virtuals(node);
    for (const Spec& root : site_.roots()) {
        solve::for_each_node(root, [&](const Spec& asked) {
            if (asked.name == node.name) {
                if (meets(node, asked)) add(asked);
            } else if (std::ranges::count(provided, asked.name) > 0) {
                Spec own = about(node.name, asked);
                own.versions = {};  // those are the virtual's
                if (own != about(node.name)) add(own);
            } else {
                for (const spec::Variant& variant : asked.variants) {
                    const Spec passed_down{.name = node.name, .variants = {variant}};
                    if (variant.propagate && node.variant(variant.name) != nullptr &&
                        meets(node, passed_down))
                        add(passed_down);
                }
            }
        });
    }
}

std::vector<Cause> Graph::demands(const Node& node) const {
    std::vector<Cause> demands;
    add_requests(node, demands);

    std::vector<std::string> owners = virtuals(node);
    owners.push_back(node.name);
    for (const std::string& owner : owners) {
        for (const solve::Rule& rule : package(owner).rules) {
            using Kind = solve::Rule::Kind;
            if (rule.kind == Kind::prefer || rule.kind == Kind::conflict ||
                !node.satisfies(*rule.when))
                continue;
            Cause& cause = demands.emplace_back(
                Cause{.subject = about(owner, *rule.when),
                      .verb = rule.configured ? "is required to be" : "requires",
                      .origin = solve::origin_of(rule.place),
                      .message = std::string(rule.message),
                      .configured = rule.configured,
                      .kind = Cause::Kind::requirement});
            for (const Spec* alternative : rule.as_written()) cause.objects.push_back(*alternative);
        }
    }
    for (const Use& use : uses(node)) {
        if (!is_built(*use.parent)) continue;
        for (Cause& cause : directives(use)) {
            if (cause.objects.front().name == node.name) demands.push_back(std::move(cause));
        }
    }
    return demands;
}

const recipe::VariantDef* Graph::definition(const Node& node, std::string_view variant) const {
    const recipe::Recipe* recipe = package(node.name).recipe;
    const recipe::VariantDef* in_force = nullptr;
    if (recipe == nullptr) return nullptr;
    for (const recipe::VariantDef& each : solve::definitions_of(*recipe, variant)) {
        if (node.satisfies(recipe->specs[each.when])) in_force = &each;
    }
    return in_force;
}

std::optional<spec::Variant> Graph::default_of(const Node& node, std::string_view variant) const {
    const recipe::VariantDef* in_force = definition(node, variant);
    if (in_force == nullptr) return std::nullopt;
    const std::vector<spec::Variant>& chosen = package(node.name).defaults;
    spec::Variant result{std::string(variant), {}, in_force->kind, true};
    if (const auto own = std::ranges::find(chosen, variant, &spec::Variant::name);
        own != chosen.end()) {
        result.values = own->values;
    } else {
        result.values.assign(in_force->defaults.begin(), in_force->defaults.end());
    }
    std::ranges::sort(result.values);
    return result;
}

std::string label(const Node& node) {
    return node.name + "@" + node.version.str();
}

std::string copy_label(const Node& node) {
    if (!node.external) return "the installed " + spec::format(node, spec::short_format);
    const std::string& prefix = node.external->prefix;
    return "the external " + label(node) + (prefix.empty() ? "" : " in " + prefix);
}

Spec with_variant(std::string_view package, spec::Variant variant) {
    if (variant.kind != spec::Variant::Kind::boolean) {
        variant.exact = false;
        variant.kind = spec::Variant::Kind::multi;
    }
    return {.name = std::string(package), .variants = {std::move(variant)}};
}

Spec unmet(const Node& node, const Spec& wanted) {
    Spec lacking;
    for (Spec& part : solve::parts_of(wanted)) {
        part.name.clear();
        if (!node.satisfies(part)) lacking.constrain(part);
    }
    return lacking;
}

bool meets(const Node& node, const Spec& wanted) {
    return (wanted.name.empty() || wanted.name == node.name) && unmet(node, wanted).empty();
}

bool asks_for(const Cause& demand, const Node& node, std::string_view variant) {
    return std::ranges::any_of(demand.objects, [&](const Spec& object) {
        return meets(node, object) &&
               (variant.empty() ? !object.versions.is_any() : object.variant(variant) != nullptr);
    });
}

}  // namespace weft::why

// Flags and patches are worked out here, not in the formula: they follow from the graph and do not
// shape it. So nodes are first drafted, then given those, and only then hashed.
#include "solve/extract.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/digest.hpp"
#include "solve/flags.hpp"
#include "solve/request.hpp"
#include "solve/twins.hpp"

namespace weft::solve {
namespace {

class Extractor {
public:
    Extractor(Site& site, const Assignment& model) : site_(site), model_(model) {}

    std::vector<spec::NodePtr> run(const std::vector<Slot*>& roots) {
        std::vector<spec::NodePtr> nodes;
        nodes.reserve(roots.size());
        for (Slot* root : roots) nodes.push_back(draft(*root));
        below_reused_ = spec::postorder(reused_, spec::dep::link);
        give_flags();
        for (Draft& each : drafts_) gather_patches(each);
        for (Draft& each : drafts_) seal(each);
        for (const Draft& each : drafts_) {
            if (lacks_a_source(each)) site_.not_at_hand().push_back(each.sealed);
        }
        for (spec::NodePtr& node : nodes) node = final(node);
        return nodes;
    }

private:
    struct Draft {
        Slot* slot;
        std::shared_ptr<spec::Node> node;
        std::vector<const recipe::PatchDef*> patches;
        spec::NodePtr sealed;
    };

    spec::NodePtr draft(Slot& slot) {
        if (const auto known = by_slot_.find(&slot); known != by_slot_.end()) return known->second;
        const Package& package = *slot.package;
        if (!model_[slot.built]) {
            const auto chosen =
                std::ranges::find_if(slot.reused, [&](Lit lit) { return model_[lit]; });
            const spec::NodePtr& node = (*package.candidates)[chosen - slot.reused.begin()];
            if (!node->external) reused_.push_back(node);
            return node;
        }

        const auto node = std::make_shared<spec::Node>();
        node->name = package.name;
        node->repo = package.recipe->repo;
        node->version = version_of(slot).version;
        node->arch = {site_.problem().host.platform, std::string(slot.oses[slot.os.chosen(model_)]),
                      std::string(site_.targets()[slot.target.chosen(model_)]->name)};
        node->variants = variants_of(slot);
        for (const Need& need : slot.needs) {
            if (need.target->is_virtual || !model_[need.holds]) continue;
            spec::Dependency edge{draft(*need.taken(model_).slot), need.types(model_)};
            for (const Reason& reason : need.reasons) {
                if (reason.via == nullptr || !model_[reason.holds]) continue;
                const std::string& name = reason.via->target->name;
                if (std::ranges::count(edge.virtuals, name) == 0) edge.virtuals.push_back(name);
            }
            std::ranges::sort(edge.virtuals);
            node->dependencies.push_back(std::move(edge));
        }
        by_node_[node.get()] = &drafts_.emplace_back(Draft{&slot, node});
        return by_slot_[&slot] = node;
    }

    [[nodiscard]] const VersionOption& version_of(const Slot& slot) const {
        return slot.package->versions[slot.version.chosen(model_)];
    }

    std::vector<spec::Variant> variants_of(const Slot& slot) {
        std::vector<spec::Variant> variants;
        for (const VariantVars& variant : slot.variants) {
            const auto chosen =
                std::ranges::find_if(variant.chosen, [&](Lit lit) { return model_[lit]; });
            if (chosen == variant.chosen.end()) continue;
            spec::Variant& own = variants.emplace_back(
                spec::Variant{std::string(variant.name),
                              {},
                              variant.definitions[chosen - variant.chosen.begin()].kind,
                              true});
            for (const ValueVars& value : variant.values) {
                if (model_[value.holds]) own.values.emplace_back(value.text);
            }
            std::ranges::sort(own.values);
        }

        const auto set = [&](std::string_view name, std::string_view value) {
            if (value.empty() || std::ranges::count(variants, name, &spec::Variant::name) > 0)
                return;
            variants.push_back(
                {std::string(name), {std::string(value)}, spec::Variant::Kind::single, true});
        };
        for (const Extras& extras : slot.extras) {
            for (const std::string_view name : {"commit", "dev_path"}) {
                const spec::Variant* variant = extras.spec->variant(name);
                if (model_[extras.condition] && variant != nullptr && !variant->values.empty()) {
                    set(name, variant->values.front());
                }
            }
        }
        const VersionOption& option = version_of(slot);
        const bool from_git = option.version.is_git() ||
                              (option.definition != nullptr && option.definition->from_git);
        const auto has = [&](std::string_view name) {
            return std::ranges::count(variants, name, &spec::Variant::name) > 0;
        };
        if (from_git && !has("dev_path")) {
            constexpr std::size_t commit_length = 40;
            if (option.definition != nullptr) set("commit", option.definition->commit);
            if (option.version.git_ref().size() == commit_length)
                set("commit", option.version.git_ref());
            if (const auto& commit_of = site_.problem().commit_of; commit_of && !has("commit")) {
                set("commit", commit_of(*slot.package->recipe, option.version, option.definition)
                                  .value_or(""));
            }
            if (!has("commit")) {
                site_.warnings().push_back(
                    fmt::format("{}@{} follows a git branch or tag whose commit is not known yet",
                                slot.package->name, option.version.str()));
            }
        }
        std::ranges::sort(variants, {}, &spec::Variant::name);
        return variants;
    }

    void give_flags() {
        std::vector<FlagTarget> targets;
        for (const Draft& each : drafts_) {
            FlagTarget& target =
                targets.emplace_back(FlagTarget{each.node.get(), each.slot->package->is_runtime});
            for (const Extras& extras : each.slot->extras) {
                if (model_[extras.condition] && !extras.spec->flags.empty()) {
                    target.asked.emplace_back(extras.author, extras.spec);
                }
            }
        }
        assign_flags(targets, site_.externals());
    }

    void gather_patches(Draft& each) {
        const recipe::Recipe& recipe = *each.slot->package->recipe;
        const spec::Node& node = *each.node;
        for (const recipe::PatchDef& patch : recipe.patches) {
            if (node.satisfies(recipe.specs[patch.when])) each.patches.push_back(&patch);
        }
        for (const recipe::DependencyDef& directive : recipe.dependencies) {
            if (directive.patches.empty() || !node.satisfies(recipe.specs[directive.when]))
                continue;
            for (const spec::Dependency& edge : node.dependencies) {
                const auto child = by_node_.find(edge.node.get());
                if (child == by_node_.end() || edge.node->name != recipe.specs[directive.spec].name)
                    continue;
                for (const recipe::PatchDef& patch : directive.patches) {
                    if (edge.node->satisfies(recipe.specs[patch.when]))
                        child->second->patches.push_back(&patch);
                }
            }
        }
    }

    void seal(Draft& each) {
        const recipe::Recipe& recipe = *each.slot->package->recipe;
        Hasher content;
        const auto mix = [&](std::string_view text) { content.update(text).update({"\0", 1}); };
        mix(recipe.code_hash);
        const recipe::VersionDef* version = version_of(*each.slot).definition;
        mix(version != nullptr ? version->source_id : "");
        for (const recipe::ResourceDef& resource : recipe.resources) {
            if (each.node->satisfies(recipe.specs[resource.when])) mix(resource.source_id);
        }

        spec::Node node = *each.node;
        std::ranges::sort(each.patches, {}, [](const recipe::PatchDef* patch) {
            return std::tie(patch->owner, patch->order, patch->sha256);
        });
        for (const recipe::PatchDef* patch : each.patches) {
            if (std::ranges::count(node.patches, patch->sha256) > 0) continue;
            node.patches.emplace_back(patch->sha256);
            mix(patch->how);
        }
        node.package_hash = base32(content.finish());
        for (spec::Dependency& edge : node.dependencies) {
            edge.node = final(edge.node);
            if (std::ranges::count(edge.virtuals, libc_virtual) > 0 && !is_named(*edge.node))
                edge.node = twin_of(edge.node, below_reused_);
        }
        each.sealed = spec::seal(std::move(node));
        if (each.slot->package->is_runtime) each.sealed = twin_of(each.sealed, below_reused_);

        for (const Extras& extras : each.slot->extras) {
            const spec::Variant* wanted = extras.spec->variant("patches");
            if (wanted == nullptr || !model_[extras.condition]) continue;
            if (each.sealed->has_attributes({.variants = {*wanted}})) continue;
            throw Error(fmt::format("{}@{} does not have {}", recipe.name, each.node->version.str(),
                                    wanted->str()),
                        "patches follow from the recipes, and cannot be chosen");
        }
    }

    [[nodiscard]] bool is_named(const spec::Node& node) const {
        return std::ranges::any_of(site_.roots(), [&](const spec::Spec& root) {
            return root.name == node.name || std::ranges::any_of(root.edges, [&](const auto& edge) {
                       return edge.spec.name == node.name;
                   });
        });
    }

    [[nodiscard]] bool lacks_a_source(const Draft& each) const {
        const Problem& problem = site_.problem();
        const Package& package = *each.slot->package;
        if (!problem.is_at_hand || !has_sources(package) ||
            each.node->variant("dev_path") != nullptr)
            return false;
        const auto lacks_patch = [&](const recipe::PatchDef* patch) {
            return !is_at_hand(problem, package, patch->source_id);
        };
        const auto lacks_resource = [&](const recipe::ResourceDef& resource) {
            return each.node->satisfies(package.recipe->specs[resource.when]) &&
                   !is_at_hand(problem, package, resource.source_id);
        };
        return !is_at_hand(problem, package, version_of(*each.slot)) ||
               std::ranges::any_of(each.patches, lacks_patch) ||
               std::ranges::any_of(package.recipe->resources, lacks_resource);
    }

    [[nodiscard]] const spec::NodePtr& final(const spec::NodePtr& node) const {
        const auto drafted = by_node_.find(node.get());
        return drafted == by_node_.end() ? node : drafted->second->sealed;
    }

    Site& site_;
    const Assignment& model_;
    std::vector<spec::NodePtr> reused_, below_reused_;
    std::deque<Draft> drafts_;  // dependencies first
    std::unordered_map<const Slot*, spec::NodePtr> by_slot_;
    std::unordered_map<const spec::Node*, Draft*> by_node_;
};

}  // namespace

std::vector<spec::NodePtr> extract(Site& site, Encoder& encoder, const Assignment& model) {
    std::vector<Slot*> roots;
    for (const spec::Spec& root : site.roots()) roots.push_back(&encoder.root_slot(root, model));
    return Extractor(site, model).run(roots);
}

}  // namespace weft::solve

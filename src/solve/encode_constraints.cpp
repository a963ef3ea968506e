// A spec as a constraint: clauses that make it hold whenever a literal does.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "solve/encoder.hpp"
#include "solve/request.hpp"
#include "solve/spec_parts.hpp"

namespace weft::solve {
namespace {

// Names the versions on either side of those that are wanted.
Cause no_such_version(const Package& package, const spec::VersionSet& wanted) {
    constexpr std::ptrdiff_t each_side = 2;
    std::vector<spec::Version> known;
    for (const VersionOption& option : package.versions) {
        if (!option.version.is_develop() || package.versions.size() == 1)
            known.push_back(option.version);
    }
    std::ranges::sort(known);
    const auto above = std::ranges::find_if(known, [&](const spec::Version& version) {
        return wanted.satisfies(spec::VersionSet::parse(":" + version.str()));
    });
    std::vector<std::string_view> near;
    for (const auto& version : std::span(above - std::min(each_side, above - known.begin()),
                                         above + std::min(each_side, known.end() - above)))
        near.emplace_back(version.str());
    return {.subject = about(package.name),
            .verb = "has no version",
            .objects = {{.versions = wanted}},
            .origin = {std::string(package.recipe->file)},
            .message = near.empty()
                           ? ""
                           : fmt::format("the nearest {} {}", near.size() == 1 ? "is" : "are",
                                         join(near, ", "))};
}

}  // namespace

Lit Encoder::lacks_version(const Package& package, const spec::VersionSet& wanted) {
    if (purpose_ == Purpose::solve) return yes;
    const auto retired = std::ranges::find_if(package.declared, [&](const recipe::VersionDef& old) {
        return wanted.contains(spec::Version::parse(old.version));
    });
    if (retired == package.declared.end()) {
        return because(Why::no_version, &package, wanted.str(),
                       [&package, wanted] { return no_such_version(package, wanted); });
    }
    return because(Why::deprecated, &package, wanted.str(), [&package, wanted, retired] {
        return Cause{about(package.name, {.versions = wanted}),
                     "is deprecated",
                     {},
                     origin_of(retired->place)};
    });
}

void Encoder::impose_attributes(Slot& slot, Specs spec, Lit condition, Author author) {
    const Package& package = *slot.package;
    if (package.recipe == nullptr) return;
    if (!spec.versions.is_any()) {
        const auto matches = [&](const VersionOption& option) {
            return spec.versions.contains(option.version);
        };
        if (std::ranges::any_of(package.versions, matches)) {
            slot.version.restrict(formula_, condition, [&](std::size_t rank) {
                return matches(package.versions[rank]);
            });
        } else if (!package.versions.empty() || !package.declared.empty()) {
            formula_.imply(lacks_version(package, spec.versions), ~condition);
        }
    }
    for (const spec::Variant& variant : spec.variants) {
        if (is_automatic_variant(variant.name)) continue;
        impose_variant(slot, variant, condition);
        if (variant.propagate) propagate_variant(slot, variant, condition);
    }
    if (!spec.hash.empty() || !spec.repo.empty() || spec.arch != spec::Arch{}) {
        Lits conjuncts;
        test_attributes(slot, {.repo = spec.repo, .hash = spec.hash, .arch = spec.arch}, conjuncts);
        const Lit is_so = formula_.all_of(std::move(conjuncts));
        const auto never = [&] {
            const spec::Spec part{package.name, spec.repo, spec.hash, {}, {}, {}, spec.arch};
            return ~because(Why::rule, &package, part.str(), [part] {
                return Cause{part, "is not to be had on this machine"};
            });
        };
        formula_.imply(condition, is_so != no ? is_so : never());
    }

    const spec::Spec extras = extras_of(spec);
    if (extras.empty()) return;
    const Lit has_them =
        reused_where(slot, [&](const spec::Node& node) { return node.has_attributes(extras); });
    formula_.add({~condition, slot.built, has_them});
    slot.extras.push_back({condition, &spec, author});
    if (const spec::Variant* commit = extras.variant("commit");
        commit != nullptr && !commit->values.empty()) {
        const Lit on = because(Why::rule, &package, "commit", [&package] {
            return Cause{about(package.name),
                         "takes a commit only at a version from git that names no other"};
        });
        slot.version.restrict(formula_, formula_.all_of({on, condition, slot.built}),
                              [&](std::size_t rank) {
                                  const VersionOption& option = package.versions[rank];
                                  if (option.definition == nullptr) return option.version.is_git();
                                  return option.definition->from_git &&
                                         (option.definition->commit.empty() ||
                                          option.definition->commit == commit->values[0]);
                              });
    }
}

// Imposes the node's attributes and its `%` edges. What `^` means is up to the caller.
void Encoder::impose(Slot& slot, Specs spec, Lit condition, Author author) {
    if (condition == no || (!has_attributes_to_test(spec) && spec.edges.empty())) return;
    if (slot.stage == Slot::Stage::stub) {
        slot.deferred.emplace_back(
            [=, this, &slot, &spec] { impose(slot, spec, condition, author); });
        return;
    }
    impose_attributes(slot, spec, condition, author);
    for (const spec::Edge& edge : spec.edges) {
        if (!edge.direct) continue;
        impose_direct(slot, edge, formula_.both(condition, test_edge_condition(slot, edge)),
                      author);
    }
}

void Encoder::impose_direct(Slot& slot, const spec::Edge& edge, Lit condition, Author author) {
    if (condition == no) return;
    Package& package = site_.package(edge.spec.name);
    const Lit remembered = reused_where(slot, [&](const spec::Node& node) {
        return was_built_with(node, edge, package.is_virtual);
    });
    Need* need = need_of(slot, package);
    const auto never = [&](const std::string& name, const std::string& purpose) {
        return ~because(Why::rule, slot.package, "%" + name + purpose, [&slot, &name, purpose] {
            return Cause{about(slot.package->name), "cannot depend directly on " + name + purpose};
        });
    };
    formula_.add({~condition, remembered, need != nullptr ? need->holds : never(package.name, "")});
    if (need == nullptr) return;
    if (package.is_virtual) {
        formula_.add({~condition, remembered, in_range(virtual_of(package), edge.spec.versions)});
        return;
    }
    for (const Option& option : need->options) {
        const Lit taken = formula_.both(condition, option.taken);
        for (const std::string& name : edge.virtuals) {
            const Lit used = uses(slot, site_.package(name), *option.slot);
            formula_.imply(taken, used != no ? used : never(package.name, " for " + name));
        }
        impose(*option.slot, edge.spec, taken, author);
    }
}

// The `^` edges of a directive or requirement: each must be among the slot's neighbours.
void Encoder::impose_on_neighbours(Slot& slot, Specs spec, Lit condition, Author author) {
    for (const spec::Edge& edge : spec.edges) {
        if (edge.direct || condition == no) continue;
        const Lit applies = formula_.both(condition, test_edge_condition(slot, edge));
        Package& package = site_.package(edge.spec.name);
        if (package.is_virtual) {
            if (!edge.spec.versions.is_any()) formula_.imply(applies, test_neighbour(slot, edge));
            continue;
        }
        if (!has_attributes_to_test(edge.spec) && edge.spec.edges.empty()) continue;
        Lits some;
        for (const auto& [other, near] : neighbours(slot, package)) {
            some.push_back(near);
            impose(*other, edge.spec, formula_.both(applies, near), author);
        }
        formula_.imply_any(applies, some);
    }
}

}  // namespace weft::solve

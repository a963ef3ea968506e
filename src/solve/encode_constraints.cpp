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
    Cause cause{about(package.name),
                "has no version",
                {{.versions = wanted}},
                {std::string(package.recipe->file)}};
    if (near.empty()) return cause;
    cause.message =
        fmt::format("the nearest {} {}", near.size() == 1 ? "is" : "are", join(near, ", "));
    // Such versions are those of the copies that exist, so the recipe is not to blame.
    if (package.declared.empty() && !package.is_runtime) {
        cause.verb = "has no external or install at";
        cause.origin = {};
        if (package.is_compiler) cause.message += "; `weft compiler find` adds compilers";
    }
    return cause;
}

// Why none of the solve's targets is in `ranges`; empty if one is, or if no setting is to blame.
std::string why_no_target(const Site& site, std::string_view ranges) {
    const auto is_wanted = [&](const spec::Target& target) {
        return spec::target_in(target.name, ranges);
    };
    if (ranges.empty() || std::ranges::any_of(site.targets(), [&](const spec::Target* target) {
            return is_wanted(*target);
        }))
        return {};
    const Problem& problem = site.problem();
    const spec::Target& host = *spec::find_target(problem.host.target);
    const bool is_allowed =
        std::ranges::any_of(spec::all_targets(), [&](const spec::Target& target) {
            return is_wanted(target) &&
                   (problem.concretizer.host_compatible ? host.runs(target)
                                                        : &host.family() == &target.family());
        });
    if (!is_allowed) return fmt::format("its CPU is {}", host.name);
    return problem.concretizer.generic_targets ? "the settings allow only generic targets" : "";
}

// A `%name` that `user` has no way to.
Cause no_direct_edge(const Site& site, const Package& user, const Package& wanted) {
    Cause cause{about(user.name), "cannot depend directly on " + wanted.name};
    if (!wanted.is_compiler) return cause;
    const auto compiles_it = [&](std::string_view name) {
        const auto providers = site.catalog().providers(name);
        return is_language(name) && std::ranges::count(providers, wanted.name) > 0;
    };
    const std::string_view called = spec::legacy_compiler_name(wanted.name);
    if (std::ranges::none_of(site.catalog().dependency_names(user.name), compiles_it)) {
        cause.message = fmt::format("it has no language that {} compiles", called);
    } else if (std::ranges::count(site.compilers(), wanted.name, &spec::Node::name) == 0) {
        cause.verb = fmt::format("finds no {} among the known compilers", called);
        cause.message = "once it is installed, `weft compiler find` adds it";
    }
    return cause;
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
            return ~because(Why::rule, &package, part.str(), [this, part] {
                return Cause{.subject = part,
                             .verb = "is not to be had on this machine",
                             .message = why_no_target(site_, part.arch.target)};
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
    const auto never = [&](const std::string& purpose) {
        const auto cause = [this, &slot, &package, purpose] {
            if (purpose.empty()) return no_direct_edge(site_, *slot.package, package);
            return Cause{about(slot.package->name),
                         "cannot depend directly on " + package.name + purpose};
        };
        return ~because(Why::rule, slot.package, "%" + package.name + purpose, cause);
    };
    formula_.add({~condition, remembered, need != nullptr ? need->holds : never("")});
    if (need == nullptr) return;
    if (package.is_virtual) {
        formula_.add({~condition, remembered, in_range(virtual_of(package), edge.spec.versions)});
        return;
    }
    for (const Option& option : need->options) {
        const Lit taken = formula_.both(condition, option.taken);
        for (const std::string& name : edge.virtuals) {
            const Lit used = uses(slot, site_.package(name), *option.slot);
            formula_.imply(taken, used != no ? used : never(" for " + name));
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

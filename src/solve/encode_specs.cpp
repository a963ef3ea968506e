// A spec means one thing as a condition ("when") and another as a constraint, and in both its edges
// reach no further than the node's direct dependencies: see `neighbours`.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "solve/encoder.hpp"
#include "solve/request.hpp"

namespace weft::solve {
namespace {

// The part of a spec that no variable of a slot stands for.
spec::Spec extras_of(const spec::Spec& spec) {
    spec::Spec extras{.flags = spec.flags};
    for (const spec::Variant& variant : spec.variants) {
        if (is_automatic_variant(variant.name)) extras.variants.push_back(variant);
    }
    return extras;
}

// A reused node has no edges to its build tools, but remembers them.
bool was_built_with(const spec::Node& node, const spec::Edge& edge, bool is_virtual) {
    return std::ranges::any_of(node.dependencies, [&](const spec::Dependency& dependency) {
        const auto serves = [&](const std::string& name) {
            return std::ranges::count(dependency.virtuals, name) > 0;
        };
        if (is_virtual) return serves(edge.spec.name);
        return dependency.node->name == edge.spec.name &&
               std::ranges::all_of(edge.virtuals, serves) &&
               dependency.node->has_attributes(edge.spec);
    });
}

bool has_attributes_to_test(const spec::Spec& spec) {
    return !spec.versions.is_any() || !spec.variants.empty() || !spec.flags.empty() ||
           !spec.hash.empty() || !spec.repo.empty() || spec.arch != spec::Arch{};
}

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

void Encoder::test_attributes(Slot& slot, Specs spec, Lits& conjuncts) {
    const Package& package = *slot.package;
    if (package.recipe == nullptr) return;
    const spec::Arch& arch = spec.arch;
    if (!arch.platform.empty() && arch.platform != site_.problem().host.platform) {
        conjuncts.push_back(no);
        return;
    }
    if (!spec.versions.is_any()) {
        slot.version.test(formula_, conjuncts, [&](std::size_t rank) {
            return spec.versions.contains(package.versions[rank].version);
        });
    }
    for (const spec::Variant& variant : spec.variants) {
        if (!is_automatic_variant(variant.name)) test_variant(slot, variant, conjuncts);
    }
    if (!arch.os.empty()) {
        slot.os.test(formula_, conjuncts,
                     [&](std::size_t rank) { return slot.oses[rank] == arch.os; });
    }
    if (!arch.target.empty()) {
        slot.target.test(formula_, conjuncts, [&](std::size_t rank) {
            return spec::target_in(site_.targets()[rank]->name, arch.target);
        });
    }
    if (!spec.hash.empty()) {
        conjuncts.push_back(reused_where(
            slot, [&](const spec::Node& node) { return node.hash.starts_with(spec.hash); }));
    }
    if (!spec.repo.empty()) {
        conjuncts.push_back(formula_.either(
            spec.repo == package.recipe->repo ? slot.built : no,
            reused_where(slot, [&](const spec::Node& node) { return node.repo == spec.repo; })));
    }
}

Lit Encoder::has_extras(Slot& slot, Specs spec) {
    const spec::Spec extras = extras_of(spec);
    if (extras.empty()) return yes;
    Lits ways{
        reused_where(slot, [&](const spec::Node& node) { return node.has_attributes(extras); })};
    for (const Extras& given : slot.extras) {
        if (extras_of(*given.spec).satisfies(extras)) ways.push_back(given.condition);
    }
    return formula_.any_of(std::move(ways));
}

// Says nothing of whether the node is present.
Lit Encoder::has_attributes(Slot& slot, Specs spec) {
    if (!has_attributes_to_test(spec)) return yes;
    if (const auto known = slot.tested.find(&spec); known != slot.tested.end())
        return known->second;
    const auto define = [this, &slot, &spec] {
        Lits conjuncts{has_extras(slot, spec)};
        test_attributes(slot, spec, conjuncts);
        return formula_.all_of(std::move(conjuncts));
    };
    if (slot.stage != Slot::Stage::stub) return slot.tested[&spec] = define();

    const Lit promise = formula_.fresh();
    slot.deferred.emplace_back([this, define, promise] {
        const Lit actual = define();
        formula_.imply(promise, actual);
        formula_.imply(actual, promise);
    });
    return slot.tested[&spec] = promise;
}

// Appends literals that all hold exactly when `when` does. False if it never can.
bool Encoder::test(Slot& slot, Specs when, Lits& conjuncts) {
    if (!when.name.empty() && when.name != slot.package->name) return false;
    const auto is_possible = [&] { return std::ranges::count(conjuncts, no) == 0; };
    test_attributes(slot, when, conjuncts);
    conjuncts.push_back(has_extras(slot, when));
    for (const spec::Edge& edge : when.edges) {
        if (!edge.when && is_possible()) conjuncts.push_back(test_neighbour(slot, edge));
    }
    return is_possible();
}

Lit Encoder::holds(Slot& slot, Specs when, Lit also) {
    if (when.empty()) return also;
    auto known = slot.tested.find(&when);
    if (known == slot.tested.end() || !when.name.empty()) {
        Lits conjuncts;
        const Lit lit = test(slot, when, conjuncts) ? formula_.all_of(std::move(conjuncts)) : no;
        if (!when.name.empty()) return formula_.both(lit, also);
        known = slot.tested.emplace(&when, lit).first;
    }
    return formula_.both(known->second, also);
}

// The nodes of `package` that a condition on `slot` can see, each with the literal that it does:
// a direct dependency, the node itself, or what the user named after `^` if this is a root.
std::vector<std::pair<Slot*, Lit>> Encoder::neighbours(Slot& slot, Package& package) {
    if (&package == slot.package && !package.is_compiler) return {{&slot, yes}};
    std::vector<std::pair<Slot*, Lit>> found;
    if (const Need* need = need_of(slot, package)) {
        for (const Option& option : need->options) found.emplace_back(option.slot, option.taken);
    }
    for (const auto& [other, picked] : slot.mentioned) {
        if (other->package == &package) found.emplace_back(other, picked);
    }
    return found;
}

Lit Encoder::test_neighbour(Slot& slot, const spec::Edge& edge) {
    Package& package = site_.package(edge.spec.name);
    Lits ways;
    if (package.is_virtual) {
        if (const Need* need = need_of(slot, package)) ways.push_back(need->holds);
        for (const Provider& provider : site_.load(package).providers) {
            for (const auto& [other, near] : neighbours(slot, *provider.package)) {
                ways.push_back(formula_.both(near, provides(package, *other)));
            }
        }
        const Lit some = formula_.any_of(std::move(ways));
        return some == no ? no
                          : formula_.both(some, in_range(virtual_of(package), edge.spec.versions));
    }

    for (const auto& [other, near] : neighbours(slot, package)) {
        Lits conjuncts{near, has_attributes(*other, edge.spec)};
        for (const std::string& name : edge.virtuals) {
            Package& virt = site_.package(name);
            conjuncts.push_back(edge.direct ? uses(slot, virt, *other) : provides(virt, *other));
        }
        Need* need = edge.direct ? slot.need(package) : nullptr;
        for (const spec::DepTypes type : {spec::dep::build, spec::dep::link, spec::dep::run}) {
            if (need != nullptr && (edge.types & type) != 0)
                conjuncts.push_back(typed(*need, type));
        }
        ways.push_back(formula_.all_of(std::move(conjuncts)));
    }
    Lit result = formula_.any_of(std::move(ways));
    for (const spec::Edge& nested : edge.spec.edges) {
        if (result != no) result = formula_.both(result, test_neighbour(slot, nested));
    }
    return result;
}

// `%name`, as the user or a requirement means it: this very node depends on it, or was built so.
Lit Encoder::test_direct(Slot& slot, const spec::Edge& edge) {
    Package& package = site_.package(edge.spec.name);
    Lits ways{reused_where(slot, [&](const spec::Node& node) {
        return was_built_with(node, edge, package.is_virtual);
    })};
    const Need* need = need_of(slot, package);
    if (need != nullptr && package.is_virtual) {
        ways.push_back(
            formula_.both(need->holds, in_range(virtual_of(package), edge.spec.versions)));
    } else if (need != nullptr) {
        for (const Option& option : need->options) {
            Lits conjuncts{option.taken, has_attributes(*option.slot, edge.spec)};
            for (const std::string& name : edge.virtuals) {
                conjuncts.push_back(uses(slot, site_.package(name), *option.slot));
            }
            ways.push_back(formula_.all_of(std::move(conjuncts)));
        }
    }
    return formula_.any_of(std::move(ways));
}

// The `when=` of an edge, in which `%c` means that this node uses C.
Lit Encoder::test_edge_condition(Slot& slot, const spec::Edge& edge) {
    if (!edge.when) return yes;
    Lits conjuncts;
    test_attributes(slot, *edge.when, conjuncts);
    for (const spec::Edge& inner : edge.when->edges) {
        conjuncts.push_back(inner.direct ? test_direct(slot, inner) : test_neighbour(slot, inner));
    }
    return formula_.all_of(std::move(conjuncts));
}

// Whether a requirement's alternative is met. A node to build can be given flags for the asking.
Lit Encoder::test_requirement(Slot& slot, Specs alternative) {
    Lits conjuncts;
    test_attributes(slot, alternative, conjuncts);
    if (const Lit given = has_extras(slot, alternative); given != yes) {
        conjuncts.push_back(
            formula_.either(given, formula_.both(slot.built, formula_.fresh(true))));
    }
    for (const spec::Edge& edge : alternative.edges) {
        const Lit met = edge.direct ? test_direct(slot, edge) : test_neighbour(slot, edge);
        conjuncts.push_back(formula_.either(~test_edge_condition(slot, edge), met));
    }
    return formula_.all_of(std::move(conjuncts));
}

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

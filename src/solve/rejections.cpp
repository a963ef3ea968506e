#include "solve/rejections.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "solve/request.hpp"
#include "spec/format.hpp"

namespace weft::solve {
namespace {

// Each spec that some cause holds the package, or the virtual, to.
std::vector<spec::Spec> demands_on(std::string_view name, const std::vector<Cause>& causes) {
    std::vector<spec::Spec> demands;
    for (const Cause& cause : causes) {
        const bool binds = cause.kind == Cause::Kind::dependency || cause.is_asked() ||
                           cause.kind == Cause::Kind::supposition ||
                           (cause.kind == Cause::Kind::requirement && cause.objects.size() == 1 &&
                            !cause.verb.starts_with("must not"));
        for (const spec::Spec& object : binds ? cause.objects : std::vector<spec::Spec>()) {
            for_each_node(object.name.empty() ? about(cause.subject.name, object) : object,
                          [&](const spec::Spec& node) {
                              if (node.name == name) demands.push_back(node);
                          });
        }
    }
    return demands;
}

bool provides_range(const recipe::Recipe& recipe, const spec::Node& node,
                    const spec::Spec& wanted) {
    bool provides = false;
    for (const recipe::ProvidesDef& directive : recipe.provides) {
        if (!node.satisfies(recipe.specs[directive.when])) continue;
        for (const recipe::SpecId id : directive.virtuals) {
            if (recipe.specs[id].name != wanted.name) continue;
            if (!recipe.specs[id].versions.intersects(wanted.versions)) return false;
            provides = true;
        }
    }
    return provides;
}

std::string objection_to(const spec::Node& node, const Package& package, Site& site,
                         const std::vector<Cause>& causes) {
    if (std::ranges::count(*package.candidates, node.hash, &spec::Node::hash) == 0)
        return fmt::format("is for {}, which does not run here", node.arch.target);
    std::vector<std::string> unmet;
    const auto check = [&](const spec::Spec& demand) {
        for (spec::Spec& part : parts_of(demand)) {
            part.name.clear();
            if (!node.satisfies(part) && std::ranges::count(unmet, part.str()) == 0)
                unmet.push_back(part.str());
        }
    };
    std::ranges::for_each(demands_on(node.name, causes), check);
    if (!unmet.empty()) return "does not match " + join(unmet, " or ");

    for (const Cause& cause : causes) {
        for (const spec::Spec& object : cause.objects) {
            for (const spec::Spec& demand : demands_on(object.name, {cause})) {
                const auto& providers = site.package(demand.name).providers;
                if (std::ranges::count(providers, &package, &Provider::package) > 0 &&
                    !provides_range(*package.recipe, node, demand)) {
                    return "does not provide " + demand.str();
                }
            }
        }
    }
    return {};  // it would do, but for the other causes
}

// Says how many there are.
std::size_t list_copies(Package& package, Site& site, const std::vector<Cause>& causes,
                        Cause& cause) {
    if (site.load(package).recipe == nullptr) return 0;
    std::vector<spec::NodePtr> copies = site.externals().named(package.name);
    std::ranges::copy_if(site.candidates(package), std::back_inserter(copies),
                         [](const spec::NodePtr& node) { return !node->external; });
    for (const spec::NodePtr& node : copies) {
        const std::string label =
            node->external ? "the external " + spec::format(*node, "{name}{@version} in {prefix}")
                           : "the installed " + spec::format(*node, spec::short_format);
        if (const std::string why = objection_to(*node, package, site, causes); !why.empty())
            cause.rejected.push_back(fmt::format("{} {}", label, why));
    }
    return copies.size();
}

}  // namespace

void note_rejections(std::vector<Cause>& causes, Site& site) {
    const std::vector<Cause> all = causes;
    std::vector<const Package*> listed;
    for (Cause& cause : causes) {
        if (cause.kind != Cause::Kind::not_buildable && cause.kind != Cause::Kind::must_exist)
            continue;
        Package& package = site.package(cause.subject.name);
        if (std::ranges::count(listed, &package) > 0) continue;
        listed.push_back(&package);
        std::size_t copies = package.is_virtual ? 0 : list_copies(package, site, all, cause);
        for (const Provider& provider : package.providers)
            copies += list_copies(*provider.package, site, all, cause);
        if (copies == 0 && cause.message.empty())
            cause.verb += ", and there is no external or install of it";
        const bool none_fits =
            cause.kind == Cause::Kind::must_exist && cause.rejected.size() == copies;
        if (none_fits && package.is_compiler && cause.message.empty())
            cause.message = "`weft compiler find` adds compilers";
    }
}

}  // namespace weft::solve

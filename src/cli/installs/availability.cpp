#include "cli/installs/availability.hpp"

#include <array>

#include "build/plan.hpp"
#include "cache/catalog.hpp"
#include "cli/context/context.hpp"
#include "store/store.hpp"

namespace weft::cli {

std::string_view state_name(Availability availability) {
    constexpr std::array names{"to_build", "cached",   "installed",
                               "upstream", "external", "unneeded"};
    return names.at(static_cast<std::size_t>(availability));
}

std::map<std::string, Availability> availability_below(const std::vector<spec::NodePtr>& roots,
                                                       Context& context) {
    const store::Store& store = context.store();
    const auto as_it_is = [&](const spec::Node& node) {
        if (node.external) return Availability::external;
        if (store.is_upstream(node)) return Availability::upstream;
        return store.has(node) ? Availability::installed : Availability::unneeded;
    };
    std::map<std::string, Availability> found;
    for (const spec::NodePtr& node : spec::postorder(roots)) found[node->hash] = as_it_is(*node);

    const auto is_there = [&](const spec::Node& node) {
        return found.at(node.hash) != Availability::unneeded;
    };
    const build::Cached cached{
        [&](const spec::Node& node) { return context.catalog().lists(node); }};
    for (const build::Step& step :
         build::make_plan(roots, is_there, build::Scope::everything, cached)) {
        if (step.action == build::Step::Action::build)
            found[step.node->hash] = Availability::to_build;
        if (step.action == build::Step::Action::unpack)
            found[step.node->hash] = Availability::cached;
    }
    return found;
}

}  // namespace weft::cli

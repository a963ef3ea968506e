#include "solve/twins.hpp"

#include <algorithm>

namespace weft::solve {
namespace {

bool are_twins(const spec::Node& a, const spec::Node& b) {
    const auto same_edge = [](const spec::Dependency& x, const spec::Dependency& y) {
        return x.node->hash == y.node->hash && x.types == y.types;
    };
    const auto prefix = [](const spec::Node& node) {
        return node.external ? std::optional(node.external->prefix) : std::nullopt;
    };
    return a.name == b.name && a.repo == b.repo && a.version == b.version &&
           a.variants == b.variants && a.flags == b.flags && a.patches == b.patches &&
           a.arch == b.arch && prefix(a) == prefix(b) &&
           std::ranges::equal(a.dependencies, b.dependencies, same_edge);
}

}  // namespace

const spec::NodePtr& twin_of(const spec::NodePtr& node, const std::vector<spec::NodePtr>& known) {
    const auto found =
        std::ranges::find_if(known, [&](const auto& other) { return are_twins(*node, *other); });
    return found == known.end() ? node : *found;
}

}  // namespace weft::solve

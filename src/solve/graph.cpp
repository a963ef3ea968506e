#include "solve/graph.hpp"

#include <algorithm>

namespace weft::solve {
namespace {

auto* find_in(auto& range, const auto& key, auto projection) {
    const auto found = std::ranges::find(range, key, projection);
    return found == range.end() ? nullptr : &*found;
}

}  // namespace

bool VariantVars::is_open() const {
    return std::ranges::any_of(definitions, &recipe::VariantDef::open);
}

ValueVars* VariantVars::find(std::string_view text) {
    return find_in(values, text, &ValueVars::text);
}

VariantVars* Slot::variant(std::string_view name) {
    return find_in(variants, name, &VariantVars::name);
}

Need* Slot::need(const Package& target_package) {
    return find_in(needs, &target_package, &Need::target);
}

spec::DepTypes Need::types(const Assignment& model) const {
    spec::DepTypes result = 0;
    for (const Reason& reason : reasons) {
        if (model[reason.holds]) result |= reason.types;
    }
    return result;
}

const Option& Need::taken(const Assignment& model) const {
    return *std::ranges::find_if(options, [&](const Option& o) { return model[o.taken]; });
}

}  // namespace weft::solve

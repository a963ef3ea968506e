// What the settings ask about an install, some of which only its recipe knows.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "modules/settings.hpp"
#include "recipe/catalog.hpp"
#include "spec/node.hpp"

namespace weft::modules {

class Matcher {
public:
    explicit Matcher(const recipe::Catalog& catalog);

    // Null if it is gone or broken: the install still gets a module.
    [[nodiscard]] const recipe::Recipe* recipe_of(const spec::Node& node) const;
    [[nodiscard]] bool is_compiler(const spec::Node& node) const;

    // The name of a virtual matches its providers.
    [[nodiscard]] bool matches(const spec::Node& node, const spec::Spec& wanted) const;
    [[nodiscard]] bool matches_any(const spec::Node& node,
                                   const std::vector<spec::Spec>& wanted) const;
    // The node matches, or `wanted` names something in its graph that does.
    [[nodiscard]] bool contains(const spec::NodePtr& node, const spec::Spec& wanted) const;

    template <class T>
    [[nodiscard]] const T* first(const spec::Node& node, const BySpec<T>& choices) const {
        const auto found = std::ranges::find_if(
            choices, [&](const auto& choice) { return matches(node, choice.first); });
        return found == choices.end() ? nullptr : &found->second;
    }

private:
    const recipe::Catalog& catalog_;
    std::vector<std::string_view> compilers_;
};

}  // namespace weft::modules

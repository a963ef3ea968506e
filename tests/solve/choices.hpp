// For the brute force: every form that each package of a small world can take, listed outright.
#pragma once

#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "solve/kept.hpp"
#include "solve/world.hpp"

namespace weft::solve {

// A world that names a package or variant that it does not have.
struct Malformed : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Choice {
    enum class Source : std::uint8_t { built, external, installed };

    Source source = Source::built;
    spec::Version version;
    std::map<std::string, std::set<std::string>, std::less<>> values;
    spec::NodePtr install;
    bool is_versionless = false;  // built, in spite of having no version to build

    // The definitions in force.
    std::vector<const recipe::VariantDef*> variants;
    long version_cost = 0;
    bool is_deprecated = false;

    [[nodiscard]] bool is_built() const { return source == Source::built; }
    [[nodiscard]] bool has(const spec::Spec& attributes) const;
    [[nodiscard]] std::string str() const;
};

Choice choice_of(const spec::Node& node);

std::vector<Choice> choices_for(const recipe::Recipe& recipe, const Stage& stage, const Kept& kept);

// The package's entry in packages.yaml, or an empty one.
const config::Package& settings_for(std::string_view name, const Stage& stage);

}  // namespace weft::solve

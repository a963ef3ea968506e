// For the brute force: a small world's directives and settings, with every name looked up and
// every constraint turned into the set of choices that meet it.
#pragma once

#include <bitset>
#include <vector>

#include "solve/choices.hpp"

namespace weft::solve {

constexpr std::size_t most_names = 16;
using Names = std::bitset<most_names>;  // packages and virtuals, by their place in the rulebook

// What one node of a spec asks of one package or virtual.
struct Ask {
    std::size_t name = 0;
    std::vector<bool> met_by;  // for each choice; of a virtual, for each of its versions
    std::vector<spec::Variant> variants;
    spec::VersionSet versions;

    bool operator==(const Ask&) const = default;
};

// A spec: the ask of the package itself, then those after `^`.
using Asks = std::vector<Ask>;

struct Entry {
    struct Dependency {
        Ask ask;
        Asks when;
        bool is_build_only = false;
    };
    struct Requirement {
        std::vector<Asks> alternatives;  // an empty one always holds
        Asks when;
        bool exactly_one = false;
    };
    struct Provision {
        Ask ask;
        Asks when;
    };

    std::string name;
    const recipe::Recipe* recipe = nullptr;  // null for a virtual
    std::vector<Choice> choices;
    std::vector<Dependency> dependencies;
    std::vector<std::pair<Asks, Asks>> conflicts;
    std::vector<Requirement> requirements;
    std::vector<Provision> provides;
    // From packages.yaml or the request, in place of the recipe's.
    std::map<std::string, std::set<std::string>, std::less<>> defaults;
    std::map<std::size_t, long> provider_costs;
};

struct Rulebook {
    // A virtual is taken to have the versions 1 to this.
    static constexpr int virtual_versions = 3;

    explicit Rulebook(const Stage& stage);

    [[nodiscard]] std::size_t index_of(std::string_view name) const;

    std::vector<Entry> entries;  // packages, then virtuals
    std::size_t packages = 0;
    std::vector<Asks> request;

private:
    [[nodiscard]] Ask ask(const spec::Spec& spec, std::string_view owner) const;
    [[nodiscard]] Asks asks(const spec::Spec& spec, std::string_view owner) const;
    void read_recipe(Entry& entry) const;
    void read_settings(Entry& entry, const config::Package& settings) const;
    void rank_providers(Entry& entry, const Stage& stage) const;
};

}  // namespace weft::solve

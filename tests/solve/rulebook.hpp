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

// The number of a choice that is the search's to make, for a constraint that is not kept.
using Whim = std::optional<std::size_t>;

// A node of the request.
struct Wish {
    Ask ask;                 // the parts that are kept
    std::vector<Ask> hopes;  // the others
    Whim whim;               // whether a `^name` has to be there
    bool must_be_linked = true;
    bool must_be_direct = false;
};

struct Entry {
    struct Dependency {
        Ask ask;
        Asks when;
        bool is_build_only = false;
        Whim whim;
    };
    struct Requirement {
        std::vector<Asks> alternatives;  // an empty one always holds
        Asks when;
        bool exactly_one = false;
        bool is_kept = true;
    };
    struct Provision {
        Ask ask;
        Asks when;
        bool limits_version = true;
    };

    std::string name;
    const recipe::Recipe* recipe = nullptr;  // null for a virtual
    std::vector<Choice> choices;
    std::set<spec::Version> versions;  // that are not ruled out as deprecated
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

    Rulebook(const Stage& stage, Kept constraints);

    [[nodiscard]] std::size_t index_of(std::string_view name) const;
    // `spec` without versions that the package lacks, unless that it lacks them is kept.
    [[nodiscard]] spec::Spec excused(spec::Spec spec, std::string_view owner) const;

    Kept kept;
    std::vector<Entry> entries;  // packages, then virtuals
    std::size_t packages = 0;
    std::vector<std::vector<Wish>> request;  // each root, then what follows its `^`
    std::size_t whims = 0;

private:
    [[nodiscard]] Ask ask(const spec::Spec& spec, std::string_view owner) const;
    [[nodiscard]] Asks asks(const spec::Spec& spec, std::string_view owner) const;
    Wish wish(const spec::Spec& node, const Cause::Place& place);
    void read_recipe(Entry& entry);
    void allow_any_edge(Entry& entry);
    void read_settings(Entry& entry, const config::Package& settings) const;
    void rank_providers(Entry& entry, const Stage& stage) const;
};

}  // namespace weft::solve

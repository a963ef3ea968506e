// Every graph that the formula can describe, as the literals that describe it.
//
// A Slot is a place for one node. A Need is a slot's possible dependency on one name. Both are made
// when first mentioned and filled in later, so each literal here is valid from the start.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>
#include <utility>

#include "solve/ladder.hpp"
#include "solve/package.hpp"

namespace weft::solve {

struct Need;
struct Slot;

// "`head` holds only if one of `reasons` does", where recipes not yet read may add reasons. Until
// it is known that none can, `rumour` stands for them.
struct Support {
    Lit head;
    const Package* subject = nullptr;
    std::vector<std::string_view> by;  // who may add reasons; if empty, any dependent of `subject`
    spec::DepTypes through = spec::dep::all;  // that dependent's types of dependency on it
    Lits reasons;
    std::size_t written = 0;  // how many of them are in a clause
    Lit rumour;               // `head` itself until the first clause; `no` once closed
    bool open = true;
    bool queued = false;
};

struct ValueVars {
    std::string_view text;
    Lit holds;
    Support* asked = nullptr;  // a value that somebody asks for costs nothing
};

struct VariantVars {
    std::string_view name;
    std::span<const recipe::VariantDef> definitions;  // none if only installs have it
    Lits chosen;                                      // for each definition: it is the one in force
    Lit defined = no;
    std::vector<ValueVars> values;
    bool is_switch = false;  // always there, with two values: one variable serves for both
    bool steered = false;    // something likely asks for a value

    [[nodiscard]] bool is_open() const;
    ValueVars* find(std::string_view text);
};

// Who wrote a constraint. Compiler flags are applied in this order.
struct Author {
    enum class Kind : std::uint8_t { dependent, requirement, request };

    Kind kind = Kind::dependent;
    const Package* package = nullptr;
};

// Flags and automatic variants: a node has them if and only if it is asked to.
struct Extras {
    Lit condition;
    const spec::Spec* spec;
    Author author;
};

// Candidates that differ in nothing but the hashes of their dependencies.
struct Lookalikes {
    const spec::Node* example;
    std::vector<std::size_t> members;
    Lit chosen;
};

struct Slot {
    enum class Stage : std::uint8_t {
        stub,       // nothing is known of it
        described,  // its attributes, candidates and rules are encoded
        complete,   // and so is what building it takes
    };

    Package* package = nullptr;
    std::size_t copy = 0;
    Stage stage = Stage::stub;
    bool priced = false;  // its variants' costs are in the objective

    Lit present;
    Lit built = no;  // see Encoder::built
    Lit root = no;
    Support* parents = nullptr;
    int cycles = 0;         // how many it has been found in
    bool is_pivot = false;  // all cycles through it are forbidden

    Ladder version, target, os, build_set;
    std::vector<std::string_view> oses;
    std::vector<VariantVars> variants;
    std::vector<Extras> extras;

    std::unordered_map<std::string_view, Lit> by_hash;
    Lits reused;  // for each of the package's candidates
    std::vector<Lookalikes> lookalikes;
    Lit used_as_library = no;  // compilers only

    std::vector<const Package*> may_need;  // sorted
    std::deque<Need> needs;
    std::vector<std::pair<Need*, std::size_t>> incoming;  // and which of its options this is
    std::vector<std::pair<Slot*, Lit>> mentioned;         // a root's `^` specs

    std::unordered_map<const spec::Spec*, Lit> tested;
    std::vector<std::function<void()>> deferred;  // until it is described

    VariantVars* variant(std::string_view name);
    Need* need(const Package& target_package);
};

struct Reason {
    Lit holds;
    spec::DepTypes types = 0;
    const spec::Spec* when = nullptr;  // if that speaks of other dependencies
    const Need* via = nullptr;         // the virtual that the package provides
    bool extends = false;
};

struct Option {
    Slot* slot;
    Lit taken;
    bool targets_tied = false;  // the two ends' targets are related in the formula
};

struct Need {
    Slot* parent = nullptr;
    Package* target = nullptr;
    Lit holds;
    std::vector<Option> options;  // the package's copies, or the virtual's providers
    std::vector<Reason> reasons;
    std::vector<std::pair<spec::DepTypes, Lit>> typed;

    [[nodiscard]] spec::DepTypes types(const Assignment& model) const;
    [[nodiscard]] const Option& taken(const Assignment& model) const;
};

struct Virtual {
    struct Offer {
        Slot* slot;
        long rank;
        Lit provides;
        Support* users = nullptr;  // where several may provide at once
        std::vector<std::pair<long, std::span<const Lit>>> rule_costs;  // of a language, per user
    };

    Package* package = nullptr;
    Lit present;
    Support* users = nullptr;
    std::vector<Offer> offers;
    std::vector<Need*> needs;
    Support* linked = nullptr;  // by a node in the roots' set; made only if the user names it
    std::size_t needs_linked = 0;
    Lits by_roots;                                         // that a root provides it
    std::vector<std::pair<spec::VersionSet, Lit>> ranges;  // "its version is in this one"
};

// The slots that lie below some sources, through edges of given types.
struct Reach {
    spec::DepTypes through = 0;
    bool exact = false;  // also false for all other slots, which costs a Support each
    bool skips_compilers = false;
    std::unordered_map<const Slot*, Lit> marks;
    std::unordered_map<const Slot*, Support*> supports;  // if exact
    std::function<void(Need&)> on_edge;                  // called once for each possible edge
    std::size_t needs_seen = 0;
};

// Several nodes of one package, or providers of one virtual, which no unification set may mix.
struct Rivalry {
    struct Sighting {
        Slot* slot;
        Lit sees;  // it has the rival among what it links to or runs
        std::size_t incoming_seen = 0;
    };
    struct Rival {
        std::deque<Sighting> sightings;
        std::unordered_map<const Slot*, Sighting*> by_slot;
        Lits in_set;  // the roots' set, then each build set
    };

    const Package* package = nullptr;
    std::vector<Rival> rivals;
    std::size_t needs_seen = 0;
};

}  // namespace weft::solve

// The `packages`, `concretizer` and `toolchains` sections, as the solver reads them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "spec/node.hpp"
#include "spec/spec.hpp"

namespace weft::config {

// One entry under `require`, `prefer` or `conflict`. The last two have one alternative.
struct Requirement {
    enum class Kind { one_of, any_of, prefer, conflict };

    Kind kind = Kind::one_of;
    std::vector<spec::Spec> alternatives;
    spec::Spec when;
    std::string message;
    Origin origin;
};

struct External {
    struct Dependency {
        std::string id;  // of another external; or else
        spec::Spec spec;
        spec::DepTypes types = 0;
        std::vector<std::string> virtuals;
    };

    spec::Spec spec;
    spec::External location;
    std::vector<spec::Flag> compiler_flags;  // extra_attributes:flags
    std::string id;
    std::vector<Dependency> dependencies;
    // A tool that weft found by itself. It serves the embedded recipes only.
    bool found_automatically = false;
    Origin origin;

    [[nodiscard]] spec::Version version() const;  // throws an Error unless the spec names one
    // Whether `node` was made from this entry, or from one that said the same.
    [[nodiscard]] bool describes(const spec::Node& node) const;
};

// A version that the site adds to a recipe, or gives a source of its own.
struct SiteSource {
    spec::Version version;
    std::string id;  // enters the hash, as recipe::VersionDef::source_id does
    std::string commit;
    bool from_git = false;
    std::optional<bool> preferred;  // unset, these are as the recipe has them
    std::optional<bool> deprecated;
    std::string fetch;  // a JSON object: the keywords of version(), and `prepare`
    Origin origin;
};

struct Package {
    std::optional<bool> buildable;
    Origin buildable_origin;
    std::vector<spec::VersionSet> versions;  // most preferred first
    std::optional<spec::Spec> variants;
    std::vector<std::string> targets;
    Origin versions_origin, variants_origin, targets_origin;
    std::vector<Requirement> requirements;  // `require`, then `prefer`, then `conflict`
    std::vector<External> externals;
    std::vector<SiteSource> sources;                // one a version
    std::map<std::string, std::string> attributes;  // package_attributes, each as JSON
    std::string git;                                // the one of them that a solve needs
};

struct Packages {
    Package all;
    std::map<std::string, Package, std::less<>> named;  // packages and virtuals
    std::map<std::string, std::vector<std::string>, std::less<>> providers;  // of `all`
    // Where the first of each list is named, unless that is in the defaults.
    std::map<std::string, Origin, std::less<>> provider_origins;

    [[nodiscard]] const Package* find(std::string_view name) const;
};

struct Concretizer {
    enum class Reuse { none, dependencies, all };
    enum class Duplicates { none, minimal, full };

    // The store, or the binary caches.
    struct ReuseSource {
        bool is_used = true;
        std::vector<spec::Spec> include;  // when not empty, only what matches one of them
        std::vector<spec::Spec> exclude;
    };

    Reuse reuse = Reuse::all;
    ReuseSource from_store;
    ReuseSource from_caches;
    bool unify = true;
    bool unify_when_possible = false;  // `unify` is then false
    bool force = false;                // an environment is solved afresh each time
    bool generic_targets = false;
    bool host_compatible = true;
    Duplicates duplicates = Duplicates::minimal;
    int default_max_dupes = 1;
    std::map<std::string, int, std::less<>> max_dupes;
    bool compiler_mixing = true;
    std::vector<std::string> compiler_mixing_for;  // the exceptions, when it is off
    bool complete_externals = true;  // give an external's unstated variants their defaults
    bool allow_deprecated = false;   // config:deprecated
    bool prefer_at_hand = false;
};

// A toolchain's name stands for the edges of its spec.
using Toolchains = std::map<std::string, spec::Spec, std::less<>>;

}  // namespace weft::config

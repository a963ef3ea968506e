// The solver: a pure function from a request and its circumstances to the best concrete graph.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "config/packages.hpp"
#include "host/host.hpp"
#include "recipe/catalog.hpp"
#include "solve/cause.hpp"
#include "spec/node.hpp"

namespace weft::solve {

enum class Tests { none, roots, all };

// What must hold of one package, though nobody asks for it.
struct Supposition {
    spec::Spec spec;
    std::string provides;  // a virtual that it alone must provide, or empty
};

// Something that a build would have to fetch: a release, a resource or a patch.
struct SourceRef {
    std::string_view package;
    std::string_view version;  // only of a release
    std::string_view id;       // as recipe::VersionDef::source_id
};

struct Problem {
    std::vector<spec::Spec>
        roots;  // solved together; each `/hash` is whole, and installed or cached
    Tests tests = Tests::none;
    const recipe::Catalog& catalog;
    const config::Packages& packages;
    const config::Concretizer& concretizer;
    const config::Toolchains& toolchains;
    // Beside the settings' own. Each is about the package that it names, or else about all.
    std::vector<config::Requirement> fitted;
    host::Host host;
    // The C library that a compiler links against.
    std::function<std::optional<host::Libc>(const spec::Node& compiler)> libc_of;
    // The installs of one package, in a stable order.
    std::function<std::vector<spec::NodePtr>(std::string_view name)> installed;
    // The same, in binary caches. May be unset.
    std::function<std::vector<spec::NodePtr>(std::string_view name)> cached;
    // The host's copies of an embedded library that has no configured external. May be unset.
    std::function<std::vector<config::External>(std::string_view name)> search_host;
    // The commit that a version's branch or tag is at now, if that can be learnt. May be unset.
    std::function<std::optional<std::string>(const recipe::Recipe&, const spec::Version&,
                                             const recipe::VersionDef*)>
        commit_of;
    std::vector<Origin> origins;         // of each root, unless all are from the command line
    std::vector<spec::NodePtr> offered;  // may be reused, whatever the settings say
    bool explains = true;                // else a refusal comes without its causes, and sooner
    std::size_t patience = 0;            // the most Effort::work, if it is not 0
    std::optional<Supposition> supposed;
    // If set, the answer does without as many sources that are not at hand as it can.
    std::function<bool(const SourceRef&)> is_at_hand;

    // The same under other settings.
    [[nodiscard]] Problem under(const config::Packages& others,
                                const config::Concretizer& other) const {
        return {roots,   tests,    catalog,   others,   other,       toolchains, fitted,
                host,    libc_of,  installed, cached,   search_host, commit_of,  origins,
                offered, explains, patience,  supposed, is_at_hand};
    }
};

struct Criterion {
    std::string_view name;
    long built = 0;  // over the nodes to build, or over all where the criterion makes no difference
    std::optional<long> reused;
};

struct Timer {
    std::string_view name;
    double seconds = 0;
};

struct Effort {
    std::size_t recipes = 0;  // that were read
    std::size_t variables = 0;
    std::size_t clauses = 0;
    std::size_t calls = 0;  // to the SAT solver
    std::size_t work = 0;   // a clock that reads the same on every run: about 5 million a second
};

struct Solution {
    std::vector<spec::NodePtr> roots;  // one for each root asked for; none if there is no solution
    std::vector<Cause> causes;         // why there is none
    std::vector<Criterion> criteria;
    std::vector<std::string> warnings;
    std::vector<Timer> timers;
    Effort effort;
    std::vector<spec::NodePtr> not_at_hand;  // to be built, though Problem::is_at_hand says no
    bool gave_up = false;  // out of patience, so there may be a solution after all
};

// Throws an Error for a request that names an unknown package or variant.
Solution solve(const Problem& problem);

}  // namespace weft::solve

// One of the constraints that cannot hold together, as data: like causes are merged before they are
// read, and some can be turned into a change that the user could make.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "spec/spec.hpp"

namespace weft::solve {

// It reads "SUBJECT verb OBJECT or OBJECT: message". Either side may be missing.
struct Cause {
    enum class Kind : std::uint8_t {
        request,       // one attribute of a node of the request
        mention,       // `^name` must be in the graph
        supposition,   // what `why-not` tries
        dependency,    // `depends_on`, or a compiler's runtime rule
        only_when,     // there is no edge unless some directive gives it
        no_other_way,  // sums up why `^name` can only be a direct dependency
        conflict,
        requirement,  // `requires`, or a `require` or `conflict` setting
        provision,
        variant,  // it exists, or has a value, only under a condition
        sticky,
        no_version,
        deprecated,
        not_buildable,    // by a setting
        must_exist,       // there is nothing to build, or it is a compiler
        compiler_mixing,  // the setting
        rule,             // one of the solver's own
    };

    // Where in Problem::roots a `request` or `mention` stands, once toolchains are expanded.
    struct Place {
        std::size_t root = 0;
        std::optional<std::size_t> edge;

        bool operator==(const Place&) const = default;
    };

    spec::Spec subject;
    std::string verb;
    std::vector<spec::Spec> objects;
    Origin origin;
    std::string message;      // a recipe's or setting's own
    bool configured = false;  // the origin is a setting
    Place place;
    Kind kind = Kind::rule;
    std::vector<std::string> rejected;  // each copy that exists, and what is wrong with it

    [[nodiscard]] bool is_asked() const { return kind == Kind::request || kind == Kind::mention; }
    [[nodiscard]] std::string text() const;
};

std::string_view name_of(Cause::Kind kind);

// `spec` as a statement about `package`.
spec::Spec about(std::string_view package, spec::Spec spec = {});

// A node's own attributes and `%` edges, one a spec, so that only those that matter are named.
std::vector<spec::Spec> parts_of(const spec::Spec& node);

}  // namespace weft::solve

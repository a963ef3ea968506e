// Abstract specs: constraints as users, recipes and settings write them. Concrete ones are Nodes.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "spec/version.hpp"

namespace weft::spec {

using DepTypes = std::uint8_t;
namespace dep {
constexpr DepTypes link = 1, run = 2, build = 4, test = 8, all = 15;
}
DepTypes parse_deptypes(std::string_view names);              // "build,link", or "all"
std::vector<std::string_view> deptype_names(DepTypes types);  // in alphabetical order

// The parser refuses longer text, more `^` and `%`, and `when=` nested deeper.
constexpr std::size_t max_spec_length = 65536;
constexpr std::size_t max_spec_edges = 1024;
constexpr int max_when_depth = 8;

// The package that an old compiler name means ("clang" is "llvm"), and back. Others are unchanged.
std::string_view compiler_package(std::string_view legacy_name);
std::string_view legacy_compiler_name(std::string_view package);

struct Variant {
    enum class Kind : std::uint8_t { boolean, single, multi };

    std::string name;
    std::vector<std::string> values;  // sorted; "true" or "false" for a boolean; none for `name=*`
    Kind kind = Kind::multi;          // text alone cannot tell single from multi
    bool exact = false;               // no other values: `:=`, booleans, and every Node's variants
    bool propagate = false;

    [[nodiscard]] std::string str() const;  // "+shared", "fabrics:=ofi,ucx"
    [[nodiscard]] bool satisfies(const Variant& other) const;
    [[nodiscard]] bool intersects(const Variant& other) const;
    bool operator==(const Variant&) const = default;
};

// One compiler flag. `cflags='-g -O'` gives two, in that order, of one group.
struct Flag {
    std::string kind;  // cflags, cppflags, cxxflags, fflags, ldflags or ldlibs
    std::string value;
    std::string group;  // the whole list it was written in
    bool propagate = false;

    bool operator==(const Flag&) const = default;
};

// Empty fields are unconstrained. In an abstract spec the target may be a list of ranges.
struct Arch {
    std::string platform;
    std::string os;
    std::string target;

    bool operator==(const Arch&) const = default;
};

struct Edge;

struct Spec {
    std::string name;  // empty when anonymous
    std::string repo;  // the namespace
    std::string hash;  // the prefix after `/`
    VersionSet versions;
    std::vector<Variant> variants;  // sorted by name
    std::vector<Flag> flags;
    Arch arch;
    std::vector<Edge> edges;  // every `^` hangs from the root; a `%` from the node before it

    // One spec. Throws an Error that points at the offending character.
    static Spec parse(std::string_view text);
    // Any number of specs: each name that follows no `^` or `%` starts a new one.
    static std::vector<Spec> parse_all(std::string_view text);
    // The same, for a command's arguments, where the shell has taken the quotes off `cflags=-g -O`.
    static std::vector<Spec> parse_arguments(const std::vector<std::string>& arguments);

    [[nodiscard]] std::string str() const;
    [[nodiscard]] bool empty() const;
    [[nodiscard]] const Variant* variant(std::string_view variant_name) const;
    [[nodiscard]] bool satisfies(const Spec& other) const;
    [[nodiscard]] bool intersects(const Spec& other) const;
    // Adds `other`'s constraints and says whether any was new. Throws an Error if they clash.
    bool constrain(const Spec& other);

    friend bool operator==(const Spec& a, const Spec& b);
};

struct Edge {
    Spec spec;
    bool direct = false;     // `%`, not `^`
    bool propagate = false;  // `%%`
    DepTypes types = 0;      // 0 when unconstrained
    std::vector<std::string> virtuals;
    std::shared_ptr<const Spec> when;  // null when unconditional
};

}  // namespace weft::spec

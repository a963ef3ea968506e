// The `modules` section, as one set and one kind of module file see it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "config/modules.hpp"
#include "env/changes.hpp"
#include "spec/spec.hpp"

namespace weft::modules {

enum class Kind : std::uint8_t { tcl, lmod };

constexpr const char* name_of(Kind kind) {
    return kind == Kind::tcl ? "tcl" : "lmod";
}

// Text with {fields}. Whether they exist is known only with a node at hand, so it keeps its place.
struct Pattern {
    std::string text;
    Origin origin;
};

template <class T>
using BySpec = std::vector<std::pair<spec::Spec, T>>;

// Which dependencies are meant.
enum class Reach : std::uint8_t { none, run, direct, all };

struct Edit {
    env::Change::Kind kind = env::Change::Kind::set;
    Pattern name;
    Pattern value;
};

// What stands under `all`, or under a spec.
struct Rule {
    bool starts_afresh = false;  // `SPEC::`
    std::optional<Reach> autoload;
    std::optional<Reach> prerequisites;
    std::vector<Pattern> conflicts;
    std::vector<std::string> loads;
    BySpec<Pattern> suffixes;
    std::vector<std::string> dropped_variables;
    std::vector<Edit> edits;

    void add(const Rule& later);
};

struct Settings {
    std::string set;
    Kind kind = Kind::tcl;
    std::filesystem::path root;
    std::vector<std::filesystem::path> upstream_roots;  // of modules that are used as they are
    bool arch_folder = true;
    std::string view;  // of the environment, if prefixes are to be named through one
    std::vector<config::Inspection> inspections;

    std::size_t hash_length = 7;
    BySpec<Pattern> projections;  // the first that matches; the last matches all
    std::vector<spec::Spec> include, exclude, defaults;
    bool exclude_implicits = false;
    bool hide_implicits = false;
    BySpec<Rule> rules;  // each that matches, in this order

    std::vector<spec::Spec> core_compilers, core_specs;
    std::vector<std::string> hierarchy;  // the order of its folders; "compiler" is among them
    BySpec<std::vector<std::string>> left_out_of_hierarchy;
};

// Throws an Error for a mistake in the section, or if there is no such set.
Settings read_settings(const config::Scopes& scopes, const std::string& set, Kind kind);

// Reads every set, for the errors and warnings.
void check_settings(const config::Scopes& scopes);

// One for each kind under each set's `enable`.
std::vector<Settings> read_enabled(const config::Scopes& scopes);

}  // namespace weft::modules

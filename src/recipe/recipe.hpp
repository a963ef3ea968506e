// What one package.py declares, inherited directives included.
//
// Text is viewed in the mapped index. Specs are kept once per recipe and parsed when first used,
// since a solve reads few of them.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "spec/spec.hpp"

namespace weft::recipe {

// A position in Recipe::specs.
using SpecId = std::uint32_t;
constexpr SpecId always = 0;  // the empty spec

// Where a directive was called: the recipe, or a base class's file.
struct Place {
    std::string_view file;
    std::uint32_t line = 0;
};

struct VersionDef {
    std::string_view version;
    bool preferred = false;
    bool deprecated = false;
    std::string_view commit;     // when the directive pins one
    bool from_git = false;       // fetched by commit, tag or branch
    std::string_view source_id;  // names the bytes: a checksum, or a git URL and ref
    Place place;
};

struct VariantDef {
    struct Value {
        std::string_view text;  // booleans are "true" and "false"
        SpecId when = always;   // of conditional(); those that can never hold are left out
    };

    std::string_view name;
    SpecId when = always;
    spec::Variant::Kind kind = spec::Variant::Kind::boolean;
    bool sticky = false;
    std::vector<std::string_view> defaults;
    std::vector<Value> values;  // in the order written
    bool open = false;          // takes values that are not listed: `values=str`, a callable
    bool validated = false;     // has Python code that Catalog::rejection must ask
    std::vector<std::vector<std::string_view>> disjoint_sets;  // values may not mix across them
    std::string_view description;
    Place place;
};

struct PatchDef {
    std::string_view sha256;
    SpecId when = always;
    std::uint32_t order = 0;  // Spack's ordering key is (owner, order)
    std::string_view owner;   // the package whose directive it is
    std::string_view how;     // level, folder and direction, as one text for the hash
    Place place;
    std::string_view source_id;  // the checksum of what is downloaded; empty for a file
};

struct DependencyDef {
    SpecId spec = always;
    SpecId when = always;
    spec::DepTypes types = 0;
    bool extends = false;
    std::vector<PatchDef> patches;  // put on the dependency; their `when` speaks of it
    Place place;
};

struct ConflictDef {
    SpecId spec = always;
    SpecId when = always;
    std::string_view message;
    Place place;
};

struct RequirementDef {
    std::vector<SpecId> alternatives;
    SpecId when = always;
    bool exactly_one = true;
    std::string_view message;
    Place place;
};

struct ProvidesDef {
    std::vector<SpecId> virtuals;  // several must be provided together
    SpecId when = always;
    Place place;
};

struct ResourceDef {
    SpecId when = always;
    std::string_view source_id;
};

class SpecTable {
public:
    SpecTable() = default;
    explicit SpecTable(std::vector<std::string_view> texts)
        : texts_(std::move(texts)), parsed_(texts_.size()) {}

    [[nodiscard]] std::size_t size() const { return texts_.size(); }
    [[nodiscard]] std::string_view text(SpecId id) const { return texts_[id]; }
    const spec::Spec& operator[](SpecId id) const {
        auto& slot = parsed_[id];
        if (!slot) slot = std::make_unique<spec::Spec>(spec::Spec::parse(texts_[id]));
        return *slot;
    }

private:
    std::vector<std::string_view> texts_;  // as Spec::str() prints them
    mutable std::vector<std::unique_ptr<spec::Spec>> parsed_;
};

struct LicenseDef {
    std::string_view identifier;
    SpecId when = always;
};

// What is said of a package for people to read.
struct About {
    std::string_view description;
    std::string_view homepage;
    std::string_view build_class;  // "CMakePackage"
    std::vector<std::string_view> maintainers;
    std::vector<LicenseDef> licenses;
};

struct Recipe {
    std::string_view name;
    std::string_view repo;  // the namespace
    std::string_view file;
    std::string_view code_hash;  // of the code, without comments and directives
    bool embedded = false;       // belongs to weft's own repository
    bool has_code = true;
    bool has_runtime_rules = false;
    bool is_python_module = false;  // derives from PythonExtension
    std::vector<std::string_view> tags;
    std::string_view git;  // the package's repository, if it names one
    About about;
    SpecTable specs;

    std::vector<VersionDef> versions;  // newest first
    // Grouped by name. Among one name's definitions, the later of two that hold wins; those that a
    // later one always overrides are left out.
    std::vector<VariantDef> variants;
    std::vector<DependencyDef> dependencies;  // one a directive, unmerged
    std::vector<ConflictDef> conflicts;
    std::vector<RequirementDef> requirements;
    std::vector<ProvidesDef> provides;
    std::vector<PatchDef> patches;
    std::vector<ResourceDef> resources;
};

}  // namespace weft::recipe

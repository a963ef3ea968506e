// Whose a library is, and which need no owner: doctor/linkage.yaml, and the sites' own files.
#pragma once

#include <map>

#include "doctor/loader.hpp"
#include "store/store.hpp"

namespace weft::doctor {

struct Wildcards {
    std::vector<std::string> patterns;

    [[nodiscard]] bool match(const std::string& name) const;
};

struct LinkageRules {
    // Later files are merged over earlier ones, as settings are. None need exist.
    explicit LinkageRules(const std::vector<std::filesystem::path>& files);

    [[nodiscard]] bool is_system(const std::filesystem::path& prefix) const;
    // Its entry under `owns`, and the libraries that bear its name.
    [[nodiscard]] Wildcards libraries_of(const std::string& package) const;
    // Those of them that an external has.
    [[nodiscard]] std::vector<std::filesystem::path> files_of(const spec::Node& external) const;

    Wildcards runtimes;
    Wildcards drivers;
    Wildcards single;
    Wildcards system_prefixes;
    std::map<std::string, Wildcards> owns;
};

// The compilers that built `node`.
std::vector<spec::NodePtr> compilers_of(const spec::Node& node);

// The packages that a node may link to: itself, all below it, and its compilers.
class Owners {
public:
    Owners(const spec::NodePtr& node, const store::Store& store, const LinkageRules& rules);

    [[nodiscard]] spec::NodePtr of(const Load& load) const;  // null if it is none of theirs

private:
    struct Owner {
        spec::NodePtr node;
        std::filesystem::path prefix;
        std::filesystem::path real_prefix;
        Wildcards libraries;
        bool is_system;
    };

    std::vector<Owner> owners_;
};

}  // namespace weft::doctor

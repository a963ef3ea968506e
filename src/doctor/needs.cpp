#include "doctor/needs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace weft::doctor {
namespace {

// Folds the findings that have one message.
class Tally {
public:
    void add(const Finding& finding, const Binary& binary) {
        Entry& entry = entries_.try_emplace(finding.message, Entry{finding}).first->second;
        auto& affected = entry.finding.affected;
        if (finding.node == entry.finding.node) {
            if (entry.files.empty() || entry.files.back() != binary.file)
                entry.files.push_back(binary.file);
        } else if (affected.empty() || affected.back() != finding.node) {
            affected.push_back(finding.node);
        }
    }

    std::vector<Finding> findings() && {
        std::vector<Finding> all;
        for (auto& [message, entry] : entries_) {
            const std::size_t others = entry.files.size() - 1;
            entry.finding.details.push_back("for " + entry.files[0] +
                                            (others == 0 ? "" : " and " + plural(others, "other")));
            all.push_back(std::move(entry.finding));
        }
        return all;
    }

private:
    struct Entry {
        Finding finding;
        std::vector<std::string> files;
    };

    std::map<std::string, Entry> entries_;
};

// Whatever loads a library has loaded its package's other libraries, or has a run path to them.
bool is_sibling(const Load& load, const Binary& binary, const Surveyed& package) {
    return binary.kind != Binary::Kind::program &&
           std::ranges::any_of(package.binaries, [&](const Binary& other) {
               return other.elf.soname == load.name || other.file.filename() == load.name;
           });
}

std::set<std::string> missing_for(const Binary& binary, const Surveyed& package,
                                  const LinkageRules& rules) {
    std::set<std::string> names;
    for (const Load& load : binary.trace.loads) {
        if (load.path.empty() && !rules.drivers.match(load.name) &&
            !is_sibling(load, binary, package)) {
            names.insert(load.name);
        }
    }
    return names;
}

// A vendor ships plug-ins for all that a site might have.
bool is_optional(const Binary& binary, const Surveyed& package) {
    return package.node->external && binary.kind == Binary::Kind::plugin;
}

Finding unloadable(const spec::NodePtr& node, std::string message) {
    return {Finding::Severity::error, "unresolved", node, std::move(message),
            node->external
                ? "install the library that it needs, or load the module that has it"
                : "put that library back, or uninstall the package and install it again"};
}

std::optional<Finding> idle_plugins(const Surveyed& package, const LinkageRules& rules) {
    Finding finding{Finding::Severity::warning, "unresolved", package.node,
                    "has plug-ins that cannot be loaded here",
                    "if you need them, install what they lack, or load the module that has it"};
    for (const Binary& binary : package.binaries) {
        if (!is_optional(binary, package)) continue;
        std::vector<std::string> reasons = binary.trace.complaints;
        if (const auto names = missing_for(binary, package, rules); !names.empty())
            reasons.push_back("no " + join(names, ", "));
        if (!reasons.empty())
            finding.details.push_back(binary.file.filename().native() + ": " + join(reasons, "; "));
    }
    return finding.details.empty() ? std::nullopt : std::optional(finding);
}

}  // namespace

std::vector<Finding> find_unresolved(const Survey& survey, const LinkageRules& rules) {
    Tally tally;
    for (const Surveyed& package : survey) {
        for (const Binary& binary : package.binaries) {
            if (is_optional(binary, package)) continue;
            for (const std::string& name : missing_for(binary, package, rules)) {
                const auto message = fmt::format("needs {}, which the loader cannot find", name);
                tally.add(unloadable(package.node, message), binary);
            }
            for (const std::string& complaint : binary.trace.complaints)
                tally.add(unloadable(package.node, "cannot load " + complaint), binary);
        }
    }
    std::vector<Finding> findings = std::move(tally).findings();
    for (const Surveyed& package : survey) {
        if (auto finding = idle_plugins(package, rules)) findings.push_back(std::move(*finding));
    }
    return findings;
}

std::vector<Finding> find_undeclared(const Survey& survey, const store::Store& store,
                                     const LinkageRules& rules) {
    Tally tally;
    for (const Surveyed& package : survey) {
        if (package.node->external || package.binaries.empty()) continue;
        const Owners owners(package.node, store, rules);
        for (const Binary& binary : package.binaries) {
            for (const Load& load : binary.trace.loads) {
                if (load.path.empty() || !binary.needs_directly(load) ||
                    rules.runtimes.match(load.name) || rules.drivers.match(load.name) ||
                    owners.of(load)) {
                    continue;
                }
                tally.add({Finding::Severity::warning, "undeclared", package.node,
                           fmt::format("loads {}, which none of its dependencies provides",
                                       load.path.native()),
                           "nodes that lack it cannot run this: have the recipe depend on it or "
                           "turn it off, and check LD_LIBRARY_PATH"},
                          binary);
            }
        }
    }
    return std::move(tally).findings();
}

}  // namespace weft::doctor

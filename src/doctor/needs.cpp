#include "doctor/needs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace weft::doctor {
namespace {

// Folds the findings that have one message.
class Tally {
public:
    void add(Finding finding, const Binary& binary) {
        Entry& entry = entries_.try_emplace(finding.message, Entry{finding}).first->second;
        auto& affected = entry.finding.affected;
        if (finding.severity > entry.finding.severity) entry.finding.severity = finding.severity;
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

Finding unloadable(const spec::NodePtr& node, const Binary& binary, std::string message) {
    // A vendor ships plug-ins for all that a site might have.
    const bool is_optional = node->external && binary.kind == Binary::Kind::plugin;
    return {is_optional ? Finding::Severity::warning : Finding::Severity::error, "unresolved", node,
            std::move(message),
            node->external
                ? "install that library, or load the module that provides it"
                : "put that library back, or uninstall the package and install it again"};
}

}  // namespace

std::vector<Finding> find_unresolved(const Survey& survey, const LinkageRules& rules) {
    Tally tally;
    for (const Surveyed& package : survey) {
        for (const Binary& binary : package.binaries) {
            for (const Load& load : binary.trace.loads) {
                if (!load.path.empty() || rules.drivers.match(load.name) ||
                    is_sibling(load, binary, package)) {
                    continue;
                }
                auto message = fmt::format("needs {}, which the loader cannot find", load.name);
                tally.add(unloadable(package.node, binary, std::move(message)), binary);
            }
            for (const std::string& complaint : binary.trace.complaints)
                tally.add(unloadable(package.node, binary, "cannot load " + complaint), binary);
        }
    }
    return std::move(tally).findings();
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

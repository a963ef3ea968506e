#include "doctor/graph.hpp"

#include <algorithm>
#include <set>

#include "doctor/copies.hpp"
#include "doctor/drift.hpp"
#include "doctor/needs.hpp"

namespace weft::doctor {

std::vector<Finding> check_graph(const std::vector<Subject>& subjects, const store::Store& store,
                                 const Libraries& libraries, const LinkageRules& rules) {
    std::vector<Finding> findings = find_deleted(subjects, store);
    const auto add = [&](std::vector<Finding> more) {
        std::ranges::move(more, std::back_inserter(findings));
    };
    add(find_changed(subjects, store, libraries, rules));

    std::set<std::string> broken;
    for (const Finding& finding : findings) {
        if (finding.severity != Finding::Severity::error) continue;
        broken.insert(finding.node->hash);
        for (const spec::NodePtr& node : finding.affected) broken.insert(node->hash);
    }
    const auto is_checked = [&](const spec::Node& node) {
        return !node.external || libraries.describe(node.name);
    };
    // Any external outside the system may have been linked against a copy of its own.
    std::vector<Subject> whole;
    std::ranges::copy_if(subjects, std::back_inserter(whole), [&](const Subject& subject) {
        return !broken.contains(subject.node->hash) &&
               (is_checked(*subject.node) || !rules.is_system(subject.prefix));
    });
    Survey binaries = survey(whole, rules);
    add(find_copies(binaries, rules));

    std::erase_if(binaries, [&](const Surveyed& package) { return !is_checked(*package.node); });
    add(find_unresolved(binaries, rules));
    add(find_undeclared(binaries, store, rules));
    return findings;
}

}  // namespace weft::doctor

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
    std::vector<Subject> whole;
    std::ranges::copy_if(subjects, std::back_inserter(whole), [&](const Subject& subject) {
        const spec::Node& node = *subject.node;
        return !broken.contains(node.hash) && (!node.external || libraries.describe(node.name));
    });

    const Survey binaries = survey(whole, rules);
    add(find_unresolved(binaries, rules));
    add(find_copies(binaries, rules));
    add(find_undeclared(binaries, store, rules));
    return findings;
}

}  // namespace weft::doctor

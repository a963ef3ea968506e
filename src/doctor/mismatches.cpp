#include "doctor/mismatches.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"

namespace weft::doctor {
namespace {

Answer answer_to(const Mismatch::Term& term, const spec::Node& node,
                 std::span<const Report> reports) {
    const spec::Node* holder = term.package.empty() ? &node : node.find(term.package);
    for (const Report& report : reports) {
        if (holder == nullptr || report.subject.node->hash != holder->hash) continue;
        if (const Row* row = report.row(term.capability)) return row->built.answer;
        throw Error(term.origin,
                    fmt::format("{} has no capability '{}'", holder->name, term.capability));
    }
    return Answer::unknown;
}

bool applies(const Mismatch& rule, const spec::Node& node, std::span<const Report> reports) {
    const auto all_are = [&](const std::vector<Mismatch::Term>& terms, Answer answer) {
        return std::ranges::all_of(
            terms, [&](const auto& term) { return answer_to(term, node, reports) == answer; });
    };
    const auto is_met = [&](const spec::Spec& condition) { return node.satisfies(condition); };
    return is_met(rule.when) && std::ranges::none_of(rule.unless, is_met) &&
           all_are(rule.with, Answer::yes) && all_are(rule.without, Answer::no);
}

}  // namespace

std::vector<Report> foresee(std::span<const Subject> subjects, Libraries& libraries) {
    std::vector<Report> reports;
    for (const Subject& subject : subjects) {
        const Library* library = libraries.find(subject.node->name);
        if (library == nullptr) continue;
        Report& report = reports.emplace_back(Report{subject});
        for (const Capability& each : library->capabilities)
            report.rows.push_back({.capability = each.name, .built = {each.expected(subject)}});
    }
    return reports;
}

std::vector<Finding> find_mismatches(std::span<const Report> reports, Libraries& libraries) {
    std::vector<Finding> findings;
    for (const Report& report : reports) {
        const spec::NodePtr& node = report.subject.node;
        for (const Mismatch& rule : libraries.find(node->name)->mismatches) {
            if (applies(rule, *node, reports))
                findings.push_back({rule.severity, "mismatch", node, rule.message, rule.hint});
        }
    }
    return findings;
}

}  // namespace weft::doctor

#include "doctor/diagnosis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <future>
#include <set>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "doctor/drift.hpp"
#include "doctor/footing.hpp"
#include "doctor/graph.hpp"
#include "doctor/mismatches.hpp"
#include "doctor/slurm.hpp"
#include "spec/format.hpp"
#include "store/log.hpp"

namespace weft::doctor {
namespace {

using Examiners = std::map<std::string, Examiner>;

// Each takes its probes at once too, so a store of many stacks is examined a few at a time.
constexpr std::size_t most_at_once = 6;

std::vector<Report> examine_all(const std::vector<Subject>& subjects, const Examiners& examiners,
                                const host::Hardware& hardware) {
    std::vector<Report> reports;
    std::deque<std::future<Report>> pending;
    const auto leave = [&](std::size_t count) {
        for (; pending.size() > count; pending.pop_front())
            reports.push_back(pending.front().get());
    };
    // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile libstdc++'s views
    for (auto subject = subjects.rbegin(); subject != subjects.rend(); ++subject) {
        const auto examiner = examiners.find(subject->node->name);
        if (examiner == examiners.end()) continue;
        leave(most_at_once - 1);
        pending.push_back(std::async(std::launch::async, &Examiner::examine, &examiner->second,
                                     std::cref(*subject), &hardware));
    }
    leave(0);
    return reports;
}

// "4.1" is a fair way to declare 4.1.4, and so is "4.1.4-site".
bool is_same_release(std::string_view a, std::string_view b) {
    if (a.size() > b.size()) std::swap(a, b);
    return b.starts_with(a) && (a.size() == b.size() || std::isdigit(b[a.size()]) == 0);
}

std::optional<Finding> false_version(const Report& report, const store::Store& store) {
    const spec::Node& node = *report.subject.node;
    const std::string declared = node.version.str();
    if (!node.external || report.version.empty() || std::isdigit(declared[0]) == 0 ||
        is_same_release(declared, report.version)) {
        return std::nullopt;
    }
    return Finding{.check = "version",
                   .node = report.subject.node,
                   .message = fmt::format("says that it is version {}", report.version),
                   .hint = "correct its spec in packages.yaml, and rebuild what stands on it",
                   .affected = standing_on({report.subject.node}, store)};
}

// Only a shortfall needs it, and is no less of one without.
std::string log_for(const Report& report, const store::Store& store) {
    if (std::ranges::none_of(report.rows, &Row::is_missing)) return {};
    try {
        const auto file = store::find_log(store, *report.subject.node);
        return file ? store::read_log(*file) : "";
    } catch (const Error& error) {
        warn(error.what());
        return {};
    }
}

}  // namespace

Subject subject_of(const spec::NodePtr& node, const store::Store& store, const Declared& declared) {
    const fs::path metadata = store.metadata(*node);
    std::optional<spec::Spec> promised = node->external ? declared(*node) : node->attributes();
    if (!promised) promised = read_declared(metadata);
    Subject subject{node, store.prefix(*node), metadata, promised.value_or(spec::Spec())};
    for (const spec::Dependency& each : node->dependencies)
        subject.below[each.node->name] = store.prefix(*each.node);
    return subject;
}

std::vector<Finding> shortfalls(const Report& report, const Examiner& examiner,
                                std::string_view log) {
    std::vector<Finding> findings;
    std::set<std::string> shown;  // one cause often costs several capabilities
    for (const Row& row : report.rows) {
        if (!row.is_missing()) continue;
        Finding& finding = findings.emplace_back(Finding{
            .check = "missing",
            .node = report.subject.node,
            .message = fmt::format("lacks {}, which {} asks for", row.capability, row.asked_by),
            .details = {row.built.evidence}});
        if (finding.node->external) finding.hint = "correct its spec in packages.yaml";
        auto excuses = examiner.excuses(row.capability, log);
        std::erase_if(excuses, [&](const std::string& line) { return !shown.insert(line).second; });
        if (!excuses.empty()) {
            finding.details.emplace_back("configure said:");
            finding.details.insert(finding.details.end(), excuses.begin(), excuses.end());
        }
    }
    return findings;
}

std::optional<Finding> doubts(const Report& report) {
    Finding finding{Finding::Severity::warning, "unproven", report.subject.node,
                    "cannot be shown to have all that was asked for"};
    for (const Row& row : report.rows) {
        if (row.asked_by.empty() || row.built.answer != Answer::unknown) continue;
        finding.details.push_back(row.capability + (row.built.evidence.empty() ? "" : ": ") +
                                  row.built.evidence);
    }
    return finding.details.empty() ? std::nullopt : std::optional(finding);
}

Diagnosis diagnose(const std::vector<Subject>& subjects, Libraries& libraries,
                   const LinkageRules& rules, const store::Store& store,
                   const host::Hardware& hardware) {
    Examiners examiners;
    for (const Subject& subject : subjects) {
        if (const Library* library = libraries.find(subject.node->name))
            examiners.try_emplace(subject.node->name, *library);
    }
    auto of_graph = std::async(std::launch::async,
                               [&] { return check_graph(subjects, store, libraries, rules); });
    Diagnosis diagnosis{examine_all(subjects, examiners, hardware), of_graph.get()};
    const auto add = [&](std::vector<Finding> findings) {
        std::ranges::move(findings, std::back_inserter(diagnosis.findings));
    };
    for (const Report& report : diagnosis.reports) {
        add(shortfalls(report, examiners.at(report.subject.node->name), log_for(report, store)));
        if (const auto finding = false_version(report, store)) add({*finding});
        const auto explains_it = [&](const Finding& finding) {
            return finding.node == report.subject.node &&
                   finding.severity == Finding::Severity::error;
        };
        if (std::ranges::any_of(diagnosis.findings, explains_it)) continue;
        if (const auto finding = doubts(report)) add({*finding});
    }
    add(find_mismatches(diagnosis.reports, libraries));
    add(find_slurm_faults(diagnosis.reports));
    return diagnosis;
}

std::string sentence(const Finding& finding) {
    const spec::Node& node = *finding.node;
    std::string text = node.external ? spec::format(node, "the external {name}{@version}")
                                     : spec::format(node, spec::short_format);
    if (node.external && !node.external->prefix.empty()) text += " in " + node.external->prefix;
    text += " " + finding.message;
    for (const std::string& line : finding.details) text += "\n  " + line;
    if (!finding.affected.empty()) text += "\n  it affects";
    for (const spec::NodePtr& each : finding.affected)
        text += " " + spec::format(*each, spec::short_format);
    return text;
}

}  // namespace weft::doctor

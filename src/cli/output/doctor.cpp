#include "cli/output/doctor.hpp"
#include "cli/output/json.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "spec/format.hpp"

namespace weft::cli {
namespace {

using doctor::Answer;
using Result = runs::Outcome::Result;
using Severity = doctor::Finding::Severity;

std::vector<std::string> cells_of(const doctor::Row& row, const Terminal& terminal) {
    const auto cell = [&](Answer answer) {
        const Style style = answer == Answer::yes       ? Style::green
                            : answer == Answer::unknown ? Style::yellow
                                                        : Style::dim;
        return terminal.paint(style, word_for(answer));
    };
    std::vector<std::string_view> evidence{row.built.evidence};
    if (row.usable.evidence != row.built.evidence) evidence.emplace_back(row.usable.evidence);
    std::erase(evidence, "");
    return {row.capability, cell(row.asked_by.empty() ? Answer::no : Answer::yes),
            row.is_missing() ? terminal.paint(Style::red, "NO") : cell(row.built.answer),
            cell(row.usable.answer), terminal.paint(Style::dim, join(evidence, "; "))};
}

std::vector<std::string> cells_of(const runs::Outcome& outcome, const Terminal& terminal) {
    if (outcome.result == Result::not_run)
        return {outcome.name, terminal.paint(Style::dim, "not run"), "", "", outcome.reason};
    if (outcome.result == Result::failed)
        return {outcome.name, terminal.paint(Style::red, "FAILED"), "", "", outcome.reason};
    std::string through = join(outcome.through, " > ");
    if (outcome.hosts[0] != outcome.hosts[1])
        through += ", between " + join(outcome.hosts, " and ");
    return {outcome.name, terminal.paint(Style::green, "passed"),
            fmt::format("{:7.{}f} us", outcome.latency, outcome.latency < 0.1 ? 3 : 2),
            fmt::format("{:6.0f} MB/s", outcome.bandwidth), through};
}

void print_table(const std::vector<std::vector<std::string>>& rows, const Terminal& terminal) {
    const std::string text = table(rows, 2);
    for (const std::string_view line : split_lines(text)) {
        if (terminal.is_tty && display_width(line) > terminal.width)
            fmt::print("{}...\n", truncate(line, std::max<std::size_t>(terminal.width, 3) - 3));
        else if (!line.empty())
            fmt::print("{}\n", line);
    }
    fmt::print("\n");
    std::fflush(stdout);
}

Json identity_of(const spec::Node& node) {
    return {{"name", node.name}, {"version", node.version.str()}, {"hash", node.hash}};
}

Json json_of(const doctor::Report& report) {
    auto library = identity_of(*report.subject.node);
    library["prefix"] = report.subject.prefix;
    library["external"] = report.subject.node->external.has_value();
    auto& rows = library["capabilities"] = Json::object();
    for (const doctor::Row& row : report.rows) {
        rows[row.capability] = {{"asked", !row.asked_by.empty()},
                                {"built", word_for(row.built.answer)},
                                {"usable", word_for(row.usable.answer)},
                                {"evidence",
                                 {{"asked", row.asked_by},
                                  {"built", row.built.evidence},
                                  {"usable", row.usable.evidence}}}};
    }
    return library;
}

Json json_of(const doctor::Finding& finding) {
    auto affected = Json::array();
    for (const spec::NodePtr& node : finding.affected) affected.push_back(identity_of(*node));
    return {{"severity", finding.severity == Severity::error ? "error" : "warning"},
            {"check", finding.check},
            {"package", identity_of(*finding.node)},
            {"message", finding.message},
            {"details", finding.details},
            {"hint", finding.hint},
            {"affected", affected}};
}

Json json_of(const runs::Outcome& outcome) {
    const auto figure = [&](double value) {
        return outcome.result == Result::passed ? Json(value) : nullptr;
    };
    return {{"package", identity_of(*outcome.node)},
            {"name", outcome.name},
            {"result", outcome.result == Result::passed   ? "passed"
                       : outcome.result == Result::failed ? "failed"
                                                          : "not run"},
            {"reason", outcome.reason},
            {"latency_us", figure(outcome.latency)},
            {"bandwidth_mb_s", figure(outcome.bandwidth)},
            {"through", outcome.through},
            {"hosts", outcome.hosts},
            {"command", outcome.command},
            {"output", outcome.output}};
}

}  // namespace

void print_report(const doctor::Report& report) {
    const Terminal terminal = Terminal::of(1);
    const spec::Node& node = *report.subject.node;
    const auto title = spec::format(node, node.external ? "{name}{@version}" : spec::short_format);
    fmt::print("{}{}\n", terminal.paint(Style::bold, title),
               node.external ? ", external in " + node.external->prefix : "");
    std::vector<std::vector<std::string>> rows{{"", "asked", "built", "usable", "evidence"}};
    for (const doctor::Row& row : report.rows) rows.push_back(cells_of(row, terminal));
    print_table(rows, terminal);
}

void print_runs(const std::vector<runs::Outcome>& outcomes) {
    if (outcomes.empty()) return;
    const Terminal terminal = Terminal::of(1);
    std::vector<std::vector<std::string>> rows{{"run", "", "   latency", "  bandwidth", "through"}};
    for (const runs::Outcome& outcome : outcomes) rows.push_back(cells_of(outcome, terminal));
    print_table(rows, terminal);
}

void print_findings(const std::vector<doctor::Finding>& findings) {
    for (const doctor::Finding& finding : findings) {
        if (finding.severity == Severity::error) {
            print_error(sentence(finding), finding.hint);
        } else {
            warn(sentence(finding) + (finding.hint.empty() ? "" : "\n  " + finding.hint));
        }
    }
    if (findings.empty()) info("Found no fault");
}

std::string diagnosis_json(const doctor::Diagnosis& diagnosis,
                           const std::vector<runs::Outcome>& outcomes) {
    Json all{{"version", 1}, {"libraries", Json::array()}, {"findings", Json::array()}};
    for (const auto& report : diagnosis.reports) all["libraries"].push_back(json_of(report));
    for (const auto& finding : diagnosis.findings) all["findings"].push_back(json_of(finding));
    all["runs"] = Json::array();
    for (const auto& outcome : outcomes) all["runs"].push_back(json_of(outcome));
    return json_text(all, 2);
}

}  // namespace weft::cli

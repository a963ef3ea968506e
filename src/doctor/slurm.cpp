#include "doctor/slurm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/process.hpp"
#include "base/text.hpp"

namespace weft::doctor {
namespace {

using namespace std::chrono_literals;

struct Protocol {
    std::string_view capability;
    std::string_view plugin;  // how its name starts
};

// Best first. Slurm's pmi2 plug-in serves the first PMI's wire protocol too.
constexpr std::array<Protocol, 3> protocols{{{"pmix", "pmix"}, {"pmi2", "pmi2"}, {"pmi1", "pmi2"}}};

int leading_number(const std::string& text) {
    return static_cast<int>(std::strtol(text.c_str(), nullptr, 10));
}

Answer built_in(const Report& report, std::string_view capability) {
    const Row* row = report.row(capability);
    return row == nullptr ? Answer::no : row->built.answer;
}

// Libraries that only borrow an MPI's launcher have no row for Slurm.
bool is_started_by_srun(const Report& report) {
    return report.row("slurm") != nullptr && std::ranges::any_of(protocols, [&](const auto& each) {
               return report.row(each.capability) != nullptr;
           });
}

bool refuses_srun(const Report& report) {
    return report.row("srun") != nullptr && built_in(report, "srun") == Answer::no;
}

// 0 if it is not known, as for a copy that the MPI bundles.
int pmix_major_of(const Report& report) {
    const spec::Node* pmix = report.subject.node->find("pmix");
    return pmix == nullptr ? 0 : leading_number(pmix->version.str());
}

// "pmix" alone is a link to the newest.
int pmix_major_of(std::string_view plugin, const Slurm& slurm) {
    constexpr std::string_view stem = "pmix_v";
    int major = 0;
    for (const std::string& each : slurm.plugins) {
        if (each.starts_with(stem) && each.starts_with(plugin))
            major = std::max(major, leading_number(each.substr(stem.size())));
    }
    return major;
}

bool speaks(const Report& report, std::string_view plugin, const Slurm& slurm) {
    if (refuses_srun(report) || std::ranges::count(slurm.plugins, plugin) == 0) return false;
    if (plugin.starts_with("pmix")) {
        // From 2.1 on, a client and a server of any two releases agree on a protocol.
        const auto [older, newer] =
            std::minmax({pmix_major_of(report), pmix_major_of(plugin, slurm)});
        if (older == 1 && newer > 1) return false;
    }
    return std::ranges::any_of(protocols, [&](const Protocol& each) {
        return plugin.starts_with(each.plugin) && built_in(report, each.capability) == Answer::yes;
    });
}

std::optional<std::string> answer_of(std::vector<std::string> argv) {
    if (!which(argv[0])) return {};
    Captured answer =
        capture({.argv = std::move(argv), .own_group = true}, {.timeout = 1s, .merge_err = true});
    if (!answer.status.ok()) return {};
    return std::move(answer.out);
}

// Releases differ in the prose around the names, and in "srun: " before each line.
std::vector<std::string> plugins_in(std::string_view listing) {
    std::vector<std::string> plugins;
    for (std::string_view line : split_lines(listing)) {
        if (line.find("error") != std::string_view::npos) continue;
        line = trim(line.substr(line.rfind(':') + 1));
        if (split_words(line).size() != 1) continue;
        for (const std::string_view name : split(line, ',')) plugins.emplace_back(name);
    }
    return plugins;
}

std::string configured_default() {
    if (auto chosen = get_env("SLURM_MPI_TYPE")) return *chosen;
    const std::string settings = answer_of({"scontrol", "show", "config"}).value_or("");
    for (const std::string_view line : split_lines(settings)) {
        const auto words = split_words(line);
        if (words.size() == 3 && words[0] == "MpiDefault")
            return std::string(words[2] == "(null)" ? "none" : words[2]);
    }
    return {};
}

std::optional<Finding> fault_of(const Report& report, const Slurm& slurm) {
    Finding finding{.severity = Finding::Severity::warning,
                    .check = "slurm",
                    .node = report.subject.node,
                    .details = {"srun --mpi=list: " + join(slurm.plugins, ", ")}};
    if (const auto plugin = slurm.plugin_for(report)) {
        if (slurm.default_plugin.empty() || speaks(report, slurm.default_plugin, slurm)) return {};
        finding.message = fmt::format("cannot be started by a plain srun, whose plug-in is {}",
                                      slurm.default_plugin);
        finding.hint = fmt::format("use srun --mpi={0}, or set SLURM_MPI_TYPE={0}", *plugin);
        return finding;
    }
    if (refuses_srun(report)) {
        finding.message = "cannot be started by srun, since it was built without Slurm";
        finding.hint = "rebuild it with support for Slurm";
        return finding;
    }
    std::vector<std::string> spoken;
    for (const Protocol& each : protocols) {
        const Answer answer = built_in(report, each.capability);
        if (answer == Answer::unknown) return {};
        if (answer == Answer::no) continue;
        spoken.emplace_back(each.capability);
        if (each.capability == "pmix" && pmix_major_of(report) > 0)
            spoken.back() += fmt::format(" {}", pmix_major_of(report));
    }
    finding.message = fmt::format("cannot be started by srun, which has no plug-in for {}",
                                  spoken.empty() ? "it" : join(spoken, " or "));
    finding.hint = built_in(report, "slurm") == Answer::yes
                       ? "start it with its own mpiexec, inside an allocation"
                       : "rebuild it with support for Slurm, or have the plug-in installed";
    return finding;
}

}  // namespace

std::optional<Slurm> Slurm::ask() {
    const auto listing = answer_of({"srun", "--mpi=list"});
    if (!listing) return {};
    return Slurm{plugins_in(*listing), configured_default()};
}

std::optional<std::string> Slurm::plugin_for(const Report& report) const {
    if (!is_started_by_srun(report)) return {};
    if (speaks(report, default_plugin, *this)) return default_plugin;
    for (const Protocol& protocol : protocols) {
        for (const std::string& plugin : plugins) {
            if (plugin.starts_with(protocol.plugin) && speaks(report, plugin, *this)) return plugin;
        }
    }
    return {};
}

std::vector<Finding> find_slurm_faults(const std::vector<Report>& reports) {
    std::vector<Finding> findings;
    const auto slurm =
        std::ranges::any_of(reports, is_started_by_srun) ? Slurm::ask() : std::nullopt;
    for (const Report& report : reports) {
        if (!slurm || !is_started_by_srun(report)) continue;
        if (auto finding = fault_of(report, *slurm)) findings.push_back(std::move(*finding));
    }
    return findings;
}

}  // namespace weft::doctor

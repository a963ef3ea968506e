#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/host_libraries.hpp"
#include "cli/installs/doctoring.hpp"
#include "cli/installs/installed.hpp"
#include "cli/output/doctor.hpp"
#include "config/packages.hpp"
#include "config/settings.hpp"
#include "host/host.hpp"
#include "recipe/index.hpp"
#include "runs/runner.hpp"

namespace weft::cli {
namespace {

// As it is written, with nothing filled in from a recipe: there need be none.
spec::NodePtr node_as_written(const config::External& external, const host::Host& host) {
    return spec::seal({.name = external.spec.name,
                       .version = external.version(),
                       .variants = external.spec.variants,
                       .arch = {host.platform, host.os, host.target},
                       .external = external.location});
}

void add_matching(const std::vector<config::External>& externals, const spec::Spec& wanted,
                  Context& context, std::vector<spec::NodePtr>& nodes) {
    for (const config::External& external : externals) {
        const auto is_same = [&](const spec::NodePtr& node) { return external.describes(*node); };
        if (std::ranges::any_of(nodes, is_same)) continue;
        spec::NodePtr node = node_as_written(external, context.host());
        if (node->satisfies(wanted)) nodes.push_back(std::move(node));
    }
}

// Installs; failing those, configured externals; failing those, what the host has.
std::vector<spec::NodePtr> patients(Context& context, const config::Packages& packages,
                                    const doctor::Libraries& libraries, const spec::Spec& wanted) {
    auto installs = context.store().matching(wanted);
    sort_installs(installs);
    std::vector<spec::NodePtr> nodes = nodes_of(installs);
    if (wanted.empty()) {
        for (const auto& [name, package] : packages.named) {
            if (libraries.describe(name)) add_matching(package.externals, wanted, context, nodes);
        }
        if (nodes.empty()) throw Error("nothing is installed, and no library is an external");
        return nodes;
    }
    const config::Package* package = packages.find(wanted.name);
    // The store's record of an external may be older than its entry in the settings.
    const auto is_external = [](const spec::NodePtr& node) { return node->external.has_value(); };
    if (std::ranges::all_of(nodes, is_external) && package != nullptr)
        add_matching(package->externals, wanted, context, nodes);
    if (nodes.empty() && libraries.describe(wanted.name))
        add_matching(search_host(context, wanted.name), wanted, context, nodes);
    if (!nodes.empty()) return nodes;

    auto known = context.index().names();
    if (!wanted.name.empty() && !std::ranges::binary_search(known, wanted.name)) {
        std::erase_if(
            known, [&](std::string_view name) { return !libraries.describe(std::string(name)); });
        if (const auto guess = did_you_mean(wanted.name, known); !guess.empty())
            throw Error("no installed package matches " + wanted.str(), guess);
    }
    some_installs(context.store(), wanted);  // throws, and says what is near
    return nodes;
}

int run_doctor(Arguments& args, Context& context) {
    std::vector<std::string> words;
    bool json = false;
    bool run = false;
    args.example("weft doctor openmpi");
    args.flag("--run", run, "also send data through each usable transport");
    args.flag("--json", json, "for scripts");
    args.positional("INSTALLED_SPEC", words,
                    "installs or externals, with all below them; by default, all");
    args.parse();

    std::vector<spec::Spec> wanted = spec::Spec::parse_arguments(words);
    if (wanted.empty()) wanted.emplace_back();
    const auto& packages = context.configured_packages();
    doctor::Libraries libraries(doctor_folders(context, "libraries"));
    const doctor::LinkageRules rules(doctor_folders(context, "linkage.yaml"));
    std::vector<spec::NodePtr> roots;
    for (const spec::Spec& each : wanted)
        std::ranges::move(patients(context, packages, libraries, each), std::back_inserter(roots));

    std::vector<doctor::Subject> subjects;
    for (const spec::NodePtr& node : spec::postorder(roots, spec::dep::link | spec::dep::run))
        subjects.push_back(doctor::subject_of(node, context.store(), declared_in(packages)));
    doctor::Diagnosis diagnosis =
        diagnose(subjects, libraries, rules, context.store(), host::Hardware::detect());

    std::optional<runs::Runner> runner;
    if (run) {
        runner.emplace(subjects, diagnosis.reports, doctor_folders(context, "runs"),
                       context.settings().misc_cache);
    }
    std::vector<runs::Outcome> outcomes;
    for (const doctor::Report& report : diagnosis.reports) {
        if (!json) print_report(report);
        if (!runner) continue;
        const std::vector<runs::Outcome> own = runner->run(report);
        if (!json) print_runs(own);
        outcomes.insert(outcomes.end(), own.begin(), own.end());
    }
    std::ranges::move(runs::failures_among(outcomes), std::back_inserter(diagnosis.findings));

    if (json) {
        fmt::print("{}\n", diagnosis_json(diagnosis, outcomes));
    } else {
        if (diagnosis.reports.empty()) {
            const std::string checked = words.empty() ? "the installed packages"
                                                      : join(words, " ") + " and its dependencies";
            info("The doctor knows no communication library among " + checked +
                 ", so it checks only how they are linked");
        }
        print_findings(diagnosis.findings);
    }
    const auto errors = std::ranges::count(diagnosis.findings, doctor::Finding::Severity::error,
                                           &doctor::Finding::severity);
    return errors == 0 ? 0 : 1;
}

}  // namespace

extern const Command doctor_command{"doctor", "check that a stack has what was asked for",
                                    run_doctor};

}  // namespace weft::cli

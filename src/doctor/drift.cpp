#include "doctor/drift.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/file.hpp"
#include "doctor/footing.hpp"

namespace weft::doctor {
namespace {

constexpr spec::DepTypes to_run = spec::dep::link | spec::dep::run;

// A folder that this user may not enter is not gone.
bool is_gone(const fs::path& path) {
    std::error_code ignored;
    return fs::status(path, ignored).type() == fs::file_type::not_found;
}

// How an external differs from what some installs remember of it.
struct Drift {
    std::set<std::string> lines;
    std::vector<spec::NodePtr> built_before;
    bool is_grave = false;
    bool is_needed_to_run = false;

    void add(const spec::NodePtr& install, const UsedFile& file, const Fingerprint& now,
             bool is_system, const LinkageRules& rules) {
        const bool is_lost = now.identity.empty();
        const bool is_renamed = now.target != file.fingerprint.target;
        lines.insert(is_lost      ? file.path + " is gone"
                     : is_renamed ? fmt::format("{} was {}, and is now {}", file.path,
                                                file.fingerprint.target, now.target)
                                  : file.path + " is another build");
        if (built_before.empty() || built_before.back() != install) built_before.push_back(install);
        // A distribution's updates keep the interface, and so do newer runtimes.
        const bool is_compatible =
            (is_system && !is_renamed) || rules.runtimes.match(fs::path(file.path).filename());
        is_grave |= file.to_run && (is_lost || !is_compatible);
        is_needed_to_run |= file.to_run;
    }
};

using Externals = std::map<std::string, spec::NodePtr>;  // by hash

std::map<std::string, Drift> drifts_of(const Externals& externals, const store::Store& store,
                                       const LinkageRules& rules) {
    std::map<std::string, Drift> drifts;
    std::map<std::string, Fingerprint> present;
    for (const store::Install& install : store.all()) {
        if (install.node->external) continue;
        for (const UsedFile& file : read_footing(store.metadata(*install.node))) {
            const auto external = externals.find(file.external);
            if (external == externals.end()) continue;
            const auto [now, is_new] = present.try_emplace(file.path);
            if (is_new) now->second = Fingerprint::of(file.path);
            if (now->second.identity == file.fingerprint.identity ||
                (now->second.identity.empty() && !is_gone(file.path))) {
                continue;
            }
            drifts[file.external].add(install.node, file, now->second,
                                      rules.is_system(store.prefix(*external->second)), rules);
        }
    }
    return drifts;
}

Finding changed(const spec::NodePtr& external, const Drift& drift,
                const std::vector<Subject>& subjects, const store::Store& store) {
    Finding finding{.check = "changed",
                    .node = external,
                    .message = "has changed since things were built on it",
                    .details = {drift.lines.begin(), drift.lines.end()},
                    .affected = drift.built_before};
    if (drift.is_needed_to_run) {
        std::ranges::move(standing_on(drift.built_before, store),
                          std::back_inserter(finding.affected));
    }
    // A stack that was built after the change is sound, whatever else the store holds.
    const auto is_affected = [&](const Subject& subject) {
        return std::ranges::any_of(finding.affected, [&](const spec::NodePtr& node) {
            return node->hash == subject.node->hash;
        });
    };
    const bool is_sound =
        std::ranges::none_of(subjects, is_affected) &&
        std::ranges::any_of(subjects, [](const Subject& each) { return !each.node->external; });
    finding.severity =
        drift.is_grave && !is_sound ? Finding::Severity::error : Finding::Severity::warning;
    finding.hint = drift.is_grave
                       ? "put the old one back; or correct its spec in packages.yaml, uninstall "
                         "what it affects and install that again"
                       : "what it affects should still run; if its version changed, correct its "
                         "spec in packages.yaml";
    return finding;
}

}  // namespace

std::vector<spec::NodePtr> standing_on(const std::vector<spec::NodePtr>& nodes,
                                       const store::Store& store) {
    std::vector<spec::NodePtr> above;
    for (const store::Install& install : store.dependents(nodes, to_run)) {
        if (store.has(*install.node)) above.push_back(install.node);
    }
    return above;
}

std::vector<Finding> find_deleted(const std::vector<Subject>& subjects, const store::Store& store) {
    std::vector<Finding> findings;
    for (const Subject& subject : subjects) {
        if (subject.node->external || store.has(*subject.node)) continue;
        const auto affected = standing_on({subject.node}, store);
        findings.push_back(
            {.check = "deleted",
             .node = subject.node,
             .message = is_gone(subject.prefix) ? "has been deleted" : "has lost its receipt",
             .hint =
                 fmt::format("`weft install /{}` builds it again",
                             (affected.empty() ? subject.node : affected[0])->hash.substr(0, 7)),
             .details = {"its prefix is " + subject.prefix.native()},
             .affected = affected});
    }
    return findings;
}

std::vector<Finding> find_changed(const std::vector<Subject>& subjects, const store::Store& store,
                                  const Libraries& libraries, const LinkageRules& rules) {
    Externals externals;
    for (const Subject& subject : subjects) {
        if (subject.node->external) externals.emplace(subject.node->hash, subject.node);
        for (const spec::NodePtr& compiler : compilers_of(*subject.node)) {
            if (compiler->external) externals.emplace(compiler->hash, compiler);
        }
    }
    auto drifts = drifts_of(externals, store, rules);

    std::vector<Finding> findings;
    for (const auto& [hash, node] : externals) {
        const fs::path prefix = store.prefix(*node);
        if (!prefix.empty() && is_gone(prefix)) {
            auto affected = standing_on({node}, store);
            const bool is_grave =
                !affected.empty() || drifts[hash].is_grave || libraries.describe(node->name);
            if (affected.empty()) affected = drifts[hash].built_before;
            findings.push_back(
                {.severity = is_grave ? Finding::Severity::error : Finding::Severity::warning,
                 .check = "vanished",
                 .node = node,
                 .message = "has vanished",
                 .hint = "put it back; or correct packages.yaml, and uninstall the external and "
                         "what stands on it",
                 .affected = std::move(affected)});
        } else if (const auto drift = drifts.find(hash); drift != drifts.end()) {
            findings.push_back(changed(node, drift->second, subjects, store));
        }
    }
    return findings;
}

}  // namespace weft::doctor

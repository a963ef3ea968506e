#include "build/inspector.hpp"

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "doctor/footing.hpp"

namespace weft::build {
namespace {

constexpr const char* override_hint = "--allow-missing installs it all the same";

}  // namespace

Inspector::Inspector(const Plan& plan, const store::Store& store, InspectorOptions options)
    : store_(store), options_(std::move(options)) {
    std::vector<spec::NodePtr> added;
    for (const Step& step : plan) {
        if (step.action != Step::Action::keep) added.push_back(step.node);
    }
    if (added.empty()) return;
    libraries_.emplace(options_.folders);
    rules_.emplace(options_.linkage_files);
    for (const spec::NodePtr& node : spec::postorder(added, spec::dep::link | spec::dep::run)) {
        if (node->external) externals_.push_back(node);
        if (const doctor::Library* library = libraries_->find(node->name))
            examiners_.try_emplace(node->name, *library);
    }
}

void Inspector::inspect_externals() const {
    std::vector<std::string> complaints;
    for (const spec::NodePtr& node : externals_) {
        if (!knows(*node)) continue;
        const doctor::Subject subject = doctor::subject_of(node, store_, options_.declared);
        if (subject.promised.variants.empty()) continue;
        const doctor::Examiner& examiner = examiners_.at(node->name);
        const doctor::Report report = examiner.examine(subject, nullptr);
        if (const auto doubt = doubts(report)) warn(doctor::sentence(*doubt));
        for (const auto& finding : shortfalls(report, examiner, {}))
            complaints.push_back(doctor::sentence(finding));
    }
    if (!complaints.empty() && !options_.allow_missing) {
        throw Error(join(complaints, "\n"),
                    fmt::format("correct its spec in packages.yaml; {}", override_hint));
    }
    for (const std::string& complaint : complaints) warn(complaint);
}

News Inspector::inspect(const spec::NodePtr& node, const fs::path& log) const {
    const doctor::Examiner& examiner = examiners_.at(node->name);
    const auto report = examiner.examine(doctor::subject_of(node, store_, {}), nullptr);
    News news{.done = true};
    std::vector<std::string_view> built;
    for (const doctor::Row& row : report.rows) {
        if (row.built.answer == doctor::Answer::yes) built.emplace_back(row.capability);
    }
    if (const auto doubt = doubts(report)) news.warnings.push_back(doctor::sentence(*doubt));
    if (!built.empty()) news.notes.push_back(node->name + " has " + join(built, ", "));

    const auto findings = shortfalls(report, examiner, MappedFile(log).bytes());
    if (options_.allow_missing) {
        for (const auto& finding : findings) news.warnings.push_back(doctor::sentence(finding));
    } else if (!findings.empty()) {
        Failure& failure = news.failure.emplace();
        failure = {"it was built without all that was asked for", override_hint, {}, log};
        for (const auto& finding : findings) {
            failure.excerpt += "  it " + finding.message + "\n";
            for (const std::string& line : finding.details) failure.excerpt += "    " + line + "\n";
        }
    }
    return news;
}

void Inspector::record_externals() const {
    for (const spec::NodePtr& node : externals_) {
        if (const auto declared = options_.declared(*node))
            doctor::record_declared(store_.metadata(*node), *declared);
    }
}

void Inspector::record_footing(const spec::NodePtr& node, News& news) const {
    try {
        if (rules_) doctor::record_footing(doctor::subject_of(node, store_, {}), store_, *rules_);
    } catch (const std::exception& error) {  // a limit on processes, say: no reason to lose a build
        news.warnings.push_back(
            fmt::format("cannot record which externals {} uses: {}", node->name, error.what()));
    }
}

}  // namespace weft::build

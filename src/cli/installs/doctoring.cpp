#include "cli/installs/doctoring.hpp"

#include "base/layout.hpp"
#include "config/scopes.hpp"
#include "doctor/mismatches.hpp"

namespace weft::cli {

std::vector<std::filesystem::path> doctor_folders(Context& context, const char* part) {
    std::vector folders{context.layout().share() / "doctor" / part};
    for (const config::Scope& scope : context.scopes().list) {
        if (!scope.folder.empty()) folders.push_back(scope.folder / "doctor" / part);
    }
    return folders;
}

doctor::Declared declared_in(const config::Packages& packages) {
    return [&packages](const spec::Node& node) -> std::optional<spec::Spec> {
        const config::Package* package = packages.find(node.name);
        if (package == nullptr) return std::nullopt;
        // One prefix may be listed twice, as in two scopes: the entry that promises most counts.
        std::optional<spec::Spec> fullest;
        for (const config::External& external : package->externals) {
            if (external.describes(node) &&
                (!fullest || external.spec.variants.size() > fullest->variants.size())) {
                fullest = external.spec;
            }
        }
        return fullest;
    };
}

void warn_of_mismatches(Context& context, const std::vector<spec::NodePtr>& roots) {
    doctor::Libraries libraries(doctor_folders(context, "libraries"));
    const doctor::Declared declared = declared_in(context.packages());
    std::vector<doctor::Subject> subjects;
    for (const spec::NodePtr& node : spec::postorder(roots, spec::dep::link | spec::dep::run)) {
        if (libraries.describe(node->name))
            subjects.push_back(doctor::subject_of(node, context.store(), declared));
    }
    for (const auto& finding : find_mismatches(doctor::foresee(subjects, libraries), libraries)) {
        // Said once, though an environment may have many builds with the one fault.
        context.scopes().warn(finding.node->name + " " + finding.message +
                              (finding.hint.empty() ? "" : "; ") + finding.hint);
    }
}

}  // namespace weft::cli

// Keeps out of the store a communication library that lacks what its spec asks for.
#pragma once

#include "build/executor.hpp"
#include "build/plan.hpp"
#include "doctor/diagnosis.hpp"

namespace weft::build {

struct InspectorOptions {
    std::vector<std::filesystem::path> folders;  // of the libraries' descriptions
    std::vector<std::filesystem::path> linkage_files;
    doctor::Declared declared;
    bool allow_missing = false;  // warn, and install it all the same
};

class Inspector {
public:
    // Reads the descriptions that `plan` needs now, so that a mistake in one costs no build.
    Inspector(const Plan& plan, const store::Store& store, InspectorOptions options);

    // Throws an Error if an external that is new to the store, or about to be built on, is not what
    // its spec says.
    void inspect_externals() const;

    [[nodiscard]] bool knows(const spec::Node& node) const {
        return examiners_.contains(node.name);
    }
    // What a finished build has, or why it is refused. It takes a moment, and may run in a thread.
    [[nodiscard]] News inspect(const spec::NodePtr& node, const std::filesystem::path& log) const;

    // For `weft doctor`, later: what the settings say of the plan's externals, and which of their
    // files a finished build uses.
    void record_externals() const;
    void record_footing(const spec::NodePtr& node, News& news) const;

private:
    const store::Store& store_;
    InspectorOptions options_;
    std::optional<doctor::Libraries> libraries_;
    std::optional<doctor::LinkageRules> rules_;
    std::map<std::string, doctor::Examiner> examiners_;
    std::vector<spec::NodePtr> externals_;
};

}  // namespace weft::build

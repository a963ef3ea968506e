// Which installs a view holds, and where in it each lies.
#pragma once

#include <filesystem>
#include <vector>

#include "env/load.hpp"
#include "env/view_settings.hpp"

namespace weft::env {

struct Member {
    spec::NodePtr node;
    std::filesystem::path prefix;
    std::filesystem::path folder;  // in the view; empty for its top
    bool has_hook = false;         // its recipe has an add_files_to_view of its own

    [[nodiscard]] std::filesystem::path place_in(const std::filesystem::path& root) const {
        return folder.empty() ? root : root / folder;
    }
};

struct Membership {
    std::vector<Member> members;           // dependents first
    std::vector<spec::NodePtr> externals;  // chosen too, but never linked
    bool is_complete = true;               // all that was chosen is installed
};

// Throws an Error if two builds of one package would lie in the same folder.
Membership members_of(const ViewSettings& view, const std::vector<spec::NodePtr>& roots,
                      const store::Store& store, const Recorder& record,
                      const spec::Provides& provides);

}  // namespace weft::env

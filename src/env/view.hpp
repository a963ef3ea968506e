// An environment's views on disk.
//
// A view's root is a link to a folder beside it, named by a digest of what it holds. A new one is
// filled while the old one serves, and takes its place by the rename of that link.
//
// Each holds a record of what it does to a shell, so activation reads one small file, which is
// swapped with the tree that it describes. The record also says what it was made from, in a form
// that one `stat` can check.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/modules.hpp"
#include "env/view_tree.hpp"

namespace weft::env {

struct ViewRecord {
    std::string inputs;  // empty while some package that belongs in the view is not installed
    std::string store;
    std::vector<Change> changes;
};

// Throws an Error unless a view can take the place of `root` with nothing lost.
void refuse_occupied_root(const std::filesystem::path& root);

class View {
public:
    View(const Environment& environment, ViewSettings settings,
         std::vector<config::Inspection> inspections, spec::Provides provides);

    [[nodiscard]] const ViewSettings& settings() const { return settings_; }

    [[nodiscard]] Membership membership(const store::Store& store, const Recorder& recorder) const;

    // Nothing if there is no view yet. Throws an Error for a newer format.
    [[nodiscard]] std::optional<ViewRecord> record() const;
    // Whether the lock file and the settings are what `record` was made from.
    [[nodiscard]] bool is_current(const ViewRecord& record) const;

    // Makes it hold what is locked and installed, and writes nothing if it does. If this throws,
    // the view is as it was. An empty view is not made. Gives what activation is to apply.
    std::vector<Change> regenerate(const store::Store& store, const Recorder& recorder,
                                   const ViewHooks& hooks) const;

private:
    void publish(const std::vector<Member>& members, const std::string& text,
                 const ViewHooks& hooks) const;
    [[nodiscard]] std::string inputs() const;
    [[nodiscard]] std::vector<Change> changes(const Membership& membership,
                                              const store::Store& store,
                                              const Recorder& recorder) const;

    std::filesystem::path lock_file_;
    ViewSettings settings_;
    std::vector<config::Inspection> inspections_;
    spec::Provides provides_;
};

}  // namespace weft::env

#include "env/view.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "base/digest.hpp"
#include "base/file.hpp"
#include "base/lock.hpp"
#include "base/terminal.hpp"
#include "env/fields.hpp"
#include "env/lock.hpp"
#include "env/relocation.hpp"

namespace weft::env {
namespace {

constexpr std::size_t view_record_version = 1;
constexpr const char* view_record_file = ".weft-view";
constexpr std::size_t generation_length = 16;

std::string record_text(const ViewRecord& record) {
    FieldWriter fields;
    fields.number(view_record_version);
    fields.text(record.inputs);
    fields.text(record.store);
    fields.changes(record.changes);
    return fields.word();
}

std::string generation_name(const ViewSettings& view, const std::vector<Member>& members) {
    FieldWriter fields;
    fields.text(view.str());
    for (const Member& member : members) {
        fields.text(member.node->hash);
        fields.text(member.prefix.native());
        fields.text(member.folder.native());
    }
    return short_digest(fields.word(), generation_length);
}

void switch_root(const fs::path& root, const fs::path& generation) {
    const fs::path draft = generation.parent_path() / "link";
    fs::remove(draft);
    fs::create_symlink(generation.lexically_relative(root.parent_path()), draft);
    if (fs::is_directory(fs::symlink_status(root))) fs::remove(root);  // only if it is empty
    fs::rename(draft, root);
    flush_folder(root.parent_path());  // before the old one goes
}

// Also what an interrupted run left.
std::vector<fs::path> other_generations(const fs::path& kept) {
    std::vector<fs::path> others(fs::directory_iterator(kept.parent_path()), {});
    std::erase_if(others, [&](const fs::path& other) {
        return other == kept || other.filename().native().size() != generation_length;
    });
    return others;
}

void remove_other_generations(const fs::path& kept) {
    for (const fs::path& other : other_generations(kept)) {
        try {
            remove_tree(other);
        } catch (const Error& error) {
            warn(error.what());  // NFS keeps a file that some program still has open
        }
    }
}

// Once all prefixes are one, most changes repeat. Only the last of them decides a path's place.
void drop_repeated_paths(std::vector<Change>& changes) {
    std::set<std::pair<std::string, std::string>> later;
    std::ranges::reverse(changes);
    std::erase_if(changes, [&](const Change& change) {
        return change.kind == Change::Kind::prepend_path &&
               !later.emplace(change.name, change.value).second;
    });
    std::ranges::reverse(changes);
}

}  // namespace

void refuse_occupied_root(const fs::path& root) {
    const auto status = fs::symlink_status(root);
    if (!fs::exists(status) || fs::is_symlink(status)) return;
    if (fs::is_directory(status) && fs::is_empty(root)) return;
    throw Error(fmt::format("{} is neither a link nor an empty folder", root.native()),
                "move it away, or give the view another root");
}

View::View(const Environment& environment, ViewSettings settings,
           std::vector<config::Inspection> inspections, spec::Provides provides)
    : lock_file_(environment.lock_file()),
      settings_(std::move(settings)),
      inspections_(std::move(inspections)),
      provides_(std::move(provides)) {}

std::optional<ViewRecord> View::record() const {
    const fs::path file = settings_.root / view_record_file;
    std::error_code absent;
    const auto text = fs::exists(file, absent) ? read_file_if_exists(file) : std::nullopt;
    if (!text) return std::nullopt;
    FieldReader fields(*text);
    try {
        if (fields.number() <= view_record_version) {
            return ViewRecord{fields.text(), fields.text(), fields.changes()};
        }
    } catch (const Error&) {
        return std::nullopt;  // damaged, so it is made again
    }
    throw Error(fmt::format("a newer weft wrote {}", file.native()), "use that one");
}

bool View::is_current(const ViewRecord& record) const {
    return record.inputs == inputs();
}

std::string View::inputs() const {
    struct stat lock {};
    ::stat(lock_file_.c_str(), &lock);  // all zero if there is none
    std::string text = fmt::format("{} {} {} {} {}", lock.st_ino, lock.st_size, lock.st_ctim.tv_sec,
                                   lock.st_ctim.tv_nsec, settings_.str());
    for (const auto& [folder, variable] : inspections_)
        text += fmt::format("\n{}={}", variable, folder);
    return text;
}

Membership View::membership(const store::Store& store, const Recorder& recorder) const {
    std::vector<spec::NodePtr> nodes;
    for (const Root& root : read_lock(lock_file_)) {
        if (settings_.groups.empty() || std::ranges::count(settings_.groups, root.group) > 0) {
            nodes.push_back(root.node);
        }
    }
    return members_of(settings_, nodes, store, recorder, provides_);
}

std::vector<Change> View::changes(const Membership& membership, const store::Store& store,
                                  const Recorder& recorder) const {
    // Whether or not the folders exist yet, so that an active shell finds what is installed later.
    std::vector<Change> result;
    result.reserve(inspections_.size());
    for (const auto& [folder, variable] : inspections_) {
        result.push_back({Change::Kind::prepend_path, variable, settings_.root.native() + folder});
    }
    std::vector<spec::NodePtr> chosen;
    chosen.reserve(membership.members.size());
    for (const Member& member : membership.members) chosen.push_back(member.node);
    chosen.insert(chosen.end(), membership.externals.begin(), membership.externals.end());
    // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile libstdc++'s views
    for (auto node = chosen.rbegin(); node != chosen.rend(); ++node) {
        inspect(store.prefix(**node), inspections_, result);
    }

    // A node's record covers all that it needs to run.
    std::set<const spec::Node*> covered;
    for (const auto& node : spec::postorder(chosen, spec::dep::link | spec::dep::run)) {
        for (const auto& edge : node->dependencies) {
            if ((edge.types & (spec::dep::link | spec::dep::run)) != 0) {
                covered.insert(edge.node.get());
            }
        }
    }
    std::erase_if(chosen, [&](const auto& node) { return covered.contains(node.get()); });
    std::ranges::move(changes_to_load(chosen, store, {}, recorder), std::back_inserter(result));
    std::erase_if(result, [](const Change& each) { return each.name == loaded_hashes_variable; });

    const Relocation relocation(membership.members, settings_.root);
    for (Change& change : result) change.value = relocation.of(change.value);
    drop_repeated_paths(result);
    return result;
}

std::vector<Change> View::regenerate(const store::Store& store, const Recorder& recorder,
                                     const ViewHooks& hooks) const {
    const auto failure = [&](const std::string& why, const std::string& hint) {
        return Error(fmt::format("cannot update the view {}: {}", settings_.root.native(), why),
                     hint);
    };
    try {
        const std::string before_reading = inputs();
        const auto held = membership(store, recorder);
        ViewRecord made{held.is_complete ? before_reading : "", store.root(),
                        changes(held, store, recorder)};
        const bool is_empty = held.members.empty() && held.externals.empty();
        if (!is_empty || record()) publish(held.members, record_text(made), hooks);
        return std::move(made.changes);
    } catch (const Error& error) {
        throw failure(error.what(), error.hint());
    } catch (const fs::filesystem_error& error) {
        throw failure(error.path1().native() + ": " + error.code().message(), "");
    }
}

void View::publish(const std::vector<Member>& members, const std::string& text,
                   const ViewHooks& hooks) const {
    const fs::path& root = settings_.root;
    refuse_occupied_root(root);
    const fs::path shelf = root.parent_path() / ("." + root.filename().native() + ".weft");
    const fs::path generation = shelf / generation_name(settings_, members);
    const auto is_in_use = [&] {
        std::error_code absent;
        return fs::equivalent(root, generation, absent);
    };
    // Before the lock, which a user who can only read would be refused.
    const auto old = record();
    if (old && is_in_use() && record_text(*old) == text &&
        (other_generations(generation).empty() || ::access(shelf.c_str(), W_OK) != 0))
        return;
    const auto lock =
        FileLock::wait_for(shelf / "lock", LockMode::exclusive, "update " + root.native());
    if (is_in_use()) {
        write_file(generation / view_record_file, text, Durable::yes);
        return remove_other_generations(generation);
    }

    info("updating the view " + root.native());
    remove_tree(generation);
    make_folders(generation);
    try {
        fill_view(generation, settings_, members, hooks);
        write_file(generation / view_record_file, text);
        flush_tree(generation);
        switch_root(root, generation);
    } catch (...) {
        remove_tree(generation);
        throw;
    }
    remove_other_generations(generation);
}

}  // namespace weft::env

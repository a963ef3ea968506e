#include "env/view_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "env/relocation.hpp"
#include "spec/format.hpp"

namespace weft::env {
namespace {

// What one member has under some name in the view.
struct Offer {
    const Member* member;
    fs::path source;
    fs::file_type type;
    fs::path way;  // the folders of its projection that are still to come before `source`

    [[nodiscard]] std::string owner() const {
        return spec::format(*member->node, spec::short_format);
    }

    // A link such as lib64 -> lib counts. One that leads up or out could be followed for ever.
    [[nodiscard]] bool can_merge() const {
        if (type != fs::file_type::symlink) return type == fs::file_type::directory;
        std::error_code ignored;
        return fs::is_directory(source, ignored) &&
               fs::canonical(source).native().starts_with(
                   (fs::canonical(source.parent_path()) / "").native());
    }
};

bool is_same_content(const fs::path& a, const fs::path& b) {
    std::error_code ignored;
    if (fs::equivalent(a, b, ignored)) return true;
    return fs::is_regular_file(a, ignored) && fs::is_regular_file(b, ignored) &&
           MappedFile(a).bytes() == MappedFile(b).bytes();
}

class Merger {
public:
    Merger(const fs::path& top, const ViewSettings& view) : top_(top), view_(view) {}

    void merge(const fs::path& folder, const std::vector<Offer>& folders) {
        for (const auto& [name, offers] : contents(folders)) {
            const fs::path place = folder / name;
            const auto file = std::ranges::find_if_not(offers, &Offer::can_merge);
            const auto other = std::ranges::find_if(offers, &Offer::can_merge);
            if (offers.size() == 1 && goes_whole(offers.front(), place)) {
                put(offers.front(), place);
            } else if (file == offers.end()) {
                fs::create_directory(top_ / place);
                merge(place, offers);
            } else if (other == offers.end()) {
                put(offers.front(), place);
                note_clashes(offers, place);
            } else {
                throw Error(fmt::format("{} is a file in {} and a folder in {}", place.native(),
                                        file->owner(), other->owner()),
                            "leave one out with the view's `exclude`, or part them with its "
                            "`projections`");
            }
        }
    }

    std::vector<std::string> clashes;
    std::map<const Member*, std::map<std::string, std::string>> left_to_hooks;  // from, to

private:
    static std::map<std::string, std::vector<Offer>> contents(const std::vector<Offer>& folders) {
        std::map<std::string, std::vector<Offer>> names;
        for (Offer folder : folders) {
            if (!folder.way.empty()) {
                const fs::path next = *folder.way.begin();
                folder.way = folder.way == next ? "" : folder.way.lexically_relative(next);
                names[next].push_back(std::move(folder));
                continue;
            }
            for (const auto& entry : fs::directory_iterator(folder.source)) {
                const std::string name = entry.path().filename();
                if (name == ".weft" || name == ".spack") continue;
                const auto type = entry.is_symlink()     ? fs::file_type::symlink
                                  : entry.is_directory() ? fs::file_type::directory
                                                         : fs::file_type::regular;
                names[name].push_back({folder.member, entry.path(), type, {}});
            }
        }
        return names;
    }

    // A prefix and its bin/ or lib/ are always real folders, for hooks and users to write into.
    [[nodiscard]] bool goes_whole(const Offer& offer, const fs::path& place) const {
        if (offer.type != fs::file_type::directory) return true;
        return view_.link_type == LinkType::symlink && view_.link_dirs &&
               offer.source != offer.member->prefix && place.parent_path() != offer.member->folder;
    }

    void put(const Offer& offer, const fs::path& place) {
        const fs::path target = top_ / place;
        if (offer.member->has_hook) {
            left_to_hooks[offer.member][offer.source] = target;
        } else if (view_.link_type == LinkType::symlink) {
            fs::create_symlink(offer.source, target);
        } else if (offer.type == fs::file_type::symlink) {
            fs::copy_symlink(offer.source, target);
        } else if (view_.link_type == LinkType::hardlink) {
            fs::create_hard_link(offer.source, target);
        } else {
            fs::copy_file(offer.source, target);
            // Python trusts its compiled files only while their sources keep their times.
            fs::last_write_time(target, fs::last_write_time(offer.source));
        }
    }

    void note_clashes(const std::vector<Offer>& offers, const fs::path& place) {
        const Offer& first = offers.front();
        for (const Offer& other : offers) {
            if (&other == &first || is_same_content(first.source, other.source)) continue;
            clashes.push_back(
                fmt::format("{}: {} hides {}", place.native(), first.owner(), other.owner()));
        }
    }

    const fs::path& top_;
    const ViewSettings& view_;
};

// Hooks write where the view is built. What they copy must name its root, which outlasts that.
void name_the_root(const fs::path& file, const fs::path& folder, const fs::path& root) {
    if (fs::is_regular_file(fs::symlink_status(file)) && fs::hard_link_count(file) == 1) {
        edit_if_text(file, [&](std::string_view text) {
            return replace_all(text, folder.native(), root.native());
        });
    }
}

void run_hooks(const fs::path& folder, const ViewSettings& view, const std::vector<Member>& members,
               const Merger& merger, const ViewHooks& hooks) {
    constexpr std::array link_types{"symlink", "hardlink", "copy"};
    nlohmann::json job{{"root", folder.native()},
                       {"link_type", link_types.at(static_cast<std::size_t>(view.link_type))}};
    std::vector<spec::NodePtr> nodes;
    for (const Member& member : members) {
        job["folders"][member.node->hash] = member.folder.native();
        const auto files = merger.left_to_hooks.find(&member);
        if (files == merger.left_to_hooks.end()) continue;
        job["files"][member.node->hash] = files->second;
        nodes.push_back(member.node);
    }
    if (!nodes.empty()) hooks(nodes, job.dump());
    for (const auto& [member, files] : merger.left_to_hooks) {
        for (const auto& [source, target] : files) name_the_root(target, folder, view.root);
    }
}

void warn_of_clashes(const ViewSettings& view, std::vector<std::string> clashes) {
    constexpr std::size_t most = 20;
    const std::size_t count = clashes.size();
    if (count == 0) return;
    if (count > most) {
        clashes.resize(most);
        clashes.push_back(fmt::format("and {} more", count - most));
    }
    warn(fmt::format("files clash in the view {}:\n  {}", view.root.native(),
                     join(clashes, "\n  ")));
}

}  // namespace

void fill_view(const fs::path& folder, const ViewSettings& view, const std::vector<Member>& members,
               const ViewHooks& hooks) try {
    std::vector<Offer> prefixes;
    prefixes.reserve(members.size());
    for (const Member& member : members) {
        prefixes.push_back({&member, member.prefix, fs::file_type::directory, member.folder});
    }
    Merger merger(folder, view);
    merger.merge({}, prefixes);
    run_hooks(folder, view, members, merger, hooks);
    if (view.link_type == LinkType::copy) Relocation(members, view.root).rewrite(folder);
    warn_of_clashes(view, std::move(merger.clashes));
} catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("{}: {}", error.path1().native(), error.code().message()),
                error.code() == std::errc::cross_device_link
                    ? "a view of hard links must be on the store's file system"
                    : "");
}

}  // namespace weft::env

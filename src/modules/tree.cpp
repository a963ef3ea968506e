#include "modules/tree.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <set>

#include "base/draft.hpp"
#include "base/file.hpp"
#include "base/process.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "modules/clashes.hpp"
#include "modules/text.hpp"

namespace weft::modules {
namespace {

struct Draft {
    const Place* place = nullptr;
    std::string text;
    std::optional<store::Access> access;
    std::optional<store::Access> folder_access;  // so that a group can share the tree
};

bool is_ours_to_write(const Place& place) {
    return !place.excluded && !place.is_upstreams;
}

Draft draft_of(const store::Install& install, Naming& naming, const RunTime& run_time) {
    const Module module = describe(install, naming, run_time);
    return {module.place, text_of(module, naming.settings().kind),
            run_time.access(install.node->name), run_time.access("all")};
}

void grant_module(const Draft& draft) {
    const fs::path& file = draft.place->file;
    // One that another administrator wrote is not ours to change.
    struct stat status {};
    if (draft.access && ::stat(file.c_str(), &status) == 0 && status.st_uid == ::geteuid())
        store::grant(file, *draft.access);
}

fs::path default_link(const Place& place) {
    return place.file.parent_path() / "default";
}

fs::path rc_file(const Place& place, Kind kind) {
    return place.file.parent_path() / (kind == Kind::tcl ? ".modulerc" : ".modulerc.lua");
}

std::optional<std::string> text_at(const fs::path& file) {
    std::error_code absent;
    return fs::is_regular_file(file, absent) ? read_file_if_exists(file) : std::nullopt;
}

// Changes only the line that is about this module: sites keep their own in the same file.
void set_hidden(const Place& place, Kind kind, bool hidden) {
    const fs::path file = rc_file(place, kind);
    const std::string heading = kind == Kind::tcl ? "#%Module4.7\n" : "";
    const std::string line = hiding_line(place.name, kind) + '\n';
    std::string text = text_at(file).value_or(heading);
    const auto at = text.find(line);
    if ((at != std::string::npos) == hidden) return;
    if (hidden) {
        text += (text.empty() || text.ends_with('\n') ? "" : "\n") + line;
    } else {
        text.erase(at, line.size());
    }
    text == heading ? remove_tree(file) : write_file(file, text, Durable::yes);
}

void publish(const std::vector<Draft>& drafts, Kind kind) {
    std::deque<AtomicFile> files;
    for (const Draft& draft : drafts) {
        if (text_at(draft.place->file) == draft.text) continue;
        store::make_folders_with(draft.place->file.parent_path(), draft.folder_access);
        // What only a group may read is never open to all.
        files.emplace_back(draft.place->file, draft.access ? draft.access->mode & 0666U : 0666U);
        files.back().write(draft.text);
        files.back().close();
    }
    AtomicFile::commit_all(files);
    for (const Draft& draft : drafts) {
        const Place* place = draft.place;
        grant_module(draft);
        set_hidden(*place, kind, place->hidden);
        if (place->is_default) make_default(*place);
    }
}

bool lies_in(const fs::path& path, const fs::path& folder) {
    std::error_code ignored;
    const fs::path way = fs::weakly_canonical(path, ignored)
                             .lexically_relative(fs::weakly_canonical(folder, ignored));
    return !way.empty() && *way.begin() != "..";
}

// A slip in `roots` must not cost the installs or an environment.
void require_only_modules(const Naming& naming) {
    const fs::path& root = naming.settings().root;
    std::vector<fs::path> precious = naming.store().upstream_roots();
    precious.push_back(naming.store().root());
    std::ranges::copy(naming.settings().upstream_roots, std::back_inserter(precious));
    if (const auto home = get_env("HOME")) precious.emplace_back(*home);
    for (const char* name : {"spack.yaml", "modules.yaml"}) {
        if (text_at(root / name)) precious.push_back(root / name);
    }
    for (const fs::path& path : precious) {
        if (!lies_in(path, root)) continue;
        throw Error(fmt::format("will not delete {}, which holds {}", root.native(), path.native()),
                    "give the modules a folder of their own under `roots`");
    }
}

void remove_all_but(const fs::path& folder, const std::set<fs::path>& files) {
    std::error_code absent;
    const std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, absent), {});
    for (const fs::directory_entry& entry : entries) {
        const bool is_folder = !entry.is_symlink() && entry.is_directory();
        const auto next = files.lower_bound(entry.path());
        if (is_folder && next != files.end() &&
            next->native().starts_with(entry.path().native() + '/')) {
            remove_all_but(entry.path(), files);
        } else if (is_folder || !files.contains(entry.path())) {
            remove_tree(entry.path());
        }
    }
}

void remove_module(const Place& place, const Settings& settings) {
    std::error_code failed;
    if (fs::equivalent(default_link(place), place.file, failed)) remove_tree(default_link(place));
    set_hidden(place, settings.kind, false);
    remove_tree(place.file);  // last, since it is what says that the rest is there
}

void remove_empty_folders(const Place& place, const Settings& settings) {
    fs::path folder = place.file.parent_path();
    remove_dead_drafts(folder);
    while (folder != settings.root && folder.has_relative_path() &&
           (::rmdir(folder.c_str()) == 0 || errno == ENOENT))
        folder = folder.parent_path();
}

}  // namespace

std::size_t refresh(const std::vector<store::Install>& installs, Naming& naming,
                    const RunTime& run_time, Others others) {
    const Kind kind = naming.settings().kind;
    if (others == Others::remove) require_only_modules(naming);
    auto wanted = installs;
    std::erase_if(
        wanted, [&](const store::Install& each) { return !is_ours_to_write(naming.place(each)); });
    refuse_clashes(wanted, naming);

    std::vector<spec::NodePtr> nodes;
    nodes.reserve(wanted.size());
    for (const store::Install& install : wanted) nodes.push_back(install.node);
    run_time.prepare(nodes);

    std::vector<Draft> drafts;
    drafts.reserve(wanted.size());
    for (const store::Install& install : wanted)
        drafts.push_back(draft_of(install, naming, run_time));
    if (others == Others::remove) {
        std::set<fs::path> files;
        for (const Draft& draft : drafts) {
            files.insert(draft.place->file);
            if (draft.place->is_default) files.insert(default_link(*draft.place));
        }
        remove_all_but(naming.settings().root, files);
    }
    publish(drafts, kind);
    return drafts.size();
}

void add_missing(const std::vector<store::Install>& installs, Naming& naming,
                 const RunTime& run_time) {
    const Kind kind = naming.settings().kind;
    for (const store::Install& install : installs) {
        const Place& place = naming.place(install);
        if (!is_ours_to_write(place)) continue;
        const auto present = text_at(place.file);
        if (!present) {
            publish({draft_of(install, naming, run_time)}, kind);
        } else if (owner_of(*present) != install.node->hash) {
            warn(fmt::format("{} has no module, because {} is taken; see `weft module {} refresh`",
                             spec::format(*install.node, spec::short_format), place.file.native(),
                             name_of(kind)));
        } else {  // what follows the file, in case its writer was killed
            if (place.hidden) set_hidden(place, kind, true);
            if (place.is_default && !fs::is_symlink(default_link(place))) make_default(place);
        }
    }
}

bool has_module(const spec::Node& node, const Place& place) {
    const auto text = place.excluded ? std::nullopt : text_at(place.file);
    return text && (place.is_upstreams || owner_of(*text) == node.hash);
}

void remove_modules(const std::vector<spec::NodePtr>& nodes, Naming& naming) {
    for (const spec::NodePtr& node : nodes) {
        // One that was hidden before it was asked for by name has two.
        for (const bool is_explicit : {true, false}) {
            const Place place = naming.place_if(node, is_explicit);
            if (!is_ours_to_write(place)) continue;
            if (has_module(*node, place)) remove_module(place, naming.settings());
            remove_empty_folders(place, naming.settings());  // also those of a killed run
        }
    }
}

void make_default(const Place& place) {
    if (place.is_upstreams)
        throw Error(place.name + " belongs to an upstream, which weft never changes");
    const fs::path link = default_link(place);
    if (link == place.file) return;
    replace_link(link, place.file.filename());
}

}  // namespace weft::modules

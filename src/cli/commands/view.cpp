
#include "base/draft.hpp"
#include "base/file.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/context/workers.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/environments/views.hpp"

namespace weft::cli {
namespace {

// Spack's scripts give these before the kind of link; they may also follow it.
struct ViewChoice {
    Context& context;
    std::vector<std::string> excluded;
    std::string dependencies = "true";

    void declare(Arguments& args) {
        args.option("-e,--exclude", "SPEC", excluded, "leave out what matches");
        args.choice("-d,--dependencies", {"true", "false", "yes", "no"}, dependencies,
                    "whether to take their dependencies too");
    }
};

int make_view(Arguments& args, const ViewChoice& earlier, env::LinkType type) {
    Context& context = earlier.context;
    ViewChoice choice{.context = context, .dependencies = earlier.dependencies};
    std::string path;
    std::vector<std::string> words;
    bool alone = false;
    args.example("weft view symlink ~/mpi openmpi");
    choice.declare(args);
    args.flag(
        "-i,--ignore-conflicts", [] {}, "for scripts: files that clash only ever get a warning");
    args.flag("--no-dependencies", alone, "take only the installs named");
    args.positional("PATH", path, "a new or empty folder", Presence::required);
    args.positional("INSTALLED_SPEC", words, "the installs", Presence::required);
    args.parse();

    env::ViewSettings view{
        .root = fs::weakly_canonical(fs::absolute(path)), .link_type = type, .link_dirs = false};
    if (!view.root.has_filename()) view.root = view.root.parent_path();
    if (alone || choice.dependencies == "false" || choice.dependencies == "no") view.follow = 0;
    choice.excluded.insert(choice.excluded.end(), earlier.excluded.begin(), earlier.excluded.end());
    for (const auto& text : choice.excluded) view.exclude.push_back(spec::Spec::parse(text));
    std::vector<spec::NodePtr> roots;
    for (const auto& wanted : spec::Spec::parse_arguments(words)) {
        roots.push_back(one_install(context, wanted).node);
    }
    const auto members =
        env::members_of(view, roots, context.store(), recipe_runner(context), provides_in(context))
            .members;

    env::refuse_occupied_root(view.root);
    // A folder that is there may be a mount point, or have rights that must stay.
    const fs::path folder = fs::exists(view.root) ? view.root : draft_in(view.root.parent_path());
    make_folders(folder);
    try {
        env::fill_view(folder, view, members, view_hooks(context));
        flush_tree(folder);
        if (folder != view.root) fs::rename(folder, view.root);
    } catch (...) {
        remove_tree(folder);
        throw;
    }
    return 0;
}

template <env::LinkType type>
int make_view_of(Arguments& args, ViewChoice& earlier) {
    return make_view(args, earlier, type);
}

int run_view(Arguments& args, Context& context) {
    using enum env::LinkType;
    ViewChoice choice{context};
    args.example("weft view symlink ~/mpi openmpi");
    choice.declare(args);
    return args.dispatch({{"symlink", "of symbolic links", make_view_of<symlink>, "add"},
                          {"hardlink", "of hard links", make_view_of<hardlink>, "hard"},
                          {"copy", "of relocated copies", make_view_of<copy>, "relocate"}},
                         choice);
}

}  // namespace

extern const Command view_command{"view", "merge installs into one folder", run_view};

}  // namespace weft::cli

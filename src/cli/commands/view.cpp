#include <fmt/core.h>

#include "base/file.hpp"
#include "cli/command.hpp"
#include "cli/context.hpp"
#include "cli/in_environment.hpp"
#include "cli/shell_script.hpp"
#include "cli/views.hpp"

namespace weft::cli {
namespace {

template <env::LinkType type>
int make_view(Arguments& args, Context& context) {
    std::string path;
    std::vector<std::string> words;
    std::vector<std::string> excluded;
    bool alone = false;
    args.example("weft view symlink ~/mpi openmpi");
    args.option("-e,--exclude", "SPEC", excluded, "leave out what matches");
    args.flag("--no-dependencies", alone, "take only the installs named");
    args.positional("PATH", path, "a new or empty folder", Presence::required);
    args.positional("SPEC", words, "the installs", Presence::required);
    args.parse();

    env::ViewSettings view{
        .root = fs::weakly_canonical(fs::absolute(path)), .link_type = type, .link_dirs = false};
    if (!view.root.has_filename()) view.root = view.root.parent_path();
    if (alone) view.follow = 0;
    for (const auto& text : excluded) view.exclude.push_back(spec::Spec::parse(text));
    std::vector<spec::NodePtr> roots;
    for (const auto& wanted : spec::Spec::parse_arguments(words)) {
        roots.push_back(one_install(context, wanted).node);
    }
    const auto members =
        env::members_of(view, roots, context.store(), recipe_runner(context)).members;

    env::refuse_occupied_root(view.root);
    make_folders(view.root);
    try {
        env::fill_view(view.root, view, members, view_hooks(context));
    } catch (const Error&) {
        remove_tree(view.root);
        throw;
    }
    return 0;
}

int run_view(Arguments& args, Context& context) {
    using env::LinkType;
    args.example("weft view symlink ~/mpi openmpi");
    return args.dispatch({{"symlink", "of symbolic links", make_view<LinkType::symlink>, "add"},
                          {"hardlink", "of hard links", make_view<LinkType::hardlink>, "hard"},
                          {"copy", "of relocated copies", make_view<LinkType::copy>, "relocate"}},
                         context);
}

}  // namespace

extern const Command view_command{"view", "merge installs into one folder", run_view};

}  // namespace weft::cli

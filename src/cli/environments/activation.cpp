#include "cli/environments/activation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/environments/environments.hpp"
#include "cli/environments/shell_script.hpp"
#include "cli/environments/views.hpp"
#include "env/create.hpp"

namespace weft::cli {
namespace {

constexpr const char* activation_owner = "env";
constexpr const char* view_variable = "WEFT_ENV_VIEW";
constexpr const char* prompt_variable = "WEFT_ENV_PROMPT";

// Gives the commands that restore the prompt.
std::string deactivate(env::History& history, env::Shell shell) {
    const auto mark = history.value(prompt_variable);
    history.take_back(activation_owner);
    return mark ? env::unmark_prompt(shell, *mark) : "";
}

std::vector<env::Change> view_changes(Context& context, const env::View& view) {
    auto record = view.record();
    if (record && view.is_current(*record)) return std::move(record->changes);
    // Another store is a sign of other settings, under which the view would be emptied.
    try {
        if (record && record->store != context.store().root()) {
            throw Error(fmt::format("the view {} may be out of date, and is of the store {}",
                                    view.settings().root.native(), record->store));
        }
        return regenerate_view(context, view);
    } catch (const Error& error) {
        warn(error.what());
    }
    return record ? std::move(record->changes) : std::vector<env::Change>();
}

void create_if_missing(Context& context, const std::string& name, bool is_folder) {
    const bool is_named = !is_folder && is_environment_name(name) && name.find('/') == name.npos;
    const fs::path folder = is_named ? environments_root(context) / name : fs::absolute(name);
    if (fs::exists(folder / env::manifest_name)) return;
    env::create(folder.lexically_normal(), {}, context.scopes());
    info("created an environment in " + folder.native());
}

}  // namespace

int run_env_activate(Arguments& args, Context& context) {
    std::string name;
    std::optional<std::string> view_name;
    bool is_folder = false;
    bool without_view = false;
    bool prompt = false;
    bool create = false;
    bool temporary = false;
    args.example("weft env activate -p mine");
    args.example("eval \"$(weft env activate --sh -d .)\"");
    ShellScript script(args);
    args.flag("-d,--dir", is_folder, "ENV is a folder, even if an environment has that name");
    args.flag("-p,--prompt", prompt, "show its name in the prompt");
    args.option("-v,--with-view", "VIEW", view_name, "use this view, not the default one");
    args.flag("-V,--without-view", without_view, "use no view");
    args.flag("--create", create, "make it if there is none");
    args.flag("--temp", temporary, "make one in a temporary folder");
    args.positional("ENV", name, "a name or a folder (default: `default`, made if need be)");
    args.exclusive({"--with-view", "--without-view"});
    args.parse();

    if (temporary && !name.empty()) throw args.misuse("--temp takes no ENV");
    if (name.empty() && !temporary) {
        name = "default";
        create = true;
    }
    const auto shell = script.shell("env activate", {temporary ? "--temp" : name});
    if (temporary) name = TempDir().release();
    if (create || temporary) create_if_missing(context, name, is_folder);
    const auto environment =
        is_folder ? env::Environment::open(name, name) : find_environment(context, name);
    GlobalOptions options = context.options();
    options.environment = environment.folder;
    Context inside(options);

    auto changes = env::read_env_vars(inside.scopes());
    const auto set = [&](const char* variable, const std::string& value) {
        changes.push_back({env::Change::Kind::set, variable, value});
    };
    if (const auto view = without_view ? std::nullopt : chosen_view(inside, view_name)) {
        std::ranges::move(view_changes(inside, *view), std::back_inserter(changes));
        set(view_variable, view->settings().name);
    }
    set(env::active_variable, environment.folder);

    auto history = history_of_this_shell();
    std::string commands = deactivate(history, shell);
    if (prompt) {
        const std::string mark = env::prompt_mark(environment.folder.filename().native());
        set(prompt_variable, mark);
        commands += env::mark_prompt(shell, mark);
    }
    history.apply(activation_owner, changes);
    script.send(commands + env::assignments(shell, history.result()));
    return 0;
}

int run_env_deactivate(Arguments& args, Context& /*context*/) {
    args.example("weft env deactivate");
    ShellScript script(args);
    args.parse();

    auto history = history_of_this_shell();
    const auto active = history.value(env::active_variable);
    if (active.value_or("").empty()) throw Error("no environment is active");
    const auto shell = script.shell("env deactivate");
    const std::string commands = deactivate(history, shell);
    auto values = history.result();
    if (history.value(env::active_variable) == active) {
        values[env::active_variable] = std::nullopt;  // it was set by hand
    }
    script.send(commands + env::assignments(shell, values));
    return 0;
}

}  // namespace weft::cli

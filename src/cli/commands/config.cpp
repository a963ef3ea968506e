#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/process.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/context/outside.hpp"
#include "cli/editor.hpp"
#include "cli/environments/environments.hpp"
#include "cli/output/json.hpp"
#include "config/catalog.hpp"
#include "config/change.hpp"
#include "config/check.hpp"
#include "config/from_spack.hpp"
#include "config/idle.hpp"
#include "config/place.hpp"
#include "config/section.hpp"
#include "config/yaml.hpp"
#include "modules/settings.hpp"

namespace weft::cli {
namespace {

void check_any_section(const config::Scopes& scopes, const std::string& section) {
    config::check_section(scopes, section);
    if (section == "modules") modules::check_settings(scopes);
}

using config::Value;

// `--scope` may stand before the subcommand, as in Spack, or after it.
struct ConfigCall {
    Context& context;
    std::string scope;

    void parse(Arguments& args) {
        args.option("--scope", "SCOPE", scope, "only this scope; `weft config scopes` names them");
        args.parse();
    }

    [[nodiscard]] config::FetchInclude fetch() const {
        return [this](const auto& remote) { fetch_include(remote, context.offline()); };
    }
};

void require_section(const std::string& name) {
    config::refuse_unknown_sections(Value::map({Value().named(name)}));
}

// The section that the user names, or all that say anything.
Value merged_sections(Arguments& args, ConfigCall& call) {
    std::string wanted;
    args.positional("SECTION", wanted, "such as packages; by default all");
    call.parse(args);
    if (!wanted.empty()) require_section(wanted);
    const config::Scopes& all = call.context.scopes();
    config::Scopes shown = all;
    if (!call.scope.empty()) shown.list = {config::scope_named(all, call.scope)};
    if (wanted.empty() || wanted == "config") config::warn_of_idle_settings(shown);

    Value sections = Value::map();
    for (const std::string_view each : config::section_names()) {
        const std::string name(each);
        if (!wanted.empty() && name != wanted) continue;
        check_any_section(all, name);
        const Value below = call.scope.empty() ? config::defaults_of(all, name) : Value();
        Value merged = config::Section(shown, name, below).root();
        if (merged.is(Value::Kind::null)) {
            if (wanted.empty()) continue;
            merged = Value::map();
        }
        sections.items.push_back(std::move(merged).named(name));
    }
    return sections;
}

// Once scopes are merged, the marks on keys have done their work.
Value unmarked(Value value) {
    value.merge = Value::Merge::usual;
    for (Value& item : value.items) item = unmarked(std::move(item));
    return value;
}

int show_settings(Arguments& args, ConfigCall& call) {
    bool json = false;
    args.example("weft config get packages");
    args.flag("--json", json, "as JSON, in which numbers are text");
    const Value sections = unmarked(merged_sections(args, call));
    fmt::print("{}\n", json ? config::to_json(sections) : config::print_yaml(sections, false));
    return 0;
}

// `printed` is `value` as read back from its text, so it knows the line of each part.
void note_origins(const Value& value, const Value& printed,
                  std::vector<std::vector<std::string>>& rows) {
    const int line = printed.key.empty() ? printed.at.line : printed.key_at.line;
    rows.at(static_cast<std::size_t>(line - 1))[0] =
        value.source ? value.origin().str() : "defaults";
    for (std::size_t at = 0; at < value.items.size(); ++at)
        note_origins(value.items[at], printed.items.at(at), rows);
}

int blame_settings(Arguments& args, ConfigCall& call) {
    bool json = false;
    args.example("weft config blame concretizer");
    args.flag("--json", json, "print each line and its origin as JSON");
    const Value sections = unmarked(merged_sections(args, call));
    const std::string text = config::print_yaml(sections, false);
    std::vector<std::vector<std::string>> rows;
    for (const auto line : split_lines(text)) rows.push_back({"", std::string(line)});
    note_origins(sections, config::parse_yaml(text, {}), rows);
    fmt::print("{}", json ? json_text(records({"origin", "line"}, rows)) + "\n" : table(rows));
    return 0;
}

// Throws what a command would if `sections` were all that `scope` has.
void check_with(const ConfigCall& call, const config::Scope& scope, Value sections) {
    config::Scopes trial = call.context.scopes();
    // A scope above could hide a bad value from this command, but not from the next.
    trial.list.resize(&scope - call.context.scopes().list.data() + 1);
    config::Scope& changed = trial.list.back();
    changed.sections = std::make_shared<Value>(std::move(sections));
    trial.warn = nullptr;
    try {
        for (const Value& section : changed.sections->entries())
            check_any_section(trial, section.key);
        trial.list = {config::Scope(changed)};
        config::add_includes(trial, call.fetch());
    } catch (const Error& fault) {
        throw Error(
            fmt::format("nothing is changed, since this would be the result:\n  {}", fault.what()),
            fault.hint());
    }
}

Value only_section(const config::Document& document, const std::string& name) {
    const Value* section = document.find({name});
    return section != nullptr ? Value::map({*section}) : Value::map();
}

int add_settings(Arguments& args, ConfigCall& call) {
    std::string setting;
    std::string file;
    args.example("weft config add 'packages:all:providers:mpi:[mpich]'");
    args.example("weft config add -f site.yaml");
    args.option("-f,--file", "FILE", file, "add all that this file of sections has");
    args.positional("SETTING", setting, "keys and a value, joined by colons");
    call.parse(args);
    if (setting.empty() == file.empty()) throw args.misuse("give either a setting or a file");
    const Value sections =
        file.empty() ? config::parse_setting(setting) : *config::file_scope("", file).sections;
    config::refuse_unknown_sections(sections);
    const config::Scope& scope = config::scope_named(call.context.scopes(), call.scope);

    // Every section is tried before any is written.
    for (const bool writing : {false, true}) {
        for (const Value& section : sections.items) {
            config::edit_section(config::place_of(scope), section.key, [&](auto& document) {
                config::add_setting(document, section);
                if (!writing) check_with(call, scope, only_section(document, section.key));
                return writing;
            });
        }
    }
    return 0;
}

bool is_sound(const config::Scopes& scopes, const std::string& section) {
    try {
        check_any_section({scopes.home, scopes.list}, section);
        return true;
    } catch (const Error&) {
        return false;
    }
}

int remove_settings(Arguments& args, ConfigCall& call) {
    std::string setting;
    args.example("weft config remove packages:all:providers:mpi:mpich");
    args.positional("SETTING", setting, "keys joined by colons, and perhaps one value",
                    Presence::required);
    call.parse(args);
    const std::string section = config::section_named_by(setting);
    require_section(section);
    const config::Scope& scope = config::scope_named(call.context.scopes(), call.scope);
    const fs::path place = config::place_of(scope);
    const bool removed = config::edit_section(place, section, [&](auto& document) {
        if (!config::remove_setting(document, setting)) return false;
        // A file with two faults must let them be removed one by one.
        if (is_sound(call.context.scopes(), section))
            check_with(call, scope, only_section(document, section));
        return true;
    });
    if (removed) return 0;
    throw Error(fmt::format("{} has no {}", config::file_of(place, section).native(), setting),
                fmt::format("`weft config blame {}` shows where each value is", section));
}

// The file may be the one that is broken, so as little as possible is read to find it.
fs::path file_to_edit(const Arguments& args, const ConfigCall& call, const std::string& section) {
    const std::string& environment = call.context.options().environment;
    if (!environment.empty() && (call.scope.empty() || call.scope == "env")) {
        const fs::path file = environment_folder(call.context, environment) / env::manifest_name;
        return fs::exists(file) ? fs::absolute(file).lexically_normal()
                                : call.context.required_environment().manifest_file();
    }
    if (section.empty()) throw args.misuse("name a section, or activate an environment");
    const bool is_standard = call.scope.empty() || call.scope == "user" || call.scope == "system";
    const config::Scopes scopes =
        is_standard ? config::Scopes::standard(config::Home::from_environment(), {})
                    : call.context.scopes();
    return config::file_of(config::place_of(config::scope_named(scopes, call.scope)), section);
}

int edit_settings(Arguments& args, ConfigCall& call) {
    std::string section;
    bool only_print = false;
    args.example("weft config edit packages");
    args.flag("--print-file", only_print, "only say which file it is");
    args.positional("SECTION", section, "such as packages; an environment has all in one file");
    call.parse(args);
    if (!section.empty()) require_section(section);
    const fs::path file = file_to_edit(args, call, section);
    if (only_print) {
        fmt::print("{}\n", file.native());
        return 0;
    }
    make_folders(file.parent_path());
    edit_file(file);
    return 0;
}

int list_sections(Arguments& args, ConfigCall& /*call*/) {
    bool json = false;
    args.example("weft config list");
    args.flag("--json", json, "print the list as JSON");
    args.parse();
    const auto& names = config::section_names();
    fmt::print("{}\n", json ? json_text(names) : join(names, " "));
    return 0;
}

int list_scopes(Arguments& args, ConfigCall& call) {
    bool paths = false;
    bool json = false;
    args.example("weft config scopes -p");
    args.flag("-p,--paths", paths, "show where each is");
    args.flag("--json", json, "print the list as JSON");
    args.parse();
    std::vector<std::vector<std::string>> rows{{"defaults"}};
    for (const config::Scope& scope : call.context.scopes().list) {
        rows.push_back({scope.name});
        if ((paths || json) && !scope.folder.empty())
            rows.back().push_back(config::place_of(scope));
    }
    std::ranges::reverse(rows);
    fmt::print("{}", json ? json_text(records({"name", "path"}, rows)) + "\n" : table(rows));
    return 0;
}

fs::path find_spack(const std::string& given) {
    fs::path root = given.empty() ? get_env("SPACK_ROOT").value_or("") : given;
    if (const auto program = which("spack"); root.empty() && program) {
        root = fs::canonical(*program).parent_path().parent_path();
        if (!fs::is_directory(root / "etc/spack")) return {};  // a wrapper
    }
    if (root.empty()) return {};
    if (fs::is_directory(root / "etc/spack")) return fs::canonical(root);
    throw Error(root.native() + " is not Spack's folder: it has no etc/spack");
}

// A folder with a file for each of Spack's scopes, and an include.yaml that puts them in order.
void write_copy(const config::SpackCopy& copy, const fs::path& folder) {
    Value files = Value::list().named("include");
    for (const auto& [from, sections] : copy.parts) {
        const std::string name = fmt::format("scope-{}.yaml", files.items.size() + 1);
        write_file(folder / name,
                   fmt::format("# From {}. `weft config import-spack` replaces this file.\n{}\n",
                               from.empty() ? "Spack's defaults" : from.native(),
                               config::print_yaml(sections, false)),
                   Durable::yes);
        files.items.insert(files.items.begin(), Value::of(name));
    }
    write_file(folder / "include.yaml", config::print_yaml(Value::map({files}), false) + "\n",
               Durable::yes);
}

int import_spack(Arguments& args, ConfigCall& call) {
    std::string root;
    args.example("weft config import-spack ~/spack");
    args.positional("ROOT", root, "where Spack is; by default $SPACK_ROOT, or as on PATH");
    call.parse(args);
    const config::Scopes& scopes = call.context.scopes();
    if (call.scope.empty()) call.scope = "user";
    const config::Scope& scope = config::scope_named(scopes, call.scope);
    const auto copy = config::copy_spack_settings(find_spack(root), call.fetch(), scopes.home);
    if (copy.parts.empty()) throw Error("found no settings of Spack's", "name Spack's folder");

    config::Scopes trial{scopes.home, {}, scopes.embedded_repo, scopes.warn};
    for (const auto& part : copy.parts)
        trial.list.push_back({"spack", {}, std::make_shared<Value>(part.sections)});
    for (const auto section : config::section_names())
        check_any_section(trial, std::string(section));
    config::warn_of_idle_settings(trial);

    const fs::path folder = scope.folder / "from-spack";
    config::edit_section(config::place_of(scope), "include", [&](auto& document) {
        config::add_setting(document, config::parse_setting("include:from-spack").items[0]);
        write_copy(copy, folder);
        return true;
    });
    for (const auto& part : copy.parts) {
        if (!part.from.empty()) info("Copied the settings in " + part.from.native());
    }
    if (!copy.left_out.empty()) {
        info("Left out, so that weft writes only to folders of its own:\n  " +
             join(copy.left_out, "\n  "));
    }
    info(fmt::format("The {} scope includes them from {}", scope.name, folder.native()));
    return 0;
}

int run_config(Arguments& args, Context& context) {
    ConfigCall call{context};
    args.example("weft config add config:build_jobs:8");
    args.option("--scope", "SCOPE", call.scope, "the scope to show or change");
    return args.dispatch(
        {{"get", "show the settings, merged over all scopes", show_settings},
         {"blame", "show them with the file and line of each", blame_settings},
         {"add", "set a value, or add it to a list", add_settings},
         {"remove", "take a key or a value out", remove_settings, "rm"},
         {"edit", "open a file of settings in your editor", edit_settings},
         {"list", "name the sections", list_sections},
         {"scopes", "name the scopes, strongest first", list_scopes},
         {"import-spack", "adopt Spack's settings, leaving them as they are", import_spack}},
        call);
}

}  // namespace

extern const Command config_command{"config", "show and change settings", run_config};

}  // namespace weft::cli

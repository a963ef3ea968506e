#include "modules/text.hpp"

#include <fmt/core.h>

#include <cctype>
#include <optional>

#include "base/text.hpp"

namespace weft::modules {
namespace {

constexpr std::string_view signature = "Written by weft, which will overwrite it, for /";

// Both languages read double quotes alike, but for what is special and for a character's number.
std::string quoted_in(Kind kind, std::string_view text) {
    const std::string_view special = kind == Kind::tcl ? "\\\"$[]{}" : "\\\"";
    std::string out = "\"";
    for (const char c : text) {
        if (const auto code = static_cast<unsigned char>(c); code < ' ') {
            out += kind == Kind::tcl ? fmt::format("\\{:03o}", code) : fmt::format("\\{:03}", code);
            continue;
        }
        if (special.find(c) != std::string_view::npos) out += '\\';
        out += c;
    }
    return out + '"';
}

class Script {
public:
    explicit Script(Kind kind) : kind_(kind) {}

    void line(std::string_view code) { text_.append(code) += '\n'; }

    // `command` is Lua's name. Tcl's has dashes.
    void call(std::string_view command, std::initializer_list<std::string_view> arguments) {
        std::vector<std::string> words;
        for (const std::string_view argument : arguments)
            words.push_back(quoted_in(kind_, argument));
        line(kind_ == Kind::tcl ? replace_all(command, "_", "-") + ' ' + join(words, " ")
                                : fmt::format("{}({})", command, join(words, ", ")));
    }

    void edit_list(std::string_view command, const env::Change& change) {
        if (change.separator == ":") return call(command, {change.name, change.value});
        if (kind_ == Kind::lmod)
            return call(command, {change.name, change.value, change.separator});
        call(command, {"-d", change.separator, change.name, change.value});
    }

    std::string finish() && { return std::move(text_); }

private:
    Kind kind_;
    std::string text_;
};

void write_change(Script& script, const env::Change& change) {
    using Op = env::Change::Kind;
    switch (change.kind) {
        case Op::set:
            return script.call("setenv", {change.name, change.value});
        case Op::unset:
            return script.call("unsetenv", {change.name});
        case Op::prepend_path:
            return script.edit_list("prepend_path", change);
        case Op::append_path:
        case Op::append_flags:
            return script.edit_list("append_path", change);
        case Op::remove_path:
        case Op::remove_first_path:
        case Op::remove_last_path:
        case Op::remove_flags:
            return script.edit_list("remove_path", change);
        case Op::prune_duplicate_paths:
        case Op::deprioritize_system_paths:
            return;  // a module system could not undo these
    }
}

// Where a provider leaves word for those of other levels. Spack's modules use the same variables.
std::string level_variable(std::string level, std::string_view what) {
    for (char& c : level) {
        const auto letter = static_cast<unsigned char>(c);
        c = std::isalnum(letter) != 0 ? static_cast<char>(std::toupper(letter)) : '_';
    }
    return fmt::format("LMOD_{}_{}", level, what);
}

void open_folder(Script& script, const std::filesystem::path& base, const std::vector<Step>& path) {
    std::vector<std::string> parts{quoted_in(Kind::lmod, base.native())};
    std::vector<std::string> conditions;
    for (const Step& step : path) {
        if (!step.folder.empty()) {
            parts.push_back(quoted_in(Kind::lmod, step.folder));
            continue;
        }
        for (const char* what : {"NAME", "VERSION"})
            parts.push_back(fmt::format("os.getenv(\"{}\")", level_variable(step.level, what)));
        conditions.push_back(parts.back());
    }
    const auto code = fmt::format("prepend_path(\"MODULEPATH\", pathJoin({}))", join(parts, ", "));
    script.line(conditions.empty()
                    ? code
                    : fmt::format("if {} then\n  {}\nend", join(conditions, " and "), code));
}

void write_hierarchy(Script& script, const Module& module) {
    const Standing& standing = module.place->standing;
    for (const std::string& level : standing.families)
        script.call("family", {replace_all(level, "-", "_")});
    for (const auto& path : standing.opens) open_folder(script, module.place->base, path);
    for (const std::string& level : standing.families) {
        if (level == "compiler") continue;
        script.call("setenv", {level_variable(level, "NAME"), module.node->name});
        script.call("setenv", {level_variable(level, "VERSION"), provider_version(*module.node)});
    }
}

void write_heading(Script& script, const Module& module, Kind kind) {
    const spec::Node& node = *module.node;
    std::string help = spec::format(node, spec::display_format);
    if (!module.description.empty()) help += "\n\n" + module.description;
    if (kind == Kind::tcl) {
        script.line(fmt::format("#%Module1.0\n# {}{}\n", signature, node.hash));
        script.call("module_whatis", {module.description.empty() ? node.name : module.description});
        script.line(fmt::format("proc ModulesHelp {{}} {{\n    puts stderr {}\n}}\n",
                                quoted_in(kind, help)));
        return;
    }
    script.line(fmt::format("-- {}{}\n", signature, node.hash));
    script.call("whatis", {"Name: " + node.name});
    script.call("whatis", {"Version: " + node.version.str()});
    if (!module.description.empty()) script.call("whatis", {"Description: " + module.description});
    script.call("help", {help});
    script.line("");
}

}  // namespace

std::string text_of(const Module& module, Kind kind) {
    Script script(kind);
    write_heading(script, module, kind);
    write_hierarchy(script, module);
    if (kind == Kind::tcl && !module.loads.empty()) {  // for Environment Modules before 5.1
        script.line(
            "if {[info commands depends-on] eq {}} {interp alias {} depends-on {} module load}");
    }
    for (const std::string& name : module.loads) script.call("depends_on", {name});
    for (const std::string& name : module.prerequisites) script.call("prereq", {name});
    for (const std::string& name : module.conflicts) script.call("conflict", {name});
    for (const env::Change& change : module.changes) write_change(script, change);
    // Without an empty entry, `man` would no longer look in the system's folders. It stays after an
    // unload, where Lmod would also take away one that was there before.
    if (std::ranges::any_of(module.changes, [](const env::Change& change) {
            return change.name == "MANPATH" && (change.kind == env::Change::Kind::prepend_path ||
                                                change.kind == env::Change::Kind::append_path);
        })) {
        script.line(kind == Kind::tcl
                        ? "if {[module-info mode load]} {append-path MANPATH {}}"
                        : R"(if mode() == "load" then append_path("MANPATH", "") end)");
    }
    return std::move(script).finish();
}

std::string_view owner_of(std::string_view text) {
    const auto at = text.find(signature);
    if (at == std::string_view::npos) return {};
    text.remove_prefix(at + signature.size());
    return text.substr(0, text.find('\n'));
}

std::string hiding_line(const std::string& name, Kind kind) {
    return kind == Kind::tcl ? "module-hide --soft --hidden-loaded " + quoted_in(kind, name)
                             : fmt::format("hide_version({})", quoted_in(kind, name));
}

}  // namespace weft::modules

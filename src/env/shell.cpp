#include "env/shell.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "base/text.hpp"

namespace weft::env {
namespace {

// Within csh's quotes `!` is still history, and what a backslash means depends on an option. So
// both stand outside them.
std::string quote_for_csh(std::string_view text, std::string_view newline) {
    std::string word = "'";
    for (const char c : text) {
        if (c == '\n') {
            word += newline;
        } else if (c == '\'' || c == '!' || c == '\\') {
            word += fmt::format("'\\{}'", c);
        } else {
            word += c;
        }
    }
    return word + '\'';
}

std::string assignment(Shell shell, const std::string& name,
                       const std::optional<std::string>& value) {
    const std::string word = quote(shell, value.value_or(""));
    if (shell == Shell::sh) return value ? "export " + name + '=' + word : "unset " + name;
    if (shell == Shell::fish) return value ? "set -gx " + name + ' ' + word : "set -eg " + name;
    return value ? "setenv " + name + ' ' + word : "unsetenv " + name;
}

}  // namespace

std::string quote(Shell shell, std::string_view text) {
    switch (shell) {
        case Shell::fish:
            return '\'' + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + '\'';
        case Shell::csh:
            return quote_for_csh(text, "\\\n");
        case Shell::csh_eval:
            return quote_for_csh(text, R"('$'\n'')");
        case Shell::sh:
            break;
    }
    // zsh would expand a bare `=ls` to that program's path.
    const std::string word = shell_quote(text);
    return word == text && text.find('=') != text.npos ? '\'' + word + '\'' : word;
}

std::string assignments(Shell shell, const Values& values) {
    std::string script;
    for (const auto& [name, value] : values) {
        if (!is_variable_name(name)) {
            throw Error(fmt::format("a recipe sets '{}', which cannot be a shell variable", name));
        }
        script += assignment(shell, name, value) + ";\n";
    }
    return script;
}

std::string prompt_mark(std::string_view name) {
    std::string plain(name);
    const auto is_special = [](unsigned char c) {
        return c < 0x80 && std::isalnum(c) == 0 && c != '.' && c != '-' && c != '+' && c != '@';
    };
    std::ranges::replace_if(plain, is_special, '_');
    return '[' + plain + "] ";
}

std::string mark_prompt(Shell shell, std::string_view mark) {
    const std::string word = quote(shell, mark);
    if (shell == Shell::sh) return fmt::format("[ -z \"${{PS1+x}}\" ] || PS1={}\"$PS1\";\n", word);
    if (shell == Shell::fish) {
        // The user's prompt may show the last command's status.
        return fmt::format(
            "if functions -q fish_prompt; and not functions -q _weft_prompt; "
            "functions -c fish_prompt _weft_prompt; function fish_prompt; set -l last $status; "
            "printf %s {}; echo \"exit $last\" | source; _weft_prompt; end; end;\n",
            word);
    }
    // csh expands a whole line before it tests the condition, hence the `eval`.
    return fmt::format("if ($?prompt) eval {};\n",
                       quote(shell, "set _weft_prompt = $prompt:q prompt = " + word + "$prompt:q"));
}

std::string unmark_prompt(Shell shell, std::string_view mark) {
    if (shell == Shell::sh) {
        return fmt::format("case ${{PS1-}} in *{0}*) PS1=${{PS1%%{0}*}}${{PS1#*{0}}};; esac;\n",
                           quote(shell, mark));
    }
    if (shell == Shell::fish) {
        return "if functions -q _weft_prompt; functions -e fish_prompt; "
               "functions -c _weft_prompt fish_prompt; functions -e _weft_prompt; end;\n";
    }
    return "if ($?_weft_prompt) eval 'set prompt = $_weft_prompt:q; unset _weft_prompt';\n";
}

bool is_variable_name(std::string_view name) {
    const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    return !name.empty() && (name[0] < '0' || name[0] > '9') && std::ranges::all_of(name, is_word);
}

}  // namespace weft::env

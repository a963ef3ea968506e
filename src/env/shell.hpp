// Commands for a shell to run. Whatever a value holds stays text.
//
// Each ends in a semicolon and takes one line, because `eval` of an unquoted substitution, and any
// in csh, joins the lines.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "env/changes.hpp"

namespace weft::env {

enum class Shell : std::uint8_t {
    sh,  // bash and zsh too
    fish,
    csh,       // for `source`
    csh_eval,  // for `eval`, which a newline can pass only as tcsh's $'\n'
};

std::string quote(Shell shell, std::string_view text);

// Throws an Error for a name that no shell variable can have.
std::string assignments(Shell shell, const Values& values);

// "[name] ", without the characters that a shell acts on each time it shows its prompt.
std::string prompt_mark(std::string_view name);
// The prompt is no environment variable, so the shell itself must edit it.
std::string mark_prompt(Shell shell, std::string_view mark);
std::string unmark_prompt(Shell shell, std::string_view mark);

bool is_variable_name(std::string_view name);

}  // namespace weft::env

#include <fmt/core.h>

#include "base/file.hpp"
#include "base/layout.hpp"
#include "base/process.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "env/shell.hpp"

namespace weft::cli {
namespace {

int run_shell_init(Arguments& args, Context& context) {
    std::string name = fs::path(get_env("SHELL").value_or("sh")).filename();
    args.example("eval \"$(weft shell-init bash)\"");
    args.example("weft shell-init fish | source");
    args.example("eval \"`weft shell-init csh`\"");
    args.positional("SHELL", name, "bash, zsh, sh, fish, csh or tcsh (default: $SHELL)");
    args.parse();

    const std::string program = context.layout().weft();
    const fs::path scripts = context.layout().share() / "shell";
    const std::string folder = scripts;
    if (name == "bash" || name == "zsh" || name == "sh" || name == "dash" || name == "ksh") {
        fmt::print("_weft_program={}\n_weft_scripts={}\n{}", quote(env::Shell::sh, program),
                   quote(env::Shell::sh, folder), read_file(scripts / "weft.sh"));
    } else if (name == "fish") {
        fmt::print("set -g _weft_program {}\nset -g _weft_scripts {}\n{}",
                   quote(env::Shell::fish, program), quote(env::Shell::fish, folder),
                   read_file(scripts / "weft.fish"));
    } else if (name == "csh" || name == "tcsh") {
        const auto word = [](const std::string& text) { return quote(env::Shell::csh_eval, text); };
        fmt::print("set _weft_words = ({} {}); alias weft 'source $_weft_words:q';\n",
                   word(scripts / "weft.csh"), word(program));
    } else {
        throw args.misuse(fmt::format("'{}' is none of bash, zsh, sh, fish and csh", name));
    }
    return 0;
}

}  // namespace

extern const Command shell_init_command{
    "shell-init", "set a shell up for `load`, `env activate` and completion", run_shell_init};

}  // namespace weft::cli

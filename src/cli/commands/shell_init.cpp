#include <fmt/core.h>

#include "base/file.hpp"
#include "base/layout.hpp"
#include "base/process.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "env/changes.hpp"
#include "env/shell.hpp"

namespace weft::cli {
namespace {

// Last in MANPATH, and once, so that it hides no other page. If there was no MANPATH, the empty
// entry before it stands for the system's folders.
void print_man_path(env::Shell shell, const Layout& layout) {
    const fs::path pages = layout.root / "share/man";
    if (env::is_system_path(layout.root.native()) || !fs::exists(pages / "man1/weft.1")) return;
    const std::string folder = quote(shell, pages.native());
    if (shell == env::Shell::sh) {
        fmt::print(
            "case :${{MANPATH:-}}: in *:{0}:*) ;; *) export MANPATH=\"${{MANPATH:-}}\":{0} ;; "
            "esac\n",
            folder);
    } else if (shell == env::Shell::fish) {
        fmt::print(
            "set -q MANPATH[1]; or set -gx MANPATH ''\n"
            "contains -- {0} $MANPATH; or set -gx MANPATH $MANPATH {0}\n",
            folder);
    } else {  // with no braces, which an eval without quotes would strip
        fmt::print(
            "if ($?MANPATH == 0) setenv MANPATH '';\n"
            "if ((:\"$MANPATH\": =~ *:{0}:*) == 0) setenv MANPATH \"$MANPATH\":{0};\n",
            folder);
    }
}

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
        print_man_path(env::Shell::sh, context.layout());
    } else if (name == "fish") {
        fmt::print("set -g _weft_program {}\nset -g _weft_scripts {}\n{}",
                   quote(env::Shell::fish, program), quote(env::Shell::fish, folder),
                   read_file(scripts / "weft.fish"));
        print_man_path(env::Shell::fish, context.layout());
    } else if (name == "csh" || name == "tcsh") {
        const auto word = [](const std::string& text) { return quote(env::Shell::csh_eval, text); };
        fmt::print("set _weft_words = ({} {}); alias weft 'source $_weft_words:q';\n",
                   word(scripts / "weft.csh"), word(program));
        print_man_path(env::Shell::csh_eval, context.layout());
    } else {
        throw args.misuse(fmt::format("'{}' is none of bash, zsh, sh, fish and csh", name));
    }
    return 0;
}

}  // namespace

extern const Command shell_init_command{
    "shell-init", "set a shell up for `load`, `env activate` and completion", run_shell_init};

}  // namespace weft::cli

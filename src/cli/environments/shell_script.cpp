#include "cli/environments/shell_script.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstdlib>

#include "base/file.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"

namespace weft::cli {

ShellScript::ShellScript(Arguments& args) {
    const auto add = [&](const char* name, env::Shell shell, const char* help) {
        args.flag(
            name, [this, shell] { shell_ = shell; }, help);
    };
    add("--sh", env::Shell::sh, "print the commands for sh, bash or zsh");
    add("--csh", env::Shell::csh_eval, "print them for csh");
    add("--fish", env::Shell::fish, "print them for fish");
    args.exclusive({"--sh", "--csh", "--fish"});
}

env::Shell ShellScript::shell(const std::string& command, std::vector<std::string> words) {
    if (shell_) return *shell_;
    const std::string caller = get_env("WEFT_SHELL").value_or("");
    if (const auto parts = split_once(caller, ':')) {
        file_ = parts->second;
        if (parts->first == "sh") return env::Shell::sh;
        if (parts->first == "csh") return env::Shell::csh;
        if (parts->first == "fish") return env::Shell::fish;
    }
    for (auto& word : words) word = shell_quote(word);
    words.insert(words.begin(), {command, "--sh"});
    throw Error(
        "a program cannot change the environment of the shell that runs it",
        fmt::format("eval \"$(weft {})\"; or, once for this shell, see `weft shell-init -h`",
                    join(words, " ")));
}

void ShellScript::send(const std::string& commands) const {
    if (file_.empty()) {
        fmt::print("{}", commands);
    } else {
        open_file(file_, O_WRONLY).write_all(commands);
    }
}

env::History history_of_this_shell() {
    return env::History([](const std::string& name) {
        const char* value = std::getenv(name.c_str());
        return value == nullptr ? std::nullopt : std::optional<std::string>(value);
    });
}

}  // namespace weft::cli

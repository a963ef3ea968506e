// What the commands that change a shell have in common: which shell it is, and how it is told.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "env/history.hpp"
#include "env/shell.hpp"

namespace weft::cli {

class Arguments;

class ShellScript {
public:
    explicit ShellScript(Arguments& args);  // declares --sh, --csh and --fish
    ShellScript(const ShellScript&) = delete;
    ShellScript& operator=(const ShellScript&) = delete;

    // The one that a flag names, or else that of the `weft` function that runs this. Throws an
    // Error, which shows how to run `command` with `words`, if there is neither.
    env::Shell shell(const std::string& command, std::vector<std::string> words = {});
    void send(const std::string& commands) const;

private:
    std::optional<env::Shell> shell_;
    std::string file_;  // where the function reads commands; else they go to standard output
};

env::History history_of_this_shell();

}  // namespace weft::cli

#include "cli/editor.hpp"

#include <fmt/core.h>

#include <csignal>

#include "base/error.hpp"
#include "base/process.hpp"

namespace weft::cli {
namespace {

// A command for the shell, such as `code --wait`.
std::string chosen_editor() {
    for (const char* variable : {"SPACK_EDITOR", "VISUAL", "EDITOR"}) {
        if (auto command = get_env(variable)) return *command;
    }
    for (const char* program : {"vim", "vi", "emacs", "nano"}) {
        if (which(program)) return program;
    }
    throw Error("found no text editor", "name one in VISUAL or EDITOR");
}

}  // namespace

void edit_file(const std::filesystem::path& file) {
    const std::string editor = chosen_editor();
    Child child({.argv = {"/bin/sh", "-c", "trap : INT; " + editor + " \"$1\"", "weft", file},
                 .in = weft::Command::inherit});
    // Ctrl-C belongs to the editor: neither weft nor the shell between them may end under it.
    const auto before = std::signal(SIGINT, SIG_IGN);
    const ExitStatus status = child.wait();
    static_cast<void>(std::signal(SIGINT, before));
    if (!status.ok())
        throw Error(fmt::format("the editor '{}' ended with {}", editor, status.str()));
}

}  // namespace weft::cli

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/text.hpp"
#include "cli/installs/build_shell.hpp"
#include "cli/installs/gathering.hpp"
#include "cli/installs/installing.hpp"
#include "cli/words.hpp"

namespace weft::cli {
namespace {

bool is_shell_name(std::string_view name) {
    const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    return !name.empty() && (name.front() < '0' || name.front() > '9') &&
           std::ranges::all_of(name, fits);
}

void dump_variables(const Environ& variables, const fs::path& file) {
    std::string script;
    for (const auto& [name, value] : variables) {
        if (is_shell_name(name)) script += fmt::format("export {}={}\n", name, shell_quote(value));
    }
    // In place, since it may be /dev/stdout; and private, since it may hold the user's secrets.
    open_file(file, O_WRONLY | O_CREAT | O_TRUNC, 0600).write_all(script);
}

int run_build_env(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::vector<std::string> command;
    std::string dump;
    bool dirty = false;
    SolveOptions solving;
    args.example("weft build-env openmpi fabrics=ucx -- make -j 8");
    args.option("--dump", "FILE", dump, "write the variables as a script for sh to source");
    add_dirty_options(args, dirty);
    add_solve_options(args, solving);
    args.positional("SPEC", words, "the package", Presence::required);
    args.after_dashes("COMMAND", command, "what to run; with none, the variables are printed");
    args.parse();
    // As in `build-env zlib bash`: after a spec of one word, a program's name needs no dashes.
    if (command.empty() && words.size() > 1 &&
        words[1].find_first_of("@+~%^=") == std::string::npos) {
        command.assign(words.begin() + 1, words.end());
        words.resize(1);
    }
    if (!is_spec_file(words.front())) one_spec(words, args);

    const auto nodes = nodes_to_gather(context, words, false, solving);
    if (nodes.empty()) throw Error(join(words, " ") + " is external, so it is not built");
    if (nodes.size() > 1) throw Error("several packages match " + join(words, " "), "add a /HASH");
    const Environ variables = build_environment(context, nodes.front(), dirty);
    if (!dump.empty()) dump_variables(variables, dump);
    if (!command.empty()) become(command, variables);
    if (dump.empty()) {
        for (const auto& [name, value] : variables) fmt::print("{}={}\n", name, value);
    }
    return 0;
}

}  // namespace

extern const Command build_env_command{
    "build-env", "run a command in the environment of a package's build", run_build_env};

}  // namespace weft::cli

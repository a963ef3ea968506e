// weft becomes Python itself, so scripts, prompts, signals and exit status are Python's own.
// python/weft/_startup/sitecustomize.py does the rest, as Python starts.
#include <fmt/core.h>
#include <unistd.h>

#include "base/file.hpp"
#include "base/text.hpp"
#include "cli/answers.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/installs/build_shell.hpp"
#include "env/environment.hpp"
#include "recipe/python.hpp"

namespace weft::cli {
namespace {

// The global options that no variable carries, as words for a shell.
std::string passed_on(const GlobalOptions& options) {
    std::vector<std::string> words = options.scope_words();
    for (std::string& word : words) word = shell_quote(word);
    return join(words, " ");
}

// A loaded module's packages are welcome, but not the standard library of its Python.
std::string python_path(const Layout& layout) {
    std::string path = (layout.python() / "weft/_startup").string();
    const std::string users = get_env("PYTHONPATH").value_or("");
    for (const std::string_view entry : split(users, ':')) {
        const fs::path folder = entry;
        std::error_code ignored;
        if (folder.filename() != "lib-dynload" && !fs::exists(folder / "os.py", ignored))
            path.append(":").append(entry);
    }
    return path;
}

Environ script_variables(Context& context) {
    Environ variables = current_environ();
    for (const auto& [name, value] : context.python().environment()) variables[name] = value;
    variables.erase("PYTHONHOME");  // this Python was found fit without it
    variables["PYTHONPATH"] = python_path(context.layout());
    variables["WEFT_PYTHON_OPTIONS"] = passed_on(context.options());
    variables.erase(env::active_variable);
    if (const env::Environment* active = context.environment())
        variables[env::active_variable] = active->folder.string();
    return variables;
}

int run_python(Arguments& args, Context& context) {
    std::vector<std::string> words;
    bool is_code = false;
    bool is_module = false;
    bool prompt = false;
    bool unbuffered = false;
    bool version = false;
    bool path = false;
    bool answer = false;
    args.example("weft python report.py --since 2025");
    args.example("weft -e mpi python -c 'print(weft.find(\"mpi\"))'");
    args.flag("-c", is_code, "SCRIPT is the code itself");
    args.flag("-m", is_module, "SCRIPT is a module's name");
    args.flag("-i", prompt, "show a prompt after the script; `-i ipython` starts IPython");
    args.flag("-u", unbuffered, "do not buffer the output");
    args.flag("-V,--version", version, "print Python's version");
    args.flag("--path", path, "print which Python it is");
    args.flag("--answer", answer, "only for the module: answer the question on standard input");
    args.the_rest("SCRIPT", words, "a file and its own arguments; with none, a prompt");
    args.exclusive({"-c", "-m", "--version", "--path", "--answer"});
    args.parse();
    if ((is_code || is_module) && words.empty())
        throw args.misuse(is_code ? "-c needs the code" : "-m needs a module's name");

    if (answer) {
        fmt::print("{}\n", answer_to(Fd(::dup(STDIN_FILENO)).read_all(), context));
        return 0;
    }
    // Without repositories, so that these two work whatever the settings hold.
    std::vector command{recipe::Python(context.layout(), {}).interpreter()};
    if (path) {
        fmt::print("{}\n", command.front());
        return 0;
    }
    if (version) become({command.front(), "-V"}, current_environ());

    if (unbuffered) command.emplace_back("-u");
    // Spack's -i takes one of these two words.
    if (prompt && !words.empty() && (words.front() == "python" || words.front() == "ipython")) {
        if (words.front() == "ipython") command.insert(command.end(), {"-m", "IPython"});
        words.erase(words.begin());
    } else {
        if (prompt) command.emplace_back("-i");
        command.emplace_back(is_code ? "-c" : is_module ? "-m" : "--");
    }
    command.insert(command.end(), words.begin(), words.end());
    become(command, script_variables(context));
}

}  // namespace

extern const Command python_command{"python", "run Python with the weft module", run_python};

}  // namespace weft::cli

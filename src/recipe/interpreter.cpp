#include "recipe/interpreter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace weft::recipe {
namespace {

constexpr std::string_view fit_python = "Python 3.9 or later, with ctypes";

// Python 2 can run this too, which has no -I. The first entry of sys.path is the current folder.
constexpr auto self_examination = R"(import sys
del sys.path[0]
fault = ''
if sys.version_info < (3, 9):
    fault = 'is Python %d.%d' % sys.version_info[:2]
else:
    try:
        import _ctypes
    except ImportError:
        fault = 'lacks ctypes: %s' % sys.exc_info()[1]
sys.stdout.write('\0%s\0%s\0' % (sys.executable, fault)))";

struct Examined {
    std::string executable;  // the program behind a script
    std::string fault;       // goes on from the program's name; empty if it is fit
};

Examined examine_python(const fs::path& program) {
    Captured result;
    try {
        // -E, as the workers have through -I: a loaded module may set PYTHONHOME for another.
        result = capture({.argv = {program.string(), "-E", "-S", "-c", self_examination}});
    } catch (const Error& error) {
        const std::string_view why = error.what();  // ends with the system's reason
        return {.fault = fmt::format("cannot be started{}", why.substr(why.rfind(':')))};
    }
    // A script may print something of its own before and after.
    if (const auto fields = split(result.out, '\0'); result.status.ok() && fields.size() == 4)
        return {fields[1].empty() ? program.string() : std::string(fields[1]),
                std::string(fields[2])};
    const auto complaints = split_lines(trim(result.err));
    if (complaints.empty()) return {.fault = "does not answer as a Python"};
    return {.fault = fmt::format("does not answer as a Python: {}", complaints.front())};
}

// Version managers put shell scripts first on PATH, which take a tenth of a second to start.
bool is_script(const fs::path& program) {
    std::string start;
    try {
        open_to_read(program).read_some(start);
    } catch (const Error&) {
        return false;  // a script could not run unread
    }
    return start.starts_with("#!");
}

std::vector<fs::path> pythons_in(std::string_view search_path) {
    std::vector<fs::path> found;
    for (const auto* name : {"python3", "python3.15", "python3.14", "python3.13", "python3.12",
                             "python3.11", "python3.10", "python3.9", "python"}) {
        for (const auto folder : split(search_path, ':')) {
            if (auto program = which(name, folder)) found.push_back(fs::absolute(*program));
        }
    }
    std::stable_partition(found.begin(), found.end(),
                          [](const fs::path& each) { return !is_script(each); });
    return found;
}

std::string named_interpreter(const std::string& name) {
    const auto program = which(name);
    const std::string fault = program ? examine_python(*program).fault : "is not a program";
    // Not the program behind it: a site's script may set what its Python needs.
    if (fault.empty()) return fs::absolute(*program).string();
    throw Error(fmt::format("WEFT_PYTHON is {}, which {}", name, fault),
                fmt::format("set it to a {}, or unset it", fit_python));
}

}  // namespace

std::string choose_interpreter(const std::optional<std::string>& named,
                               std::string_view search_path) {
    if (named) return named_interpreter(*named);
    std::string faults;
    std::set<fs::path> tried;
    for (const fs::path& program : pythons_in(search_path)) {
        if (!tried.insert(fs::weakly_canonical(program)).second) continue;
        const Examined examined = examine_python(program);
        if (examined.fault.empty()) return examined.executable;
        faults += fmt::format("\n  {} {}", program.string(), examined.fault);
    }
    throw Error(fmt::format("weft needs {}, and there is none on PATH{}", fit_python, faults),
                "install one, load a module that has one, or name one in WEFT_PYTHON");
}

}  // namespace weft::recipe

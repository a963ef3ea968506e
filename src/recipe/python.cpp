#include "recipe/python.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace weft::recipe {
namespace {

// Version managers put shell scripts first on PATH, which take a tenth of a second to start.
bool is_script(const fs::path& program) {
    std::string start;
    open_to_read(program).read_some(start);
    return start.starts_with("#!");
}

std::vector<fs::path> candidates(const Layout& layout) {
    const auto search_path = get_env("PATH").value_or("") + ":/usr/bin";
    std::vector<fs::path> found;
    if (const auto own = which(layout.own_python().string())) found.push_back(*own);
    for (const auto* name : {"python3", "python3.14", "python3.13", "python3.12", "python3.11",
                             "python3.10", "python3.9"}) {
        for (const auto folder : split(search_path, ':')) {
            if (auto program = which(name, folder)) found.push_back(fs::absolute(*program));
        }
    }
    std::stable_partition(found.begin(), found.end(),
                          [](const fs::path& each) { return !is_script(each); });
    return found;
}

std::string choose_interpreter(const Layout& layout) {
    if (const auto chosen = get_env("WEFT_PYTHON")) {
        if (const auto program = which(*chosen)) return fs::absolute(*program).string();
        throw Error("WEFT_PYTHON is " + *chosen + ", which is not a program",
                    "name a Python, 3.9 or later, or unset it");
    }
    // A script leads to the program behind it. Some builds of Python lack ctypes.
    constexpr auto probe =
        "import sys, _ctypes; sys.version_info < (3, 9) or print(sys.executable)";
    for (const auto& program : candidates(layout)) {
        const auto result = capture({.argv = {program.string(), "-I", "-S", "-c", probe}});
        if (result.status.ok() && !trim(result.out).empty()) return std::string(trim(result.out));
    }
    throw Error("recipes need Python 3.9 or later, with ctypes, and there is none on PATH",
                "install one, or name it in WEFT_PYTHON");
}

}  // namespace

const std::string& Python::interpreter() const {
    if (interpreter_.empty()) interpreter_ = choose_interpreter(layout_);
    return interpreter_;
}

Command Python::command(std::string_view name, const std::vector<std::string>& arguments,
                        Environ variables) const {
    std::vector<std::string> argv{interpreter(), "-I", layout_.worker().string(),
                                  std::string(name)};
    argv.insert(argv.end(), arguments.begin(), arguments.end());
    for (auto& [variable, value] : environment()) variables[variable] = std::move(value);
    return {.argv = std::move(argv), .env = std::move(variables)};
}

std::vector<std::pair<std::string, std::string>> Python::environment() const {
    auto list = nlohmann::json::array();
    for (const auto& repository : repositories_) {
        list.push_back({{"namespace", repository.name},
                        {"root", repository.root.string()},
                        {"api", repository.api_major},
                        {"subdirectory", repository.subdirectory}});
    }
    return {{"WEFT_CAPI", layout_.capi().string()}, {"WEFT_REPOS", list.dump()}};
}

}  // namespace weft::recipe

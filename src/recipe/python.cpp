#include "recipe/python.hpp"

#include <nlohmann/json.hpp>

#include "base/process.hpp"
#include "recipe/interpreter.hpp"

namespace weft::recipe {

const std::string& Python::interpreter() const {
    if (interpreter_.empty()) {
        const std::string search_path = layout_.own_python().parent_path().string() + ":" +
                                        get_env("PATH").value_or("") + ":/usr/bin";
        interpreter_ = choose_interpreter(get_env("WEFT_PYTHON"), search_path);
    }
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

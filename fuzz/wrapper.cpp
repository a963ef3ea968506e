// The input is a compiler's call, a word a line. A line such as SPACK_CFLAGS=-g sets a variable.
#include <map>

#include "base/text.hpp"
#include "cc/rewrite.hpp"
#include "harness.hpp"

namespace weft::fuzz {

void wrapper(std::string_view input) {
    std::map<std::string, std::string, std::less<>> variables{
        {"SPACK_COMPILER_WRAPPER_PATH", "/wrapper"}};
    cc::Words words;
    for (const auto line : split(input, '\n')) {
        if (const auto setting = split_once(line, '='); setting && line.starts_with("SPACK_")) {
            variables[std::string(setting->first)] = setting->second;
        } else {
            words.emplace_back(line);
        }
    }
    if (words.empty()) return;
    const cc::Settings settings([&](const char* name) {
        const auto found = variables.find(name);
        return found == variables.end() ? nullptr : found->second.c_str();
    });
    const cc::Words arguments(words.begin() + 1, words.end());
    try {
        static_cast<void>(cc::path_without_wrapper(words.back(), settings));
        const auto call = cc::classify(words.front(), arguments);
        require(!cc::rewrite(call, arguments, settings).command.empty(), "there is a program");
    } catch (const cc::Refusal&) {  // NOLINT(bugprone-empty-catch): the wrapper's own refusal
    }
}

}  // namespace weft::fuzz

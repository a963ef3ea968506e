#include "doctor/excuses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace weft::doctor {

std::vector<std::string> excuses_in(std::string_view log, const Pattern& topic) {
    constexpr std::size_t most_lines = 8;
    constexpr std::size_t longest_line = 200;  // a longer one is a command, not an answer
    // As Autoconf, CMake and Meson put it.
    const Pattern refusal(
        config::Value::of("(\\.\\.\\.|:|-) (\\(cached\\) )?(no|failed)$|warning: |not found|"
                          "could not|cannot |disabl(ed|ing)|no such file"),
        Pattern::Case::ignored);
    std::vector<std::string> excuses;
    std::set<std::string_view> seen;
    std::size_t number = 0;
    for (const std::string_view line : split_lines(log)) {
        ++number;
        // What the compiler says once configure is over is no excuse.
        if (line.starts_with("==> ") && line.ends_with(": build")) break;
        if (line.size() > longest_line) continue;
        const std::string text(trim(line));
        if (!topic.search(text) || !refusal.search(text) || !seen.insert(line).second) continue;
        excuses.push_back(fmt::format("{:>5}  {}", number, text));
    }
    // A warning gives the cause. Failed checks come by the dozen, and some fail in every build.
    const Pattern warning(config::Value::of("warning"), Pattern::Case::ignored);
    const auto is_warning = [&](const std::string& line) {
        return warning.search(line).has_value();
    };
    if (std::ranges::any_of(excuses, is_warning)) {
        std::erase_if(excuses,
                      [](const std::string& line) { return line.ends_with("is declared... no"); });
    }
    std::stable_partition(excuses.begin(), excuses.end(), is_warning);
    if (excuses.size() > most_lines) excuses.resize(most_lines);
    std::ranges::sort(excuses);  // by number
    return excuses;
}

}  // namespace weft::doctor

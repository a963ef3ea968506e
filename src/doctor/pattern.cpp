#include "doctor/pattern.hpp"

#include <fmt/core.h>
#include <regex.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace weft::doctor {

struct Pattern::Compiled {
    Compiled(const config::Value& value, int flags) {
        // Both compile, and would give a wrong answer without a word.
        if (value.text().empty())
            throw value.error("a pattern is empty", "put quotes around one that starts with #");
        if (replace_all(value.text(), "\\\\", "").find("\\d") != std::string::npos)
            throw value.error("patterns are as for `grep -E`, which has no \\d", "write [0-9]");
        if (const int fault = ::regcomp(&regex, value.text().c_str(), flags); fault != 0) {
            std::array<char, 200> why{};
            ::regerror(fault, &regex, why.data(), why.size());
            throw value.error(fmt::format("bad regular expression: {}", why.data()));
        }
    }
    Compiled(const Compiled&) = delete;
    Compiled& operator=(const Compiled&) = delete;
    ~Compiled() { ::regfree(&regex); }

    regex_t regex{};
};

Pattern::Pattern(const config::Value& value, Case letters)
    : text_(value.text()),
      compiled_(std::make_shared<const Compiled>(
          value, REG_EXTENDED | REG_NEWLINE | (letters == Case::ignored ? REG_ICASE : 0))) {}

std::optional<Pattern::Match> Pattern::search(const std::string& lines) const {
    std::array<regmatch_t, 2> groups{};
    if (::regexec(&compiled_->regex, lines.c_str(), groups.size(), groups.data(), 0) != 0)
        return {};
    const auto at = static_cast<std::size_t>(groups[0].rm_so);
    const std::size_t start = at == 0 ? 0 : lines.rfind('\n', at - 1) + 1;
    const regmatch_t& group = groups[groups[1].rm_so < 0 ? 0 : 1];
    return Match{lines.substr(start, lines.find('\n', at) - start),
                 {lines.begin() + group.rm_so, lines.begin() + group.rm_eo},
                 lines.substr(at, groups[0].rm_eo - groups[0].rm_so)};
}

std::vector<std::string> Pattern::search_all(const std::string& lines) const {
    std::vector<std::string> found;
    std::array<regmatch_t, 2> groups{};
    for (std::size_t at = 0; at < lines.size(); at += std::max(groups[0].rm_eo, 1)) {
        const char* rest = lines.c_str() + at;
        const int flags = at == 0 || lines[at - 1] == '\n' ? 0 : REG_NOTBOL;
        if (::regexec(&compiled_->regex, rest, groups.size(), groups.data(), flags) != 0) break;
        const regmatch_t& group = groups[groups[1].rm_so < 0 ? 0 : 1];
        found.emplace_back(rest + group.rm_so, rest + group.rm_eo);
    }
    return found;
}

}  // namespace weft::doctor

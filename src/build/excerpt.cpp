#include "build/excerpt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.hpp"

namespace weft::build {
namespace {

constexpr std::size_t max_lines = 40;
constexpr std::size_t max_line_length = 400;
constexpr std::size_t max_command_length = 160;
constexpr std::string_view command_mark = "==> ";
constexpr std::size_t lines_before = 2;
constexpr std::size_t lines_after = 3;
constexpr std::size_t tail_after_errors = 6;
constexpr std::size_t tail_alone = 20;
// An error this far before the next one was probably survived, as by a test that configure ran.
constexpr std::size_t max_gap = 2000;

// Each has punctuation or a second word, so that `-Werror` and `error.c` do not match.
constexpr auto error_marks = std::to_array<std::string_view>({
    "error: ",
    "Error: ",
    "ERROR: ",
    "error #",
    "): error",
    "CMake Error",
    ": *** ",
    "FAILED: ",
    "undefined reference to",
    "multiple definition of",
    "ld: cannot find",
    "command not found",
    "Segmentation fault",
    "No space left on device",
    "Hunk #",
});

// Builds survive many of these, so one counts only just before an error, or the end of the log.
constexpr auto system_complaints = std::to_array<std::string_view>({
    ": Permission denied",
    ": Operation not permitted",
    ": Read-only file system",
    ": Disk quota exceeded",
    ": No such file or directory",
    ": Not a directory",
    ": Is a directory",
    ": File exists",
    ": not found",
});
constexpr std::size_t reach_of_complaint = 3;

bool is_complaint(std::string_view line) {
    return std::ranges::any_of(system_complaints, [&](auto end) { return line.ends_with(end); });
}

bool is_error(std::string_view line) {
    const auto has = [&](std::string_view text) { return line.find(text) != line.npos; };
    if (line.starts_with("checking ") || has("(ignored)") || has(" succeeded at ")) return false;
    return std::ranges::any_of(error_marks, has);
}

std::string shortened(std::string text) {
    auto cut = text.starts_with(command_mark) ? max_command_length : max_line_length;
    if (text.size() <= cut) return text;
    while (cut > 0 && (text[cut] & 0xc0) == 0x80) --cut;  // not inside a UTF-8 character
    return text.replace(cut, text.npos, " [...]");
}

// The last run of errors that lie near each other, earliest first.
std::vector<std::size_t> last_errors(const std::vector<std::string_view>& lines) {
    std::vector<std::size_t> errors;
    for (std::size_t i = lines.size(), later = i; i-- > 0 && later - i <= max_gap;) {
        const auto line = plain(lines[i]);
        if (is_error(line) || (later - i <= reach_of_complaint && is_complaint(line)))
            errors.push_back(later = i);
    }
    std::ranges::reverse(errors);
    return errors;
}

}  // namespace

std::string plain(std::string_view line) {
    while (line.ends_with('\r')) line.remove_suffix(1);
    line.remove_prefix(line.rfind('\r') + 1);
    std::string text;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (line.substr(i, 2) == "\x1b[") {
            i = std::min(line.find_first_not_of("0123456789;?", i + 2), line.size());
        } else if (line[i] == '\t' || static_cast<unsigned char>(line[i]) >= ' ') {
            text += line[i];
        }
    }
    return text;
}

std::string gist(std::string_view line) {
    auto words = split_words(line);
    if (std::ranges::count(words, "-o") + std::ranges::count(words, "-c") > 0)
        std::erase_if(words, [](std::string_view word) { return word.starts_with('-'); });
    for (auto& word : words) {
        if ((word.starts_with('/') || word.starts_with("../")) && !word.ends_with('/'))
            word.remove_prefix(word.rfind('/') + 1);
    }
    return join(words, " ");
}

std::vector<LogLine> excerpt(std::string_view log) {
    auto lines = split_lines(log);
    while (!lines.empty() && trim(lines.back()).empty()) lines.pop_back();
    const auto errors = last_errors(lines);

    std::set<std::size_t> shown;
    const auto tail = std::min(errors.empty() ? tail_alone : tail_after_errors, lines.size());
    for (auto i = lines.size() - tail; i < lines.size(); ++i) shown.insert(i);
    // The first errors are the causes, and later ones their echoes.
    for (const auto error : errors) {
        if (shown.size() + lines_before + 1 + lines_after > max_lines) break;
        const auto end = std::min(error + lines_after + 1, lines.size());
        for (auto i = error - std::min(error, lines_before); i < end; ++i) shown.insert(i);
    }
    // One line takes no more room than the `...` that would stand for it.
    for (const auto i : std::set(shown)) {
        if (shown.size() < max_lines && shown.contains(i + 2)) shown.insert(i + 1);
    }

    std::vector<LogLine> result;
    result.reserve(shown.size());
    for (const auto i : shown) {
        result.push_back(
            {i + 1, shortened(plain(lines[i])), std::ranges::binary_search(errors, i)});
    }
    return result;
}

std::string with_brief_command(std::string message, std::string_view log,
                               const std::vector<LogLine>& shown) {
    const auto lines = split_lines(message);
    // What follows may be more of the command, or what it printed.
    if (lines.size() < 2 || (lines.size() > 2 && !lines[2].starts_with("  at "))) return message;
    const auto logged = std::string(command_mark).append(trim(lines[1]));
    if (log.rfind(logged + '\n') == log.npos) return message;
    const auto brief = shortened(plain(logged));
    const bool is_shown = std::ranges::count(shown, brief, &LogLine::text) > 0;
    return message.replace(message.find('\n'), 1 + lines[1].size(),
                           is_shown ? "" : "\n    " + brief.substr(command_mark.size()));
}

std::string render(const std::vector<LogLine>& lines) {
    std::string text;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const auto& line = lines[i];
        if (i > 0 && line.number != lines[i - 1].number + 1) text += "      ...\n";
        text += fmt::format("  {} {:>5}  {}\n", line.is_error ? '>' : ' ', line.number, line.text);
    }
    return text;
}

}  // namespace weft::build

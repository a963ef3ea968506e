#include "base/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "base/process.hpp"
#include "base/showing.hpp"
#include "base/text.hpp"

namespace weft {
namespace {

constexpr std::size_t gap = 2;
constexpr std::string_view erase_line = "\r\033[K";

void emit(std::string_view text) {
    std::fflush(stdout);  // keeps results and messages in order when both go to one place
    std::fwrite(text.data(), 1, text.size(), stderr);
}

std::string labelled(Style style, std::string_view label, std::string_view message) {
    return fmt::format("{} {}\n", Terminal::of(STDERR_FILENO).paint(style, label),
                       fit_to_show(message));
}

// Calls visit(bytes, cells) for each character and each colour code.
template <class Visit>
void for_each_glyph(std::string_view text, Visit visit) {
    while (!text.empty()) {
        const bool code = text.starts_with("\033[");
        std::size_t size = code ? std::min(text.find('m'), text.size() - 1) + 1 : 1;
        while (size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0U) == 0x80U) {
            ++size;
        }
        visit(text.substr(0, size), code ? 0U : 1U);
        text.remove_prefix(size);
    }
}

}  // namespace

Terminal Terminal::of(int fd) {
    Terminal terminal;
    terminal.is_tty = ::isatty(fd) != 0;
    const bool is_wanted = get_env("CLICOLOR_FORCE").value_or("0") != "0" ||
                           (terminal.is_tty && get_env("TERM") != "dumb");
    const auto chosen = get_env("WEFT_COLOR");  // by --color
    terminal.colour = chosen ? chosen == "always" : is_wanted && !get_env("NO_COLOR");
    winsize size{};
    if (const auto asked = std::strtol(get_env("COLUMNS").value_or("").c_str(), nullptr, 10);
        asked > 0) {
        terminal.width = static_cast<std::size_t>(asked);
    } else if (terminal.is_tty && ::ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
        terminal.width = size.ws_col;
    }
    return terminal;
}

std::string Terminal::paint(Style style, std::string_view text) const {
    constexpr std::array codes{1, 2, 31, 32, 33, 34, 35, 36};  // in the order of `Style`
    if (!colour || text.empty()) return std::string(text);
    return fmt::format("\033[{}m{}\033[0m", codes.at(static_cast<std::size_t>(style)), text);
}

bool is_quiet() {
    return get_env(verbosity_variable) == "quiet";
}

bool is_verbose() {
    return get_env(verbosity_variable) == "verbose";
}

void info(std::string_view message) {
    if (!is_quiet()) emit(labelled(Style::blue, "==>", message));
}

void warn(std::string_view message) {
    emit(labelled(Style::yellow, "warning:", message));
}

void print_error(std::string_view message, std::string_view hint) {
    emit(labelled(Style::red, "error:", message) +
         (hint.empty() ? "" : labelled(Style::cyan, "hint:", hint)));
}

std::size_t display_width(std::string_view text) {
    std::size_t width = 0;
    for_each_glyph(text, [&](std::string_view, std::size_t cells) { width += cells; });
    return width;
}

std::string truncate(std::string_view text, std::size_t width) {
    std::string kept;
    for_each_glyph(text, [&](std::string_view bytes, std::size_t cells) {
        if (cells > width) return;
        kept += bytes;
        width -= cells;
    });
    return kept;
}

std::string wrapped(std::string_view text, std::size_t margin, std::size_t width) {
    std::string result;
    std::string line;
    for (const auto word : split_words(text)) {
        if (!line.empty() && line.size() + 1 + word.size() > width) {
            result += std::exchange(line, {}) + '\n';
        }
        line += line.empty() ? std::string(margin, ' ') : " ";
        line += word;
    }
    return line.empty() ? result : result + line + '\n';
}

std::string columns(const std::vector<std::string>& items, std::size_t width, std::size_t indent) {
    if (items.empty()) return {};
    std::vector<std::size_t> widths(items.size());
    std::transform(items.begin(), items.end(), widths.begin(), display_width);
    const auto fits = [&](std::size_t height) {
        std::size_t used = indent;
        for (std::size_t top = 0; top < widths.size(); top += height) {
            const std::size_t bottom = std::min(top + height, widths.size());
            used += gap + *std::max_element(widths.data() + top, widths.data() + bottom);
        }
        return used <= width + gap;
    };
    std::size_t height = items.size();
    for (auto count = std::min(items.size(), width / (gap + 1) + 1); count > 1; --count) {
        if (const auto tried = (items.size() + count - 1) / count; fits(tried)) {
            height = tried;
            break;
        }
    }
    std::vector<std::vector<std::string>> rows(height);
    for (std::size_t i = 0; i < items.size(); ++i) rows[i % height].push_back(items[i]);
    return table(rows, indent);
}

std::string table(const std::vector<std::vector<std::string>>& rows, std::size_t indent) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            widths[i] = std::max(widths[i], display_width(row[i]));
        }
    }
    std::string text;
    for (const auto& row : rows) {
        std::size_t padding = indent;  // owed to the next cell, so that no line ends in blanks
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (!row[i].empty()) text.append(std::exchange(padding, 0), ' ').append(row[i]);
            padding += widths[i] + gap - display_width(row[i]);
        }
        text += '\n';
    }
    return text;
}

std::string format_bytes(std::uint64_t bytes) {
    if (bytes < 1000) return fmt::format("{} B", bytes);
    constexpr std::string_view prefixes = "kMGTPE";
    auto amount = static_cast<double>(bytes) / 1000;
    std::size_t prefix = 0;
    for (; amount >= 999.95; ++prefix) amount /= 1000;
    return fmt::format("{:.1f} {}B", amount, prefixes[prefix]);
}

std::string format_duration(double seconds) {
    if (seconds < 9.95) return fmt::format("{:.1f}s", seconds);
    const long whole = std::lround(seconds);
    if (whole < 60) return fmt::format("{}s", whole);
    if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
    return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

std::string progress_bar(std::uint64_t done, std::uint64_t total, std::size_t width) {
    const std::size_t inside = std::max<std::size_t>(width, 3) - 2;
    std::string bar(done >= total ? inside : inside * done / total, '=');
    if (bar.size() < inside) bar += '>';
    bar.resize(inside, ' ');
    return "[" + bar + "]";
}

Progress::Progress(std::string label, std::uint64_t total)
    : terminal_(Terminal::of(STDERR_FILENO)), label_(std::move(label)), total_(total) {}

Progress::~Progress() {
    if (shown_percent_ >= 0) emit(erase_line);
}

void Progress::set(std::uint64_t done) {
    const int percent = done >= total_ ? 100 : static_cast<int>(100 * done / total_);
    if (!terminal_.is_tty || percent == shown_percent_ || is_quiet()) return;
    shown_percent_ = percent;
    const auto line =
        fmt::format("{} {} {}/{}", label_, progress_bar(done, total_, 30), done, total_);
    emit(std::string(erase_line) + truncate(line, terminal_.width - 1));
}

}  // namespace weft

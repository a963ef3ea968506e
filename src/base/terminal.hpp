// What weft shows to a person. A `Terminal` is a small value that describes one output stream;
// layout is done by pure functions, so it is tested without a terminal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

enum class Style { bold, dim, red, green, yellow, blue, magenta, cyan };

struct Terminal {
    bool is_tty = false;
    bool colour = false;  // a terminal, unless NO_COLOR is set or TERM is dumb
    std::size_t width = 80;

    [[nodiscard]] static Terminal of(int fd);  // 1 for results, 2 for messages
    [[nodiscard]] std::string paint(Style style, std::string_view text) const;
    // Where to wrap: nowhere in a pipe or a file, whose reader may well be grep.
    [[nodiscard]] std::size_t prose_width() const { return is_tty ? width : std::string::npos; }
};

// -q and -v. They are kept in the environment, so that weft's own child processes follow them.
constexpr const char* verbosity_variable = "WEFT_VERBOSITY";
[[nodiscard]] bool is_quiet();
[[nodiscard]] bool is_verbose();

// One message on standard error, in a single write. Under -q, `info` is silent.
void info(std::string_view message);                                     // "==> message"
void warn(std::string_view message);                                     // "warning: message"
void print_error(std::string_view message, std::string_view hint = {});  // "error: ", "hint: "

// The cells that text takes: colour codes take none, a UTF-8 character one.
[[nodiscard]] std::size_t display_width(std::string_view text);

// Cuts text to `width` cells, keeping its colour codes.
[[nodiscard]] std::string truncate(std::string_view text, std::size_t width);

// The words of `text` in lines of at most `width`, after a margin. Every line ends in a newline.
[[nodiscard]] std::string wrapped(std::string_view text, std::size_t margin, std::size_t width);

// Items down as many columns as fit, like ls. Every line ends in a newline.
[[nodiscard]] std::string columns(const std::vector<std::string>& items, std::size_t width,
                                  std::size_t indent = 0);

// Rows with their cells aligned. Every line ends in a newline.
[[nodiscard]] std::string table(const std::vector<std::vector<std::string>>& rows,
                                std::size_t indent = 0);

[[nodiscard]] std::string format_bytes(std::uint64_t bytes);  // "1.5 MB"
[[nodiscard]] std::string format_duration(double seconds);    // "0.3s", "12s", "4m05s", "1h02m"
[[nodiscard]] std::string progress_bar(std::uint64_t done, std::uint64_t total,
                                       std::size_t width);  // "[===>    ]"

// A bar on the last line of standard error, erased when it goes. Silent if that is no terminal.
class Progress {
public:
    Progress(std::string label, std::uint64_t total);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void set(std::uint64_t done);  // redraws only when the percentage moves

private:
    Terminal terminal_;
    std::string label_;
    std::uint64_t total_;
    int shown_percent_ = -1;
};

}  // namespace weft

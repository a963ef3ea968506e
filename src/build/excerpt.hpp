// The few lines of a build log that say why it failed.
//
// The tail alone is not enough: under `make -j` the compiler's message is followed by the output of
// every job that was still running.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::build {

struct LogLine {
    std::size_t number = 0;  // from 1
    std::string text;        // without colours or control characters, and cut if very long
    bool is_error = false;
};

// A line as a terminal would leave it: no escape sequences, and only what follows a carriage
// return.
std::string plain(std::string_view line);

// The telling words of a line, for a narrow column: files without their folders, and a compiler's
// command without its options.
std::string gist(std::string_view line);

// The errors with the lines around them, then the end of the log. At most 40 lines.
std::vector<LogLine> excerpt(std::string_view log);

// A failure's message, whose second line may be a command that `log` has too. That line is cut
// short, or left out if it is among those `shown`.
std::string with_brief_command(std::string message, std::string_view log,
                               const std::vector<LogLine>& shown);

// Numbered and indented, with `>` before errors and `...` where lines were left out.
std::string render(const std::vector<LogLine>& lines);

}  // namespace weft::build

// What a command accepts, as data. Its help, the man page, the reference and completion are all
// made from this, so none of them can fall behind the parser.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace weft::cli {

struct Usage {
    struct Option {
        std::vector<std::string> names;  // "-j", "--jobs"
        std::string value;               // "N", or the choices as in "tcl|lmod"; empty for a flag
        std::string help;

        [[nodiscard]] std::string label() const;  // "-j, --jobs N"
    };
    struct Positional {
        std::string name;
        std::string help;
        bool is_required = false;
        bool is_repeated = false;
        bool follows_dashes = false;

        [[nodiscard]] std::string label() const;  // "SPEC..."
    };
    struct Subcommand {
        std::string name;
        std::string summary;
        std::string alias;

        [[nodiscard]] bool is_called(std::string_view word) const;
    };

    std::string name;  // "weft repo add"
    std::string summary;
    std::vector<Subcommand> commands;
    std::vector<Positional> positionals;
    std::vector<Option> options;
    std::vector<std::string> examples;

    [[nodiscard]] std::string synopsis() const;
    // Each null if there is none.
    [[nodiscard]] const Option* option(std::string_view word) const;
    [[nodiscard]] const Subcommand* command(std::string_view word) const;
};

// What --help prints. Examples are never wrapped, so that they can be copied.
std::string help_text(const Usage& usage, std::size_t width);

// What a bare `weft` prints: the commands to start with, on one screen.
std::string overview_text(const Usage& program, std::size_t width);

std::string spec_help_text(std::size_t width);

// The first is the program's own.
std::string man_page(const std::vector<Usage>& usages);
std::string markdown_page(const std::vector<Usage>& usages);

}  // namespace weft::cli

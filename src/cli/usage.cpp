#include "cli/usage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/terminal.hpp"
#include "base/text.hpp"

namespace weft::cli {
namespace {

struct HelpSection {
    std::string_view title;
    std::vector<std::pair<std::string, std::string>> rows;  // a label and its text
};

// Those that have rows.
std::vector<HelpSection> sections_of(const Usage& usage) {
    std::vector<HelpSection> all{{"commands"}, {"arguments"}, {"options"}};
    for (const auto& each : usage.commands) all[0].rows.emplace_back(each.name, each.summary);
    for (const auto& each : usage.positionals) all[1].rows.emplace_back(each.label(), each.help);
    for (const auto& each : usage.options) all[2].rows.emplace_back(each.label(), each.help);
    std::erase_if(all, [](const HelpSection& each) { return each.rows.empty(); });
    return all;
}

// A manual says once, for the program, that there is --help.
Usage without_help_option(Usage usage) {
    if (usage.name.find(' ') != std::string::npos)
        std::erase_if(usage.options,
                      [](const auto& each) { return each.names.back() == "--help"; });
    return usage;
}

std::string section_text(const HelpSection& section, std::size_t width) {
    // A longer label gets a line of its own.
    const std::size_t widest = width < 70 ? 14 : 26;
    std::size_t column = 2;
    for (const auto& [label, text] : section.rows) {
        if (label.size() <= widest) column = std::max(column, label.size());
    }
    std::string result = fmt::format("\n{}:\n", section.title);
    for (const auto& [label, text] : section.rows) {
        std::string lines = wrapped(text, column + 4, width);
        result += label.size() <= column ? lines.replace(2, label.size(), label)
                                         : wrapped(label, 2, width) + lines;
    }
    return result;
}

// Plain characters would be typeset as others, which no shell takes.
std::string roff(std::string_view text) {
    std::string escaped(text);
    for (const auto& [from, to] :
         {std::pair{"\\", "\\e"}, std::pair{"-", "\\-"}, std::pair{"'", "\\(aq"},
          std::pair{"~", "\\(ti"}, std::pair{"^", "\\(ha"}, std::pair{"`", "\\(ga"}})
        escaped = replace_all(escaped, from, to);
    return "\\&" + escaped;
}

std::string roff_prose(std::string_view text) {
    std::string result;
    bool is_code = false;
    for (const std::string_view part : split(text, '`')) {
        result += is_code ? "\\fB" + roff(part) + "\\fR" : roff(part);
        is_code = !is_code;
    }
    return result;
}

std::string man_entry(const Usage& usage) {
    std::string text;
    for (const HelpSection& section : sections_of(usage)) {
        for (const auto& [label, help] : section.rows)
            text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(label), roff_prose(help));
    }
    text += ".PP\n.RS\n.EX\n";
    for (const std::string& example : usage.examples) text += roff("$ " + example) + "\n";
    return text + ".EE\n.RE\n";
}

std::string markdown_prose(std::string_view text) {
    std::string result;
    bool is_code = false;
    for (const char each : text) {
        is_code = is_code != (each == '`');
        if (each == '|' || (!is_code && std::string_view("*_<[~").find(each) != std::string::npos))
            result += '\\';
        result += each;
    }
    return result;
}

std::string markdown_entry(const Usage& usage) {
    std::string text = fmt::format("\n## {}\n\n`{}`: {}\n", usage.name, usage.synopsis(),
                                   markdown_prose(usage.summary));
    const std::vector<HelpSection> sections = sections_of(usage);
    if (!sections.empty()) text += "\n| | |\n|---|---|\n";
    for (const HelpSection& section : sections) {
        for (const auto& [label, help] : section.rows) {
            const std::string anchor = replace_all(usage.name + " " + label, " ", "-");
            text +=
                fmt::format("| {} | {} |\n",
                            section.title == "commands" ? fmt::format("[`{}`](#{})", label, anchor)
                                                        : markdown_prose("`" + label + "`"),
                            markdown_prose(help));
        }
    }
    return text + fmt::format("\n    {}\n", join(usage.examples, "\n    "));
}

}  // namespace

std::string Usage::Option::label() const {
    return join(names, ", ") + (value.empty() ? "" : " " + value);
}

std::string Usage::Positional::label() const {
    return (follows_dashes ? "-- " : "") + name + (is_repeated ? "..." : "");
}

bool Usage::Subcommand::is_called(std::string_view word) const {
    return name == word || (!word.empty() && alias == word);
}

std::string Usage::synopsis() const {
    std::string text = name + " [OPTIONS]";
    for (const Positional& each : positionals)
        text += each.is_required ? " " + each.label() : " [" + each.label() + "]";
    return commands.empty() ? text : text + " COMMAND ...";
}

const Usage::Option* Usage::option(std::string_view word) const {
    const auto found = std::ranges::find_if(
        options, [&](const Option& each) { return std::ranges::count(each.names, word) > 0; });
    return found == options.end() ? nullptr : &*found;
}

const Usage::Subcommand* Usage::command(std::string_view word) const {
    const auto found = std::ranges::find_if(
        commands, [&](const Subcommand& each) { return each.is_called(word); });
    return found == commands.end() ? nullptr : &*found;
}

std::string help_text(const Usage& usage, std::size_t width) {
    std::string text =
        wrapped("usage: " + usage.synopsis(), 0, width) + "\n" + wrapped(usage.summary, 0, width);
    for (const HelpSection& section : sections_of(usage)) text += section_text(section, width);
    if (usage.examples.empty()) return text;
    return text + fmt::format("\nexample{}:\n  {}\n", usage.examples.size() > 1 ? "s" : "",
                              join(usage.examples, "\n  "));
}

std::string overview_text(const Usage& program, std::size_t width) {
    Usage brief{.name = program.name, .summary = program.summary};
    for (const auto name : split_words("list info spec install find load doctor uninstall env"))
        brief.commands.push_back(*program.command(name));
    brief.examples = {program.examples.front()};
    return help_text(brief, width) + "\n" +
           wrapped(
               "`weft help` lists every command and option, `weft help COMMAND` explains one, and "
               "`weft help --spec` says how to name a package. The manual is in docs/ or "
               "share/doc/weft: start with first-stack.md.",
               0, width);
}

std::string spec_help_text(std::size_t width) {
    const HelpSection syntax{
        "after a package's name",
        {{"@1.2, @=1.2", "1.2 or any 1.2.x; exactly 1.2"},
         {"@1.2:1.4, @2:", "a range of versions, with both ends"},
         {"+cuda, ~cuda", "a variant on, or off; `weft info PACKAGE` lists them"},
         {"fabrics=ucx,ofi", "a variant with at least these values; with := exactly these"},
         {"++cuda, cxxstd==17", "the same for every dependency that has the variant"},
         {"cflags='-g -O'", "compiler flags; also cxxflags, fflags, cppflags, ldflags, ldlibs"},
         {"target=zen3", "the CPU to build for; also os= and platform="},
         {"%gcc@12", "a compiler, or another direct dependency"},
         {"^ucx@1.13", "a dependency; what follows is about that one"},
         {"^mpi=mpich", "the provider of a virtual package"},
         {"/abc1234", "the install whose hash starts so; needs no name"}}};
    return wrapped(
               "A spec names a package and constrains how it is built. The manual's specs.md "
               "has the whole language.",
               0, width) +
           section_text(syntax, width) +
           "\nexample:\n  weft spec openmpi@5 fabrics=ucx %gcc ^ucx@1.13:\n";
}

std::string man_page(const std::vector<Usage>& usages) {
    const Usage& program = usages.front();
    std::string text = fmt::format(
        ".TH WEFT 1 \"\" \"weft {}\"\n.ad l\n.nh\n.SH NAME\nweft \\- {}\n.SH SYNOPSIS\n{}\n"
        ".SH DESCRIPTION\n{}.SH COMMANDS\n",
        WEFT_VERSION, program.summary, roff(program.synopsis()), man_entry(program));
    for (auto each = usages.begin() + 1; each != usages.end(); ++each) {
        const Usage usage = without_help_option(*each);
        text += fmt::format(".SS \"{}\"\n{}\n{}", roff(usage.synopsis()), roff_prose(usage.summary),
                            man_entry(usage));
    }
    return text +
           ".SH \"EXIT STATUS\"\n0 on success, 1 on failure, and 2 on wrong usage.\n"
           ".SH \"SEE ALSO\"\nThe manual, in share/doc/weft.\n";
}

std::string markdown_page(const std::vector<Usage>& usages) {
    std::string text =
        "# Commands\n\n`weft help --all --format markdown` writes this page from the commands' own "
        "help.\n";
    for (const Usage& usage : usages) text += markdown_entry(without_help_option(usage));
    return text;
}

}  // namespace weft::cli

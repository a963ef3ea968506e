#include <fmt/core.h>

#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/program.hpp"

namespace weft::cli {
namespace {

void add_usages(std::vector<std::string> command, std::vector<Usage>& usages) {
    const Usage usage = usage_of(command);
    usages.push_back(usage);
    command.emplace_back();
    for (const Usage::Subcommand& each : usage.commands) {
        command.back() = each.name;
        add_usages(command, usages);
    }
}

int run_help(Arguments& args, Context& /*context*/) {
    std::vector<std::string> words;
    bool all = false;
    bool syntax = false;
    std::string format = "text";
    args.example("weft help repo add");
    args.example("weft help --all --format man | man -l -");
    args.flag("-a,--all", all, "and every command below it");
    args.flag("--spec", syntax, "explain how specs are written instead");
    args.choice("--format", {"text", "man", "markdown"}, format, "how to write it");
    args.positional("COMMAND", words, "the command to explain");
    args.parse();
    if (syntax) {
        fmt::print("{}", spec_help_text(Terminal::of(1).prose_width()));
        return 0;
    }

    std::vector<Usage> usages;
    if (all) {
        add_usages(words, usages);
    } else {
        usages.push_back(usage_of(words));
    }
    if (format != "text") {
        fmt::print("{}", format == "man" ? man_page(usages) : markdown_page(usages));
        return 0;
    }
    for (const Usage& usage : usages) {
        fmt::print("{}{}", &usage == usages.data() ? "" : "\n",
                   help_text(usage, Terminal::of(1).prose_width()));
    }
    return 0;
}

}  // namespace

extern const Command help_command{"help", "explain a command", run_help};

}  // namespace weft::cli

#include "cli/command.hpp"
#include "cli/program.hpp"

namespace weft::cli {
namespace {

int run_help(Arguments& args, Context& /*context*/) {
    std::vector<std::string> words;
    args.example("weft help repo add");
    args.positional("COMMAND", words, "the command to explain");
    args.parse();
    words.emplace_back("--help");
    return run_program(std::move(words));
}

}  // namespace

extern const Command help_command{"help", "explain a command", run_help};

}  // namespace weft::cli

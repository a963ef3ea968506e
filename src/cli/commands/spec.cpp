#include "cli/command.hpp"
#include "cli/solving.hpp"
#include "cli/spec_output.hpp"

namespace weft::cli {
namespace {

int run_spec(Arguments& args, Context& context) {
    args.example("weft spec openmpi fabrics=ucx");
    SpecOutput output(args);
    SolveOptions options{.inspect = warn_of_passed_over};
    add_solve_options(args, options);
    add_test_option(args, options);
    std::vector<std::string> words;
    args.positional("SPEC", words, "what to solve", Presence::required);
    args.parse();
    options.json = output.is_json();

    output.print(concretize(context, words, options), context);
    return 0;
}

}  // namespace

extern const Command spec_command{"spec", "show what would be installed for a spec", run_spec};

}  // namespace weft::cli

#include "cli/command.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/output/specs.hpp"
#include "cli/solving/concretizing.hpp"
#include "env/environment.hpp"

namespace weft::cli {
namespace {

int run_spec(Arguments& args, Context& context) {
    args.example("weft spec openmpi fabrics=ucx");
    SpecOutput output(args);
    SolveOptions options{.inspect = warn_of_passed_over};
    add_solve_options(args, options);
    add_test_option(args, options);
    std::vector<std::string> words;
    args.positional("SPEC", words, "what to solve; in an environment, by default its specs");
    args.parse();
    options.json = output.is_json();

    if (words.empty()) {
        const env::Environment* environment = context.environment();
        if (environment == nullptr) throw args.misuse("SPEC is required");
        const env::Lock lock = completed(context, groups_in(context),
                                         env::Lock::read(environment->lock_file()), options);
        output.print(env::nodes_of(lock.all()), context);
        return 0;
    }
    output.print(concretize(context, words, options), context);
    return 0;
}

}  // namespace

extern const Command spec_command{"spec", "show what would be installed for a spec", run_spec};

}  // namespace weft::cli

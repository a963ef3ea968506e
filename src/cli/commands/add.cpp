#include "cli/command.hpp"
#include "cli/environments/edit.hpp"
#include "cli/environments/manifest_lists.hpp"
#include "recipe/index.hpp"
#include "solve/request.hpp"

namespace weft::cli {
namespace {

int run_add(Arguments& args, Context& context) {
    std::vector<std::string> words;
    std::string list = "specs";
    args.example("weft -e mpi add openmpi fabrics=ucx");
    args.option("-l,--list-name", "NAME", list, "add to this definition, not to the specs");
    args.positional("SPEC", words, "what to add", Presence::required);
    args.parse();

    const auto specs = spec::Spec::parse_arguments(words);
    EnvironmentEdit edit(context);
    for (const spec::Spec& spec : specs) {
        if (list == "specs" && spec.hash.empty())
            solve::check_names(context.index(), context.toolchains(), spec);
    }
    edit.change_manifest([&](config::Document& manifest) {
        return add_to_list(manifest, lists_named(manifest, list).front(), specs);
    });
    return 0;
}

}  // namespace

extern const Command add_command{"add", "add specs to an environment", run_add};

}  // namespace weft::cli

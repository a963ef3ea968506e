#include <algorithm>

#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/environments/edit.hpp"

namespace weft::cli {
namespace {

int run_undevelop(Arguments& args, Context& context) {
    std::vector<std::string> words;
    bool all = false;
    args.example("weft -e mpi undevelop ucx");
    args.flag("-a,--all", all, "every package that is developed");
    args.positional("PACKAGE", words, "the packages to build from their own sources again");
    args.parse();
    if (words.empty() != all) throw args.misuse("name a package, or else give --all");

    std::vector<std::string> names;
    for (const spec::Spec& spec : spec::Spec::parse_arguments(words)) names.push_back(spec.name);
    EnvironmentEdit edit(context);
    edit.change_manifest([&](config::Document& manifest) {
        if (const config::Value* developed = manifest.find({"develop"}); all && developed) {
            for (const config::Value& entry : developed->entries()) names.push_back(entry.key);
        }
        for (const std::string& name : names) {
            if (!manifest.remove({"develop", name}))
                throw Error("spack.yaml does not develop " + name);
        }
        if (!names.empty() && manifest.find({"develop"})->items.empty())
            manifest.remove({"develop"});
        return !names.empty();
    });
    edit.unlock([&](const env::Root& root) {
        return std::ranges::any_of(spec::postorder({root.node}), [&](const spec::NodePtr& node) {
            return node->variant("dev_path") != nullptr &&
                   std::ranges::count(names, node->name) > 0;
        });
    });
    for (const std::string& name : names) info(name + " is no longer developed");
    return 0;
}

}  // namespace

extern const Command undevelop_command{"undevelop", "stop building a package in place",
                                       run_undevelop};

}  // namespace weft::cli

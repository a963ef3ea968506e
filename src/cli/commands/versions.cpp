#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/output/listing.hpp"
#include "cli/words.hpp"
#include "recipe/index.hpp"
#include "recipe/site_versions.hpp"

namespace weft::cli {
namespace {

int run_versions(Arguments& args, Context& context) {
    bool safe = true;
    std::vector<std::string> words;
    args.example("weft versions openmpi");
    args.example("weft versions openmpi@4:");
    args.flag("-s,--safe", safe, "only those that are declared, as is always so");
    ListOutput output(args);
    args.positional("SPEC", words, "a package, and perhaps a range", Presence::required);
    args.parse();

    const auto wanted = one_spec(words, args);
    std::vector<std::string> versions;
    const auto& packages = context.configured_packages();
    const auto& found = context.index().get(wanted.name, wanted.repo);
    for (const auto& each : recipe::site_versions(found, packages)) {
        if (wanted.versions.contains(spec::Version::parse(each.version))) {
            versions.emplace_back(each.version);
        }
    }
    output.names(versions, 2);
    return 0;
}

}  // namespace

extern const Command versions_command{"versions", "list a package's versions, newest first",
                                      run_versions};

}  // namespace weft::cli

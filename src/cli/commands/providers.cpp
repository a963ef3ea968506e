#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/output/json.hpp"
#include "cli/output/listing.hpp"
#include "recipe/index.hpp"

namespace weft::cli {
namespace {

// Each provider, with the condition under which it provides what is wanted.
std::vector<std::string> offers(const spec::Spec& wanted, const recipe::Index& index) {
    const auto names = index.providers(wanted.name);
    if (names.empty()) {
        const std::string guess = did_you_mean(wanted.name, index.virtuals());
        throw Error(fmt::format("'{}' is not a virtual package", wanted.str()),
                    guess.empty() ? "`weft providers` lists those that are" : guess);
    }
    std::vector<std::string> found;
    for (const auto name : names) {
        const auto& recipe = index.get(name);
        for (const auto& provides : recipe.provides) {
            const bool fits = std::ranges::any_of(provides.virtuals, [&](recipe::SpecId id) {
                const auto& offered = recipe.specs[id];
                return offered.name == wanted.name && offered.versions.intersects(wanted.versions);
            });
            auto provider = recipe.specs[provides.when];
            provider.name = name;
            auto text = provider.str();
            if (fits && std::ranges::count(found, text) == 0) found.push_back(std::move(text));
        }
    }
    return found;
}

int run_providers(Arguments& args, Context& context) {
    std::vector<std::string> words;
    args.example("weft providers mpi@3:");
    ListOutput output(args);
    args.positional("VIRTUAL", words, "with none, the virtual packages are listed");
    args.parse();

    const auto& index = context.index();
    if (words.empty()) {
        const auto virtuals = index.virtuals();
        output.names({virtuals.begin(), virtuals.end()}, 4);
        return 0;
    }
    Json all = Json::array();
    for (const auto& wanted : spec::Spec::parse_arguments(words)) {
        const auto found = offers(wanted, index);
        all.push_back({{"virtual", wanted.str()}, {"providers", found}});
        if (output.is_json()) continue;
        if (Terminal::of(1).is_tty) fmt::print("{}:\n", wanted.str());
        print_names(found);
        fmt::print("\n");
    }
    if (output.is_json()) print_json(all);
    return 0;
}

}  // namespace

extern const Command providers_command{"providers", "list what provides a virtual package",
                                       run_providers};

}  // namespace weft::cli

#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/confirm.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/environments/edit.hpp"

namespace weft::cli {
namespace {

std::string listed_roots(const std::vector<env::Root>& roots) {
    std::string text;
    for (const env::Root& root : roots)
        text += fmt::format("\n  {:.7} {}", root.node->hash, root.wanted.str());
    return text;
}

int run_deconcretize(Arguments& args, Context& context) {
    std::vector<std::string> words;
    bool yes = false;
    bool all = false;
    bool only_roots = false;
    args.example("weft -e mpi deconcretize -y --all ucx");
    args.flag("-y,--yes-to-all", yes, "do not ask");
    args.flag("-a,--all", all, "unlock every match, or with no spec everything");
    args.flag("--root", only_roots, "match roots only, not what they depend on");
    args.positional("SPEC", words, "unlock the root whose graph holds this");
    args.parse();
    if (words.empty() && !all) throw args.misuse("name a package, or give --all");

    EnvironmentEdit edit(context);
    const auto provides = provides_in(context);
    std::vector<env::Root> doomed = words.empty() ? edit.lock().roots : std::vector<env::Root>();
    for (const spec::Spec& wanted : spec::Spec::parse_arguments(words)) {
        std::vector<env::Root> matches = edit.lock().roots;
        std::erase_if(matches, [&](const env::Root& root) {
            return std::ranges::none_of(
                only_roots ? std::vector{root.node} : spec::postorder({root.node}),
                [&](const spec::NodePtr& node) { return node->satisfies(wanted, provides); });
        });
        if (matches.empty()) warn("nothing that is locked matches " + wanted.str());
        if (matches.size() > 1 && !all) {
            throw Error(fmt::format("{} matches {} roots:{}", wanted.str(), matches.size(),
                                    listed_roots(matches)),
                        "name one by its hash, or add --all");
        }
        std::ranges::move(matches, std::back_inserter(doomed));
    }
    if (doomed.empty()) return 0;
    if (!yes) confirm("deconcretizing", "deconcretized", listed_roots(doomed));
    const std::size_t count = edit.unlock([&](const env::Root& root) {
        return std::ranges::count(doomed, root.node, &env::Root::node);
    });
    info("deconcretized " + plural(count, "spec"));
    edit.finish();
    return 0;
}

}  // namespace

extern const Command deconcretize_command{"deconcretize", "take roots out of an environment's lock",
                                          run_deconcretize};

}  // namespace weft::cli

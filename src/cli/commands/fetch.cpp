#include <fmt/core.h>

#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/installs/gathering.hpp"
#include "store/store.hpp"

namespace weft::cli {
namespace {

int run_fetch(Arguments& args, Context& context) {
    std::vector<std::string> words;
    bool with_dependencies = false;
    bool only_missing = false;
    SolveOptions solving;
    args.example("weft fetch -D openmpi");
    args.flag("-D,--dependencies", with_dependencies, "also fetch what they depend on");
    args.flag("-m,--missing", only_missing, "the same, without what is installed");
    add_solve_options(args, solving);
    args.positional("SPEC", words, "what to fetch; in an environment, by default all of it");
    args.parse();
    if (words.empty() && context.environment() == nullptr)
        throw args.misuse("name a package, or activate an environment");

    auto nodes = nodes_to_gather(context, words, with_dependencies || only_missing, solving);
    if (only_missing)
        std::erase_if(nodes, [&](const spec::NodePtr& node) { return context.store().has(*node); });
    const auto job = fetching_job(context);
    const auto gathered = gather(context, nodes, job);
    for (const auto& fetched : gathered.fetched) {
        if (fetched.commit.empty()) continue;
        warn(fmt::format("{} names no commit, so the cache does not keep it; a mirror would",
                         fetched.name));
    }
    return report_gathered(gathered, job.places.cache);
}

}  // namespace

extern const Command fetch_command{"fetch", "download sources into the cache", run_fetch};

}  // namespace weft::cli

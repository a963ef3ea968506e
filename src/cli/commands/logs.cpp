#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/installs/stages.hpp"
#include "cli/words.hpp"
#include "env/lock.hpp"
#include "spec/format.hpp"
#include "store/log.hpp"

namespace weft::cli {
namespace {

struct BuildLog {
    spec::NodePtr node;
    fs::path file;
};

std::vector<BuildLog> logs_matching(Context& context, const spec::Spec& wanted) {
    std::vector<BuildLog> logs;
    for (const auto& [node, stage] : stages_matching(context, wanted))
        logs.push_back({node, stage.log()});
    for (const auto& install : context.store().matching(wanted)) {
        if (const auto file = store::find_log(context.store(), *install.node))
            logs.push_back({install.node, *file});
    }
    std::erase_if(logs, [](const BuildLog& log) { return !fs::exists(log.file); });
    if (const auto* environment = context.environment()) {
        const Hashes locked = hashes_below(env::read_lock(environment->lock_file()));
        std::erase_if(logs, [&](const BuildLog& log) { return !locked.contains(log.node->hash); });
    }
    return logs;
}

int run_logs(Arguments& args, Context& context) {
    std::vector<std::string> words;
    args.example("weft logs openmpi | less");
    args.positional("SPEC", words, "the package; of several builds, the latest is shown",
                    Presence::required);
    args.parse();

    const auto wanted = one_spec(words, args);
    const auto logs = logs_matching(context, wanted);
    if (logs.empty()) {
        throw Error("there is no log of a build of " + wanted.str(),
                    "an install has one, and so has a failed build until `weft clean`");
    }
    const BuildLog latest = std::ranges::max(
        logs, {}, [](const BuildLog& log) { return fs::last_write_time(log.file); });
    const auto is_other = [&](const BuildLog& log) { return log.node->hash != latest.node->hash; };
    if (std::ranges::any_of(logs, is_other))
        info("the latest build that matches is " + spec::format(*latest.node, spec::short_format));
    fmt::print("{}", store::read_log(latest.file));
    return 0;
}

}  // namespace

extern const Command logs_command{"logs", "print the log of an install, or of a failed build",
                                  run_logs};

}  // namespace weft::cli

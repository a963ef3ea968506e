#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/environments/edit.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/output/specs.hpp"
#include "cli/solving/concretizing.hpp"
#include "spec/format.hpp"

namespace weft::cli {
namespace {

int run_concretize(Arguments& args, Context& context) {
    bool force = false;
    bool quiet = false;
    int jobs = 0;
    SolveOptions options;
    args.example("weft -e mpi concretize -f");
    args.flag("-f,--force", force,
              "solve everything again; installs are still reused, unless with --fresh");
    args.flag("-q,--quiet", quiet, "do not print the new graphs");
    args.option("-j,--jobs", "N", jobs, "solve at most N specs at a time");
    add_solve_options(args, options);
    add_test_option(args, options);
    args.parse();

    EnvironmentEdit edit(context);
    env::Lock kept = edit.lock();
    if (force || context.concretizer().force) kept.roots.clear();
    if (jobs > 0) {
        using config::Value;
        const Value setting = Value::of(std::to_string(jobs)).named("build_jobs");
        context = context.under(Value::map({Value::map({setting}).named("config")}));
    }
    edit.replace_lock(completed(context, groups_in(context), kept, options));

    std::vector<env::Root> added = edit.lock().roots;
    std::erase_if(added, [&](const env::Root& root) {
        return std::ranges::any_of(kept.roots, [&](const env::Root& old) {
            return old.node == root.node && old.wanted == root.wanted;
        });
    });
    info(added.empty() ? "there is nothing new to concretize"
                       : "concretized " + plural(added.size(), "spec"));
    const Terminal terminal = Terminal::of(1);
    spec::TreeOptions style{.format = {.color = terminal.colour}, .hash_length = 7};
    if (terminal.is_tty)  // for a script, the hash comes first
        style.status = [&](const spec::Node& node) { return status_mark(node, context, terminal); };
    if (!quiet) fmt::print("{}", spec::tree(env::nodes_of(added), style));
    edit.finish();
    return 0;
}

}  // namespace

extern const Command concretize_command{"concretize", "solve an environment and write its lock",
                                        run_concretize, "concretise"};

}  // namespace weft::cli

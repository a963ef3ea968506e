#include "cli/output/why.hpp"
#include "cli/solving/question.hpp"

namespace weft::cli {
namespace {

int run_why(Arguments& args, Context& context) {
    args.example("weft why openmpi hwloc");
    return answer_question(
        args, context, [](const why::Graph& graph, const spec::Spec& what, bool json) {
            const why::Account account = why::why(graph, what);
            return json ? account_json(account) : account_text(account, graph.site().catalog());
        });
}

}  // namespace

extern const Command why_command{"why", "say why a spec gets a package, version or variant",
                                 run_why};

}  // namespace weft::cli

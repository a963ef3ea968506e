#include "cli/output/why.hpp"
#include "cli/solving/question.hpp"

namespace weft::cli {
namespace {

int run_why_not(Arguments& args, Context& context) {
    args.example("weft why-not openmpi openmpi@4");
    return answer_question(
        args, context, [](const why::Graph& graph, const spec::Spec& what, bool json) {
            const std::vector<why::Verdict> verdicts = why::why_not(graph, what);
            return json ? verdicts_json(verdicts) : verdicts_text(verdicts, graph.site().catalog());
        });
}

}  // namespace

extern const Command why_not_command{"why-not", "say why a spec does not get another choice",
                                     run_why_not};

}  // namespace weft::cli

#include "cli/answers.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/context/context.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/environments/environments.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/installs/installed.hpp"
#include "cli/output/explanation.hpp"
#include "cli/output/recipe_json.hpp"
#include "cli/solving/solving.hpp"
#include "env/lock.hpp"
#include "recipe/index.hpp"
#include "spec/json.hpp"

namespace weft::cli {
namespace {

using Message = nlohmann::json;

spec::Spec spec_in(const Message& text) {
    return spec::Spec::parse(text.get<std::string>());
}

// The roots' graph, and what the store knows of each node.
Message graph_answer(const std::vector<spec::NodePtr>& roots, Context& context) {
    const store::Store& store = context.store();
    Message answer{{"roots", Message::array()},
                   {"document", roots.empty() ? "" : spec::to_json(roots)},
                   {"prefixes", Message::object()},
                   {"installs", Message::object()}};
    for (const spec::NodePtr& root : roots) answer["roots"].push_back(root->hash);
    for (const spec::NodePtr& node : spec::postorder(roots)) {
        answer["prefixes"][node->hash] = store.prefix(*node).string();
        for (const store::Install& install : store.with_hash(node->hash)) {
            answer["installs"][node->hash] = {{"explicit", install.is_explicit},
                                              {"time", install.time},
                                              {"upstream", install.is_upstream}};
        }
    }
    return answer;
}

Message solve_answer(const Message& question, Context& context) {
    using Reuse = config::Concretizer::Reuse;
    SolveOptions options{.json = true, .together = question.at("together").get<bool>()};
    if (const Message& reuse = question.at("reuse"); reuse.is_boolean()) {
        options.reuse = reuse.get<bool>() ? Reuse::all : Reuse::none;
    } else if (reuse == "dependencies") {
        options.reuse = Reuse::dependencies;
    }
    std::vector<spec::Spec> specs;
    for (const Message& text : question.at("specs")) specs.push_back(spec_in(text));
    std::vector<spec::NodePtr> roots;
    for (const solve::Solution& solution : solve_roots(context, std::move(specs), options))
        roots.insert(roots.end(), solution.roots.begin(), solution.roots.end());
    return graph_answer(roots, context);
}

Message find_answer(const spec::Spec& wanted, Context& context) {
    auto installs = context.store().matching(wanted);
    if (const env::Environment* environment = context.environment())
        keep_below(env::read_lock(environment->lock_file()), installs);
    sort_installs(installs);
    return graph_answer(nodes_of(installs), context);
}

Message environment_answer(Context& context) {
    const env::Environment* environment = context.environment();
    if (environment == nullptr) return Message::object();
    const env::Lock lock = env::Lock::read(environment->lock_file());
    auto wanted = Message::array();
    for (const env::Root& root : manifest_roots(context, lock)) {
        wanted.push_back({{"spec", root.wanted.str()},
                          {"group", root.group},
                          {"hash", root.node ? root.node->hash : ""}});
    }
    return {{"name", environment_name(context, environment->folder)},
            {"folder", environment->folder.string()},
            {"wanted", wanted},
            {"lock", graph_answer(env::nodes_of(lock.all()), context)}};
}

Message names_answer(const recipe::Index& index) {
    auto names = index.names();
    // A virtual may have a recipe, which only holds its tests.
    for (const auto name : index.virtuals()) std::erase(names, name);
    return {{"names", names}};
}

Message answer_of(const Message& question, Context& context) {
    const std::string topic = question.at("topic");
    if (topic == "solve") return solve_answer(question, context);
    if (topic == "environment") return environment_answer(context);
    if (topic == "names") return names_answer(context.index());

    const spec::Spec wanted = spec_in(question.at("spec"));
    if (topic == "find") return find_answer(wanted, context);
    if (topic == "recipe")
        return Message::parse(directives_json(context.index().get(wanted.name, wanted.repo)));
    if (topic == "providers") return {{"names", context.index().providers(wanted.name)}};
    if (topic == "provides") {
        const auto node = spec::from_json(question.at("document").get<std::string>());
        return {{"provides", provides_in(context)(*node, wanted)}};
    }
    throw Error("there is no answer on '" + topic + "'");
}

}  // namespace

std::string answer_to(std::string_view question, Context& context) {
    Message answer;
    try {
        answer = answer_of(Message::parse(question), context);
    } catch (const Refusal& error) {
        answer = {{"error", error.what()},
                  {"hint", error.hint()},
                  {"refusal", Message::parse(error.json)}};
    } catch (const Error& error) {
        answer = {{"error", error.what()}, {"hint", error.hint()}};
    } catch (const Message::exception& error) {
        throw Error(std::string("this is no question of the Python module's: ") + error.what());
    }
    return answer.dump(-1, ' ', false, Message::error_handler_t::replace);
}

}  // namespace weft::cli

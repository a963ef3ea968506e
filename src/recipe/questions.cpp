#include "recipe/questions.hpp"

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/memo.hpp"
#include "base/text.hpp"
#include "recipe/quote.hpp"
#include "recipe/words.hpp"
#include "recipe/workers.hpp"
#include "spec/json.hpp"

namespace weft::recipe {
namespace {

std::string run(const Questions& about, const std::vector<std::string>& arguments,
                const std::string& input) {
    const Fd input_file = memory_file(input);
    const Fd log = memory_file("");
    auto pipe = Pipe::open();
    auto command = worker_command(about.python, "ask", arguments, pipe.write);
    command.in = input_file.get();
    command.err = log.get();
    Child child(command);
    pipe.write.close();
    const auto report = pipe.read.read_all();
    if (const auto status = child.wait(); !status.ok() || report.empty()) {
        throw Error(Origin{std::string(about.recipe.file)},
                    "Python crashed on this recipe: " + last_words(status, log));
    }
    Words words(report);
    if (const auto outcome = words.text(); outcome == "answer") {
        return report.substr(outcome.size() + 1);
    }
    Origin where{std::string(words.text())};
    where.line = static_cast<int>(words.number());
    throw Error(where, std::string(words.text()) + quoted_line(where));
}

std::string ask(const Questions& about, std::vector<std::string> arguments,
                const std::string& input = {}) {
    arguments.insert(arguments.begin(), fmt::format("{}.{}", about.recipe.repo, about.recipe.name));
    const auto question = short_digest(join(arguments, {"\0", 1}) + input, 26);
    const auto file = about.folder / fmt::format("{}-{}", about.recipe.name, question);
    const auto edition = std::to_string(about.edition);
    if (auto stored = read_memo(file, edition)) return std::move(*stored);
    auto answer = run(about, arguments, input);
    write_memo(file, answer, edition);
    return answer;
}

}  // namespace

std::vector<RuntimeRule> Questions::runtime_rules(const spec::Node& compiler) const {
    const spec::NodePtr borrowed(spec::NodePtr{}, &compiler);
    const auto answer = ask(*this, {"runtime_rules"}, spec::to_json(borrowed));
    Words words(answer);
    std::vector<RuntimeRule> rules(words.number());
    for (auto& rule : rules) {
        const auto kind = words.text();
        if (kind == "require") rule.kind = RuntimeRule::Kind::require;
        if (kind == "propagate") rule.kind = RuntimeRule::Kind::propagate;
        rule.package = words.text();
        try {
            rule.spec = spec::Spec::parse(words.text());
            rule.when = spec::Spec::parse(words.text());
        } catch (const Error& error) {
            throw Error(Origin{std::string(recipe.file)},
                        fmt::format("in runtime_constraints: {}", error.what()));
        }
        rule.types = words.dependency_types();
    }
    return rules;
}

std::optional<std::string> Questions::rejection(std::string_view variant, std::uint32_t ordinal,
                                                const std::vector<std::string>& values) const {
    std::vector<std::string> arguments{"rejection", std::string(variant), std::to_string(ordinal)};
    arguments.insert(arguments.end(), values.begin(), values.end());
    auto answer = ask(*this, std::move(arguments));
    if (answer.empty()) return std::nullopt;
    return answer;
}

}  // namespace weft::recipe

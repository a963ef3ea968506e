#include "config/when.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <vector>

#include "host/host.hpp"
#include "spec/spec.hpp"

namespace weft::config {
namespace {

PythonEvaluator python_evaluator = nullptr;

// Thrown at anything unknown or faulty: Python then gives the answer, or the better message.
struct NeedsPython {};

struct Object {
    enum class Type { none, boolean, text, list, tuple, environment, architecture };

    Type type = Type::none;
    std::string text;  // of a boolean too, where "" is False
    std::vector<Object> items;

    static Object of(bool truth) { return {Type::boolean, truth ? "True" : ""}; }
    [[nodiscard]] bool truth() const { return !text.empty() || !items.empty(); }
    [[nodiscard]] const std::string& as_text() const {
        if (type != Type::text) throw NeedsPython();
        return text;
    }
    bool operator==(const Object& other) const {
        if (type >= Type::environment || other.type >= Type::environment) throw NeedsPython();
        return type == other.type && text == other.text && items == other.items;
    }
};

Object variable_or(const Object& name, Object otherwise) {
    const char* value = std::getenv(name.as_text().c_str());  // "" counts as set
    return value != nullptr ? Object{Object::Type::text, value} : std::move(otherwise);
}

// Evaluates as it reads. Nothing here has an effect, so both sides of `and` and `or` may be.
class Expression {
public:
    Expression(std::string_view text, const Facts& facts) : rest_(text), facts_(facts) {}

    bool whole() {
        const Object result = either();
        skip_spaces();
        if (!rest_.empty()) throw NeedsPython();
        return result.truth();
    }

private:
    using Type = Object::Type;
    static constexpr int max_depth = 32;

    static bool in_word(char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
    }

    void skip_spaces() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    }

    bool take(std::string_view token) {
        skip_spaces();
        if (!rest_.starts_with(token)) return false;
        const std::string_view after = rest_.substr(token.size());
        if (in_word(token.back()) && !after.empty() && in_word(after.front())) return false;
        rest_ = after;
        return true;
    }

    void expect(std::string_view token) {
        if (!take(token)) throw NeedsPython();
    }

    Object either() {
        if (++depth_ > max_depth) throw NeedsPython();
        Object left = both();
        while (take("or")) {
            if (Object right = both(); !left.truth()) left = std::move(right);
        }
        --depth_;
        return left;
    }

    Object both() {
        Object left = negation();
        while (take("and")) {
            if (Object right = negation(); left.truth()) left = std::move(right);
        }
        return left;
    }

    Object negation() { return take("not") ? Object::of(!comparison().truth()) : comparison(); }

    Object comparison() {
        Object left = member();
        if (take("==")) return Object::of(left == member());
        if (take("!=")) return Object::of(left != member());
        if (take("in")) return Object::of(contains(member(), left));
        if (!take("not")) return left;
        expect("in");
        return Object::of(!contains(member(), left));
    }

    static bool contains(const Object& whole, const Object& part) {
        if (whole.type == Type::environment) return variable_or(part, {}).type != Type::none;
        if (whole.type == Type::list || whole.type == Type::tuple) {
            return std::find(whole.items.begin(), whole.items.end(), part) != whole.items.end();
        }
        return whole.as_text().find(part.as_text()) != std::string::npos;
    }

    Object member() {
        Object object = atom();
        if (object.type == Type::environment && take("[")) {
            object = variable_or(either(), {});
            if (object.type == Type::none) throw NeedsPython();
            expect("]");
        }
        while (take(".")) object = call(object);
        return object;
    }

    Object call(const Object& object) {
        const std::string_view method = word();
        expect("(");
        const std::vector<Object> given = items_until(")");
        if (given.empty() || given.size() > (method == "get" ? 2 : 1)) throw NeedsPython();
        const std::string& argument = given[0].as_text();
        if (object.type == Type::environment && method == "get") {
            return variable_or(given[0], given.size() == 2 ? given[1] : Object());
        }
        if (object.type == Type::architecture && method == "satisfies") {
            const auto host = spec::Spec::parse(fmt::format(
                "platform={} os={} target={}", fact("platform"), fact("os"), fact("target")));
            return Object::of(host.satisfies(spec::Spec::parse(argument)));
        }
        if (method == "startswith") return Object::of(object.as_text().starts_with(argument));
        if (method == "endswith") return Object::of(object.as_text().ends_with(argument));
        throw NeedsPython();
    }

    std::vector<Object> items_until(std::string_view closing) {
        std::vector<Object> items;
        while (!take(closing)) {
            items.push_back(either());
            if (take(",")) continue;
            expect(closing);
            break;
        }
        return items;
    }

    Object atom() {
        if (take("[")) return {.type = Type::list, .items = items_until("]")};
        if (take("(")) {
            Object first = either();
            if (take(")")) return first;
            expect(",");
            Object tuple{.type = Type::tuple, .items = items_until(")")};
            tuple.items.insert(tuple.items.begin(), std::move(first));
            return tuple;
        }
        if (rest_.starts_with('"') || rest_.starts_with('\'')) return quoted();
        const std::string_view name = word();
        if (name == "True" || name == "False") return Object::of(name == "True");
        if (name == "None") return {};
        if (name == "env") return {Type::environment, "env"};
        if (name == "arch" || name == "architecture") return {Type::architecture, "arch"};
        return {Type::text, fact(name)};
    }

    Object quoted() {
        const std::size_t end = rest_.find(rest_.front(), 1);
        const std::string text(rest_.substr(1, end - 1));
        if (end == std::string_view::npos || text.find('\\') != std::string::npos) {
            throw NeedsPython();
        }
        rest_.remove_prefix(end + 1);
        return {Type::text, text};
    }

    std::string_view word() {
        const std::string_view name(rest_.begin(), std::ranges::find_if_not(rest_, in_word));
        rest_.remove_prefix(name.size());
        return name;
    }

    [[nodiscard]] const std::string& fact(std::string_view name) const {
        const auto found = facts_.find(name);
        if (found == facts_.end()) throw NeedsPython();
        return found->second;
    }

    std::string_view rest_;
    const Facts& facts_;
    int depth_ = 0;
};

Facts facts_of_this_machine() {
    const auto host = host::Host::detect();
    utsname system{};
    uname(&system);
    return {{"platform", host.platform},
            {"os", host.os},
            {"target", host.target},
            {"arch_str",
             fmt::format("platform={} os={} target={}", host.platform, host.os, host.target)},
            {"hostname", system.nodename}};
}

}  // namespace

std::optional<bool> evaluate(std::string_view expression, const Facts& facts) {
    try {
        return Expression(expression, facts).whole();
    } catch (const NeedsPython&) {
        return std::nullopt;
    }
}

bool holds(const Value& when) {
    static const Facts facts = facts_of_this_machine();
    const std::string& expression = when.text();
    try {
        if (const auto answer = evaluate(expression, facts)) return *answer;
        if (python_evaluator == nullptr) throw Error("it needs Python");
        return python_evaluator(expression, facts);
    } catch (const Error& fault) {
        throw when.error(fmt::format("cannot evaluate `{}`: {}", expression, fault.what()),
                         fault.hint());
    }
}

void evaluate_the_rest_with(PythonEvaluator evaluator) {
    python_evaluator = evaluator;
}

}  // namespace weft::config

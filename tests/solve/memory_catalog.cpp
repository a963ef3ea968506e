#include "solve/memory_catalog.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"

namespace weft::solve {
namespace {

using recipe::Recipe;
using recipe::SpecId;

// A string, a constant, a tuple or a call.
struct Expression {
    std::string_view text;
    std::string_view keyword;  // that it was passed under
    std::vector<Expression> arguments;

    [[nodiscard]] const Expression& operator[](std::string_view wanted) const {
        static const Expression absent;
        const auto found = std::ranges::find(arguments, wanted, &Expression::keyword);
        return found == arguments.end() ? absent : *found;
    }
    [[nodiscard]] bool is_true() const { return text == "True"; }
};

Expression read(std::string_view& rest) {
    const auto take = [&](std::size_t size) {
        return std::exchange(rest, rest.substr(size)).substr(0, size);
    };
    if (rest.starts_with('"')) {
        const std::string_view quoted = take(rest.find('"', 1) + 1);
        return {quoted.substr(1, quoted.size() - 2)};
    }
    Expression result{take(rest.find_first_of("=(),"))};
    if (rest.starts_with('=')) {
        take(1);
        Expression value = read(rest);
        value.keyword = result.text;
        return value;
    }
    if (!rest.starts_with('(')) return result;
    for (take(1); !rest.starts_with(')'); take(rest.find_first_not_of(", "))) {
        result.arguments.push_back(read(rest));
    }
    take(1);
    return result;
}

class Reader {
public:
    explicit Reader(Recipe& recipe) : recipe_(recipe) {}

    void add(std::string_view line) {
        const Expression call = read(line);
        const std::string_view first = call.arguments.front().text;
        const SpecId when = id_of(call["when"].text);
        const recipe::Place place{recipe_.name, ++line_};
        if (call.text == "version") {
            recipe_.versions.push_back({.version = first,
                                        .preferred = call["preferred"].is_true(),
                                        .deprecated = call["deprecated"].is_true(),
                                        .place = place});
        } else if (call.text == "variant") {
            add_variant(call, {.name = first, .when = when, .place = place});
        } else if (call.text == "depends_on") {
            const std::string_view type = call["type"].text;
            recipe_.dependencies.push_back(
                {.spec = id_of(first),
                 .when = when,
                 .types = spec::parse_deptypes(type.empty() ? "build,link" : type),
                 .place = place});
        } else if (call.text == "conflicts") {
            recipe_.conflicts.push_back({.spec = id_of(first), .when = when, .place = place});
        } else if (call.text == "requires") {
            recipe_.requirements.push_back({.alternatives = positional(call),
                                            .when = when,
                                            .exactly_one = call["policy"].text != "any_of",
                                            .place = place});
        } else if (call.text == "provides") {
            recipe_.provides.push_back({positional(call), when, place});
        } else {
            throw std::logic_error("unknown directive " + std::string(call.text));
        }
    }

    void finish() {
        recipe_.specs = recipe::SpecTable(specs_);
        std::ranges::sort(recipe_.versions, std::greater(), [](const recipe::VersionDef& each) {
            return spec::Version::parse(each.version);
        });
        std::ranges::stable_sort(recipe_.variants, {}, &recipe::VariantDef::name);
    }

private:
    void add_variant(const Expression& call, recipe::VariantDef variant) {
        using Kind = spec::Variant::Kind;
        variant.sticky = call["sticky"].is_true();
        if (call["values"].arguments.empty()) {
            variant.defaults = {call["default"].is_true() ? "true" : "false"};
            variant.values = {{"true"}, {"false"}};
        } else {
            variant.kind = call["multi"].is_true() ? Kind::multi : Kind::single;
            variant.defaults = split(call["default"].text, ',');
        }
        for (const Expression& value : call["values"].arguments) {
            const bool is_conditional = !value.arguments.empty();
            variant.values.push_back({is_conditional ? value.arguments.front().text : value.text,
                                      id_of(value["when"].text)});
        }
        recipe_.variants.push_back(std::move(variant));
    }

    SpecId id_of(std::string_view text) {
        const auto id = static_cast<SpecId>(std::ranges::find(specs_, text) - specs_.begin());
        if (id == specs_.size()) specs_.push_back(text);
        return id;
    }

    std::vector<SpecId> positional(const Expression& call) {
        std::vector<SpecId> ids;
        for (const Expression& argument : call.arguments) {
            if (argument.keyword.empty()) ids.push_back(id_of(argument.text));
        }
        return ids;
    }

    Recipe& recipe_;
    std::vector<std::string_view> specs_{""};
    std::uint32_t line_ = 0;
};

}  // namespace

void MemoryCatalog::add(const std::string& name, const std::vector<std::string>& directives) {
    const std::string_view kept = texts_.emplace_back(name);
    Recipe& recipe = recipes_[kept];
    recipe.name = recipe.file = recipe.code_hash = kept;
    recipe.repo = "memory";
    Reader reader(recipe);
    for (const std::string& directive : directives) reader.add(texts_.emplace_back(directive));
    reader.finish();
}

const Recipe* MemoryCatalog::find(std::string_view name, std::string_view repo) const {
    const auto found = recipes_.find(name);
    if (found == recipes_.end()) return nullptr;
    return repo.empty() || repo == found->second.repo ? &found->second : nullptr;
}

std::vector<std::string_view> MemoryCatalog::providers(std::string_view name) const {
    std::set<std::string_view> found;
    for (const auto& [provider, recipe] : recipes_) {
        for (const recipe::ProvidesDef& directive : recipe.provides) {
            for (const SpecId id : directive.virtuals) {
                if (recipe.specs[id].name == name) found.insert(provider);
            }
        }
    }
    return {found.begin(), found.end()};
}

std::vector<std::string_view> MemoryCatalog::dependency_names(std::string_view name) const {
    std::set<std::string_view> found;
    if (const Recipe* recipe = find(name)) {
        for (const auto& each : recipe->dependencies) found.insert(recipe->specs[each.spec].name);
    }
    return {found.begin(), found.end()};
}

std::vector<recipe::Demand> MemoryCatalog::demands(std::string_view name) const {
    std::map<std::pair<std::string_view, std::string_view>, std::set<std::string_view>> found;
    const auto note = [&](const auto& self, const spec::Spec& spec, std::string_view by) -> void {
        for (const spec::Edge& edge : spec.edges) self(self, edge.spec, by);
        if (spec.name != name || by == name) return;
        for (const spec::Variant& variant : spec.variants) {
            for (const std::string& value : variant.values) found[{variant.name, value}].insert(by);
        }
    };
    for (const auto& [by, recipe] : recipes_) {
        for (const auto& each : recipe.dependencies) note(note, recipe.specs[each.spec], by);
        for (const auto& each : recipe.requirements) {
            for (const SpecId id : each.alternatives) note(note, recipe.specs[id], by);
        }
    }
    std::vector<recipe::Demand> result;
    result.reserve(found.size());
    for (const auto& [what, by] : found) {
        result.push_back({what.first, what.second, {by.begin(), by.end()}});
    }
    return result;
}

}  // namespace weft::solve

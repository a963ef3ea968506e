#include "env/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "config/section.hpp"
#include "config/when.hpp"

namespace weft::env {
namespace {

using config::Value;

// One spec, in pieces. They are parsed apart, so a `+x` in a matrix is about the root even where
// the row above it ends in `^dependency`.
struct Phrase {
    std::vector<Value> pieces;

    [[nodiscard]] spec::Spec spec() const {
        spec::Spec whole = config::spec_of(pieces.front());
        for (auto piece = pieces.begin() + 1; piece != pieces.end(); ++piece) {
            config::parsed(*piece, [&](const std::string& text) {
                return whole.constrain(spec::Spec::parse(text));
            });
        }
        return whole;
    }

    // As an item of a matrix's row.
    [[nodiscard]] Value in_one_piece() const {
        Value joined = pieces.front();
        for (auto piece = pieces.begin() + 1; piece != pieces.end(); ++piece)
            joined.scalar += ' ' + piece->scalar;
        return joined;
    }
};
using Phrases = std::vector<Phrase>;

void require_short(std::size_t size, const Value& list) {
    if (size <= max_list_size) return;
    throw list.error(fmt::format("this makes more than {} specs", max_list_size),
                     "split it over several environments");
}

// Short lists add up, and so do long items: a matrix of a list with itself doubles their length.
constexpr std::size_t max_written_out = 256'000'000;

// What the pieces take in memory.
std::size_t weight_of(const std::vector<Value>& pieces) {
    std::size_t weight = 0;
    for (const Value& piece : pieces) weight += sizeof piece + piece.scalar.size();
    return weight;
}

class Lists {
public:
    explicit Lists(const config::Scopes& scopes) : section_(scopes, "definitions") {
        for (const Value& entry : section_.root().elements()) {
            const Value* when = entry.find("when");
            const auto is_list = [](const Value& each) { return each.key != "when"; };
            if (std::ranges::count_if(entry.items, is_list) != 1)
                throw entry.error("a definition is one name with its list, and perhaps `when`");
            const Value& list = *std::ranges::find_if(entry.items, is_list);
            auto& parts = definitions_[list.key].parts;
            if (when == nullptr || config::holds(*when)) parts.push_back(&list);
        }
    }

    void add_item(const Value& item, Phrases& into) {
        if (item.is(Value::Kind::null)) return;
        if (item.is(Value::Kind::map)) {
            config::refuse_unknown_keys(item, {"matrix", "exclude"});
            add_matrix(item, into);
        } else if (item.text().starts_with('$')) {
            add_reference(item, into);
        } else {
            into.push_back({{item}});
        }
        require_short(into.size(), item);
    }

    void add_matrix(const Value& matrix, Phrases& into) {
        std::vector<std::vector<Value>> rows;
        std::size_t size = 1;
        for (const Value& written : matrix.required("matrix").elements()) {
            Phrases phrases;
            for (const Value& item : written.elements()) add_item(item, phrases);
            require_short(size *= phrases.size(), matrix);
            auto& row = rows.emplace_back();
            for (const Phrase& phrase : phrases) row.push_back(phrase.in_one_piece());
        }
        for (const auto& row : rows)
            spend(size == 0 ? 0 : size / row.size() * weight_of(row), matrix);
        std::vector<spec::Spec> excluded;
        if (const Value* exclude = matrix.find("exclude")) {
            for (const Value& each : exclude->elements()) excluded.push_back(config::spec_of(each));
        }
        for (std::size_t number = 0; !rows.empty() && number < size; ++number) {
            Phrase phrase;
            std::size_t stride = size;  // the last row varies fastest
            for (const auto& row : rows) {
                stride /= row.size();
                phrase.pieces.push_back(row[number / stride % row.size()]);
            }
            const spec::Spec whole = excluded.empty() ? spec::Spec() : phrase.spec();
            const auto excludes_it = [&](const spec::Spec& each) { return whole.satisfies(each); };
            if (std::ranges::none_of(excluded, excludes_it)) into.push_back(std::move(phrase));
        }
    }

private:
    struct Definition {
        std::vector<const Value*> parts;  // those whose `when` holds
        std::optional<Phrases> phrases;
    };

    void spend(std::size_t weight, const Value& item) {
        if ((written_out_ += weight) <= max_written_out) return;
        throw item.error("written out, the lists take more than " + format_bytes(max_written_out),
                         "split them over several environments");
    }

    // `$name`, or `$%name` and `$^name`, which put that sign before each item.
    void add_reference(const Value& reference, Phrases& into) {
        const std::string& text = reference.scalar;
        const std::size_t sign = text.starts_with("$%") || text.starts_with("$^") ? 1 : 0;
        for (Phrase phrase : defined(text.substr(1 + sign), reference)) {
            spend(weight_of(phrase.pieces), reference);
            phrase.pieces.front().scalar.insert(0, text, 1, sign);
            into.push_back(std::move(phrase));
        }
    }

    const Phrases& defined(const std::string& name, const Value& reference) {
        const auto found = definitions_.find(name);
        if (found == definitions_.end()) {
            std::vector<std::string_view> names;
            for (const auto& definition : definitions_) names.emplace_back(definition.first);
            throw reference.error(fmt::format("no list is defined as '{}'", name),
                                  did_you_mean(name, names));
        }
        Definition& definition = found->second;
        if (definition.phrases) return *definition.phrases;
        if (!open_.insert(name).second)
            throw reference.error(fmt::format("the list '{}' refers to itself", name));
        if (open_.size() > max_reference_depth)
            throw reference.error(fmt::format("lists nest more than {} deep", max_reference_depth));
        Phrases phrases;
        for (const Value* part : definition.parts) {
            for (const Value& item : part->elements()) add_item(item, phrases);
        }
        open_.erase(name);
        return definition.phrases.emplace(std::move(phrases));
    }

    config::Section section_;
    std::map<std::string, Definition> definitions_;
    std::set<std::string> open_;  // being written out
    std::size_t written_out_ = 0;
};

void check_sections(const Value& sections, config::Section::Keys others) {
    config::refuse_unknown_keys(
        sections,
        {"bootstrap", "cdash", "ci", "compilers", "concretizer", "config", "container",
         "definitions", "develop", "env_vars", "include", "mirrors", "modules", "packages", "repos",
         "toolchains", "upstreams", "view"},
        others);
}

std::vector<Value> items_of(const Value& map, std::string_view key) {
    const Value* list = map.find(key);
    return list == nullptr ? std::vector<Value>() : list->elements();
}

void check_group(const Value& entry) {
    config::refuse_unknown_keys(
        entry, {"matrix", "exclude", "group", "specs", "needs", "override", "explicit"});
    if (const Value* overrides = entry.find("override")) check_sections(*overrides, {});
    if (entry.find("specs") != nullptr && entry.find("matrix") != nullptr)
        throw entry.error("a group has `specs` or a `matrix`, not both");
    if (entry.find("exclude") != nullptr && entry.find("matrix") == nullptr)
        throw entry.error("`exclude` needs a `matrix` beside it");
    if (entry.find("group") != nullptr) return;
    for (const char* key : {"needs", "override", "explicit"}) {
        if (const Value* orphan = entry.find(key))
            throw orphan->error(fmt::format("`{}` needs a `group` beside it", key));
    }
}

// A group as it is read.
struct Draft {
    Group group;
    std::vector<Value> needs;
    Phrases phrases;
};

void read_group(const Value& entry, Lists& lists, std::vector<Draft>& drafts) {
    const Value* name = entry.find("group");
    const bool is_default = name == nullptr || name->text() == default_group;
    const auto is_namesake = [&](const Draft& draft) { return draft.group.name == name->scalar; };
    if (!is_default && std::ranges::any_of(drafts, is_namesake))
        throw name->error(fmt::format("there is a group '{}' already", name->scalar));
    Draft& draft = is_default ? drafts.front() : drafts.emplace_back(Draft{{name->scalar}});
    std::ranges::move(items_of(entry, "needs"), std::back_inserter(draft.needs));
    if (const Value* overrides = entry.find("override")) draft.group.overrides = *overrides;
    if (const Value* flag = entry.find("explicit")) draft.group.is_explicit = flag->boolean();
    if (entry.find("matrix") != nullptr) lists.add_matrix(entry, draft.phrases);
    for (const Value& item : items_of(entry, "specs")) lists.add_item(item, draft.phrases);
    require_short(draft.phrases.size(), entry);
}

Group finished(Draft& draft) {
    std::set<std::string> seen;
    for (const Phrase& phrase : draft.phrases) {
        spec::Spec wanted = phrase.spec();
        const Value& first = phrase.pieces.front();
        if (wanted.name.empty() && wanted.hash.empty())
            throw first.error(fmt::format("'{}' names no package", wanted.str()));
        if (seen.insert(wanted.str()).second)
            draft.group.specs.push_back({std::move(wanted), first.origin()});
    }
    for (const Value& need : draft.needs) draft.group.needs.push_back(need.text());
    return std::move(draft.group);
}

std::vector<Group> in_order(std::vector<Draft> drafts) {
    std::vector<std::string_view> names;
    names.reserve(drafts.size());
    for (const Draft& draft : drafts) names.emplace_back(draft.group.name);
    for (const Draft& draft : drafts) {
        for (const Value& need : draft.needs) {
            if (std::ranges::count(names, need.text()) > 0) continue;
            throw need.error(fmt::format("there is no group '{}'", need.scalar),
                             did_you_mean(need.scalar, names));
        }
    }
    std::vector<Group> groups;
    std::set<std::string> placed;
    const auto is_placed = [&](const Value& need) { return placed.contains(need.scalar); };
    while (!drafts.empty()) {
        const auto ready = std::ranges::find_if(drafts, [&](const Draft& draft) {
            return std::ranges::all_of(draft.needs, is_placed);
        });
        if (ready == drafts.end()) {
            const Value& need = *std::ranges::find_if_not(drafts.front().needs, is_placed);
            throw need.error(fmt::format("'{}' leads to groups that need each other", need.scalar));
        }
        placed.insert(groups.emplace_back(finished(*ready)).name);
        drafts.erase(ready);
    }
    return groups;
}

}  // namespace

void check_manifest(const Value& manifest) {
    check_sections(manifest, {"specs", "include_concrete", "concretization", "gitlab-ci"});
    for (const Value& entry : items_of(manifest, "specs")) {
        if (entry.is(Value::Kind::list)) throw entry.mistyped("a spec, a matrix or a group");
        if (entry.is(Value::Kind::map)) check_group(entry);
    }
}

std::vector<Group> groups_of(const Value& manifest, const config::Scopes& scopes) {
    Lists lists(scopes);
    std::vector<Draft> drafts(1);
    for (const Value& entry : items_of(manifest, "specs")) {
        if (entry.is(Value::Kind::map)) {
            read_group(entry, lists, drafts);
        } else {
            lists.add_item(entry, drafts.front().phrases);
        }
    }
    return in_order(std::move(drafts));
}

}  // namespace weft::env

#include "env/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "env/fields.hpp"

namespace weft::env {
namespace {

using Text = std::optional<std::string>;
using Items = std::vector<std::string>;

constexpr std::size_t history_version = 1;
// Linux limits a variable to 128 kB, and some builds of csh limit a word to 4 kB.
constexpr std::size_t piece_size = 4000;

std::string piece_name(std::size_t index) {
    return fmt::format("WEFT_UNDO_{}", index);
}

Change becomes(const std::string& name, const Text& value) {
    return {value ? Change::Kind::set : Change::Kind::unset, name, value.value_or("")};
}

// For each of `from`, whether a longest common subsequence with `to` has it; and the same for `to`.
std::pair<std::vector<bool>, std::vector<bool>> in_common(const Items& from, const Items& to) {
    std::vector length(from.size() + 1, std::vector<unsigned>(to.size() + 1));
    for (auto i = from.size(); i-- > 0;) {
        for (auto j = to.size(); j-- > 0;) {
            length[i][j] = from[i] == to[j] ? length[i + 1][j + 1] + 1
                                            : std::max(length[i + 1][j], length[i][j + 1]);
        }
    }
    std::pair common{std::vector<bool>(from.size()), std::vector<bool>(to.size())};
    for (std::size_t i = 0, j = 0; i < from.size() && j < to.size();) {
        if (from[i] == to[j]) {
            common.first[i++] = true;
            common.second[j++] = true;
        } else {
            ++(length[i + 1][j] >= length[i][j + 1] ? i : j);
        }
    }
    return common;
}

// Does to `items` what the user did to get from `from` to `to`.
Items repeat_edit(const Items& from, const Items& to, Items items) {
    const auto [stayed, is_old] = in_common(from, to);
    for (std::size_t i = 0; i < from.size(); ++i) {
        const auto found = std::ranges::find(items, from[i]);
        if (!stayed[i] && found != items.end()) items.erase(found);
    }
    auto old_to_come = std::count(is_old.begin(), is_old.end(), true);
    const bool any_old = old_to_come > 0;
    auto place = items.begin();
    for (std::size_t j = 0; j < to.size(); ++j) {
        if (!is_old[j]) {
            place = items.insert(any_old && old_to_come == 0 ? items.end() : place, to[j]) + 1;
            continue;
        }
        --old_to_come;
        if (const auto found = std::find(place, items.end(), to[j]); found != items.end()) {
            place = found + 1;
        }
    }
    return items;
}

// What the user would have made of `instead`, having made `edited` of `seen`.
Text carry_over(const Text& seen, const Text& edited, const Text& instead,
                const std::string& separator) {
    if (edited == seen) return instead;
    if (!edited || instead == seen) return edited;
    const auto items = [&](const Text& list) { return list_items(list.value_or(""), separator); };
    const Items before = items(seen);
    const Items after = items(edited);
    if (std::ranges::find_first_of(before, after) == before.end()) return edited;  // a new value
    const Items merged = repeat_edit(before, after, items(instead));
    return merged.empty() && !instead ? Text() : join(merged, separator);
}

Text after_step(const Text& value, const std::string& owner, const std::vector<Change>& changes) {
    const Change& first = changes.front();
    if (owner.empty()) return first.kind == Change::Kind::set ? Text(first.value) : Text();
    return evaluate(changes, [&](const std::string&) { return value; }).begin()->second;
}

}  // namespace

History::History(Lookup environment) : environment_(std::move(environment)) {
    std::string word;
    for (; const auto piece = environment_(piece_name(pieces_)); ++pieces_) word += *piece;
    try {
        if (!word.empty()) read(word);
    } catch (const Error& error) {
        throw Error(fmt::format("cannot read ${}, the record of what weft did to this shell: {}",
                                piece_name(0), error.what()),
                    "start a new shell, or unset it");
    }
}

void History::read(std::string_view word) {
    FieldReader fields(word);
    if (fields.number() != history_version) throw Error("a newer weft wrote it");
    for (auto left = fields.number(); left > 0; --left) {
        Step step{fields.text(), fields.changes()};
        if (step.changes.empty()) throw Error("it is damaged");
        auto& steps = steps_[step.changes.front().name];
        steps.push_back(std::move(step));
    }
}

std::string History::written() const {
    std::size_t count = 0;
    for (const auto& [name, steps] : steps_) count += steps.size();
    if (count == 0) return {};
    FieldWriter fields;
    fields.number(history_version);
    fields.number(count);
    for (const auto& [name, steps] : steps_) {
        for (const Step& step : steps) {
            fields.text(step.owner);
            fields.changes(step.changes);
        }
    }
    return fields.word();
}

std::vector<History::Step>& History::steps_until_now(const std::string& name) {
    auto& steps = steps_[name];
    Text expected;
    for (const Step& step : steps) expected = after_step(expected, step.owner, step.changes);
    if (const Text now = value(name); now != expected) steps.push_back({"", {becomes(name, now)}});
    return steps;
}

void History::apply(const std::string& owner, const std::vector<Change>& changes) {
    take_back(owner);
    std::map<std::string, std::vector<Change>> by_name;
    for (const Change& change : changes) by_name[change.name].push_back(change);
    for (const auto& [name, own] : by_name) {
        steps_until_now(name).push_back({owner, own});
        changed_[name] = after_step(value(name), owner, own);
    }
}

bool History::take_back(const std::string& owner) {
    std::map<std::string, std::string> separators;
    for (const auto& [name, steps] : steps_) {
        const auto own = std::ranges::find(steps, owner, &Step::owner);
        if (own != steps.end()) separators[name] = own->changes.back().separator;
    }
    for (const auto& [name, separator] : separators) {
        Text with;
        Text without;
        std::vector<Step> kept;
        for (Step& step : steps_until_now(name)) {
            const Text seen = std::exchange(with, after_step(with, step.owner, step.changes));
            if (step.owner == owner) continue;
            if (step.owner.empty()) {
                step.changes = {becomes(name, carry_over(seen, with, without, separator))};
                if (!kept.empty() && kept.back().owner.empty()) kept.pop_back();
            }
            without = after_step(without, step.owner, step.changes);
            kept.push_back(std::move(step));
        }
        changed_[name] = without;
        if (!kept.empty() && kept.back().owner.empty()) kept.pop_back();  // the variable has it
        if (kept.empty()) {
            steps_.erase(name);
        } else {
            steps_[name] = std::move(kept);
        }
    }
    return !separators.empty();
}

std::optional<std::string> History::value(const std::string& name) const {
    const auto found = changed_.find(name);
    return found == changed_.end() ? environment_(name) : found->second;
}

Values History::result() const {
    Values values = changed_;
    for (std::size_t i = 0; i < pieces_; ++i) values[piece_name(i)] = std::nullopt;
    const std::string word = written();
    for (std::size_t i = 0; i * piece_size < word.size(); ++i) {
        values[piece_name(i)] = word.substr(i * piece_size, piece_size);
    }
    return values;
}

}  // namespace weft::env

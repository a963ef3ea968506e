#include "spec/version_key.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "spec/lexical.hpp"

namespace weft::spec::version_key {
namespace {

using namespace lexical;

constexpr std::size_t max_length = 200;  // so that a count of digits fits in a byte
constexpr int end_mark = 0x01, word_mark = 0x02, first_number = 0x10, small_numbers = 200,
              large_number = 0xe0, first_branch = 0xf0;
constexpr std::array<std::string_view, 7> branches{"stable", "nightly", "trunk",  "head",
                                                   "master", "main",    "develop"};
constexpr std::array<std::string_view, 4> stages{"alpha", "beta", "rc", "final"};
constexpr int final_stage = 3;

template <std::size_t N>
int position(const std::array<std::string_view, N>& names, std::string_view name) {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

// Takes the next run of digits, or of letters, off the front. Empty when none is left.
std::string_view take_component(std::string_view& text) {
    text.remove_prefix(skip(text, 0, underscore | dash | dot));
    if (text.empty()) return text;
    const auto component = text.substr(0, skip(text, 0, is(text[0], digit) ? digit : letter));
    text.remove_prefix(component.size());
    return component;
}

std::string_view take_last(std::string_view& text, Class wanted) {
    std::size_t from = text.size();
    while (from > 0 && is(text[from - 1], wanted)) --from;
    const auto taken = text.substr(from);
    text = text.substr(0, from);
    return taken;
}

struct Parts {
    std::string_view release;  // with no separator at its end
    int stage = final_stage;
    std::string_view stage_number;
};

Parts divide(std::string_view text) {
    constexpr Class separator = underscore | dash | dot;
    take_last(text, separator);
    auto rest = text;
    const auto number = take_last(rest, digit);
    take_last(rest, separator);
    const auto name = take_last(rest, letter);
    take_last(rest, separator);
    const int stage = name.empty() || rest.empty() ? -1 : position(stages, name);
    return stage < 0 ? Parts{text} : Parts{rest, stage, number};
}

std::string plus_one(std::string_view digits) {
    std::string sum = '0' + std::string(digits);
    auto place = sum.rbegin();
    while (*place == '9') *place++ = '0';
    ++*place;
    return sum;
}

void append_number(std::string& key, std::string_view digits, bool next) {
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    if (digits.size() <= 3) {
        int value = 0;
        for (const char c : digits) value = value * 10 + (c - '0');
        value += next ? 1 : 0;
        if (value < small_numbers) {
            key += static_cast<char>(first_number + value);
            return;
        }
    }
    if (next) return append_number(key, plus_one(digits), false);
    key += static_cast<char>(large_number);
    key += static_cast<char>(digits.size());
    key += digits;
}

void append_word(std::string& key, std::string_view letters, bool next) {
    if (const int branch = position(branches, letters); branch >= 0) {
        key += static_cast<char>(first_branch + branch + (next ? 1 : 0));
        return;
    }
    key += static_cast<char>(word_mark);
    key += letters;
    if (next) {
        if (key.back() == 'z') {
            key += 'A';
        } else {
            key.back() = key.back() == 'Z' ? 'a' : static_cast<char>(key.back() + 1);
        }
    }
    key += static_cast<char>(end_mark);
}

std::string encode(std::string_view text, bool next) {
    if (text.size() > max_length) {
        throw Error("a version has at most " + std::to_string(max_length) + " characters");
    }
    if (!consists_of(text, dotted) ||
        (!text.empty() && consists_of(text, underscore | dash | dot))) {
        throw Error("'" + std::string(text) + "' is not a version",
                    "a version is made of letters, digits, '.', '-' and '_'");
    }
    auto [rest, stage, stage_number] = divide(text);
    const bool next_release = next && stage == final_stage;
    const bool next_stage = next && !next_release;

    std::string key;
    while (!rest.empty()) {
        const auto component = take_component(rest);
        const auto append = is(component[0], digit) ? append_number : append_word;
        append(key, component, next_release && rest.empty());
    }
    key += static_cast<char>(end_mark);
    key += static_cast<char>(first_number + stage);
    if (!stage_number.empty()) {
        append_number(key, stage_number, next_stage);
    } else if (next_stage) {
        append_number(key, "0", false);
    }
    return key;
}

}  // namespace

std::string of(std::string_view text) {
    return encode(text, false);
}

std::string after(std::string_view text) {
    return encode(text, true);
}

std::vector<std::string_view> release(std::string_view text) {
    std::vector<std::string_view> components;
    for (auto rest = divide(text).release; !rest.empty();) {
        components.push_back(take_component(rest));
    }
    return components;
}

bool is_develop(std::string_view text) {
    while (!text.empty()) {
        if (position(branches, take_component(text)) >= 0) return true;
    }
    return false;
}

bool is_prerelease(std::string_view text) {
    return divide(text).stage != final_stage;
}

}  // namespace weft::spec::version_key

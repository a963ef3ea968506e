#include "runs/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/text.hpp"

namespace weft::runs {
namespace {

// What follows "doctor: KEY ", which need not start its line: two processes and a log write at
// once.
std::optional<std::string> told(std::string_view output, std::string_view key) {
    const std::string mark = fmt::format("doctor: {} ", key);
    const std::size_t at = output.find(mark);
    if (at == std::string_view::npos) return {};
    output.remove_prefix(at + mark.size());
    return std::string(trim(output.substr(0, output.find('\n'))));
}

bool is_wholly(const doctor::Pattern& pattern, const std::string& name) {
    const auto match = pattern.search(name);
    return match && match->whole == name;
}

std::set<std::string> names_in(std::string text, const Witness& witness) {
    for (const doctor::Pattern& pattern : witness.find) text = join(pattern.search_all(text), "\n");
    std::set<std::string> names;
    for (const std::string_view line : split_lines(text)) {
        const std::string name(trim(line));
        if (!name.empty() && !(witness.ignore && is_wholly(*witness.ignore, name)))
            names.insert(name);
    }
    return names;
}

}  // namespace

void read_output(const Trial& trial, Outcome& outcome) {
    const auto fail = [&](std::string reason) {
        if (outcome.reason.empty()) outcome.reason = std::move(reason);
    };
    const auto figure = [&](std::string_view key) {
        const double value = std::strtod(told(outcome.output, key).value_or("").c_str(), nullptr);
        if (!(value > 0)) fail(fmt::format("it told no {}", key));
        return value;
    };
    for (const int rank : {0, 1}) {
        const auto host = told(outcome.output, fmt::format("rank {} checked its data on", rank));
        if (host) {
            outcome.hosts.push_back(*host);
        } else {
            fail(fmt::format("rank {} did not check its data", rank));
        }
    }
    outcome.latency = figure("latency");
    outcome.bandwidth = figure("bandwidth");
    for (const Witness& witness : trial.through) {
        if (!outcome.node->satisfies(witness.when)) continue;
        const std::set<std::string> names = names_in(outcome.output, witness);
        if (names.empty() && !witness.expect) continue;  // a layer that need not be there
        outcome.through.push_back(names.empty() ? "unknown" : join(names, "+"));
        for (const std::string& name : names) {
            if (witness.expect && !is_wholly(*witness.expect, name))
                fail(fmt::format("the data went through {}, not {}", name, witness.expect->text()));
        }
    }
    if (outcome.through.empty()) outcome.through.emplace_back("unknown");
    if (const auto match = trial.never ? trial.never->search(outcome.output) : std::nullopt)
        fail(match->group);
}

std::vector<std::string> last_words_of(const Trial& trial, std::string_view output) {
    constexpr std::size_t most = 20;
    const std::vector<std::string_view> lines = split_lines(output);
    std::vector<std::string> last;
    for (auto each = lines.rbegin(); each != lines.rend() && last.size() < most; ++each) {
        const std::string line(*each);
        if (!trim(line).empty() && !(trial.noise && trial.noise->search(line)))
            last.insert(last.begin(), line);
    }
    return last;
}

}  // namespace weft::runs

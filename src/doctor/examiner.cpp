#include "doctor/examiner.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <future>
#include <utility>

#include "base/text.hpp"
#include "config/section.hpp"
#include "doctor/excuses.hpp"
#include "doctor/prefix.hpp"

namespace weft::doctor {
namespace {

std::vector<Pattern> patterns_under(const config::Value& test, std::string_view key) {
    std::vector<Pattern> patterns;
    if (const config::Value* value = test.find(key)) {
        for (const config::Value& each : value->one_or_more()) patterns.emplace_back(each);
    }
    return patterns;
}

std::vector<std::string> texts_of(const config::Value* value) {
    return value == nullptr ? std::vector<std::string>() : value->texts();
}

std::vector<std::string> hardware_under(const config::Value& capability) {
    const std::vector<std::string_view> known(host::hardware_kinds.begin(),
                                              host::hardware_kinds.end());
    const config::Value* needs = capability.find("needs");
    for (const std::string& kind : texts_of(needs)) {
        if (std::ranges::find(known, kind) != known.end()) continue;
        throw needs->error(fmt::format("'{}' is no kind of hardware", kind),
                           did_you_mean(kind, known));
    }
    return texts_of(needs);
}

bool has_hardware(const host::Hardware& hardware, const std::string& kind) {
    const auto is_up = [&](const host::Adapter& each) { return each.active && each.kind == kind; };
    return std::ranges::any_of(hardware.adapters, is_up) ||
           std::ranges::count(hardware.gpus, kind, &host::Gpu::vendor) > 0 ||
           std::ranges::count(hardware.modules, kind) > 0 || hardware.scheduler == kind;
}

// "ucx_info -b: #define HAVE_CUDA 1", from the first of `readings` that has a match.
std::optional<std::string> quoted(const Pattern& pattern,
                                  const std::vector<const Reading*>& readings) {
    constexpr std::size_t longest = 100;
    for (const Reading* reading : readings) {
        const auto match = pattern.search(reading->text);
        if (!match) continue;
        return reading->source + ": " + (match->line.size() > longest ? match->group : match->line);
    }
    return std::nullopt;
}

// The one text that a pattern finds, if it has no operators but anchors.
std::optional<std::string> plain_text_of(std::string_view pattern) {
    std::string text;
    bool is_escaped = false;
    for (const char letter : pattern) {
        if (!std::exchange(is_escaped, false)) {
            if (std::string_view(".*+?|([{").find(letter) != std::string_view::npos)
                return std::nullopt;
            is_escaped = letter == '\\';
            if (is_escaped || letter == '^' || letter == '$') continue;
        }
        text += letter;
    }
    return text;
}

// "ucx_info -b: no 'HAVE_CUDA 1'". A regular expression would tell a user nothing.
std::string absence(const Pattern& pattern, const std::vector<const Reading*>& readings) {
    const auto text = plain_text_of(pattern.text());
    std::vector<std::string> places;
    for (const Reading* reading : readings) {
        std::string place = reading->source;
        if (!text) place = place == "files" ? "its files" : place.substr(0, place.find(' '));
        if (std::ranges::count(places, place) == 0) places.push_back(std::move(place));
    }
    return text ? fmt::format("{}: no '{}'", join(places, ", "), *text)
                : "not found in " + join(places, " or ");
}

}  // namespace

Examiner::Examiner(const Library& library) {
    const config::Value& root = library.description;
    if (const config::Value* environment = root.find("environment")) {
        config::refuse_unknown_keys(*environment, {"set", "unset"});
        unset_ = texts_of(environment->find("unset"));
        if (const config::Value* set = environment->find("set")) {
            for (const config::Value& entry : set->entries()) set_[entry.key] = entry.text();
        }
    }
    if (const config::Value* probes = root.find("probes")) {
        for (const config::Value& entry : probes->entries()) probes_.emplace(entry.key, entry);
    }
    version_ = tests_from(root.find("version"));
    for (std::size_t i = 0; i < library.capabilities.size(); ++i) {
        const config::Value& entry = root.required("capabilities").entries()[i];
        const config::Value* usable = entry.find("usable");
        const config::Value* log = entry.find("log");
        const bool if_built = usable != nullptr && usable->is(config::Value::Kind::scalar) &&
                              usable->choice({"if built"}) == 0;
        const auto name = config::Value::of(replace_all(entry.key, "+", "\\+"));
        methods_.push_back({.capability = &library.capabilities[i],
                            .built = tests_from(entry.find("built")),
                            .usable = tests_from(if_built ? nullptr : usable),
                            .usable_if_built = if_built,
                            .needs = hardware_under(entry),
                            .log = Pattern(log != nullptr ? *log : name, Pattern::Case::ignored)});
    }
}

std::vector<Examiner::Test> Examiner::tests_from(const config::Value* tests) const {
    std::vector<Test> all;
    if (tests == nullptr) return all;
    std::vector<std::string_view> known;
    known.reserve(probes_.size());
    for (const auto& [name, probe] : probes_) known.emplace_back(name);
    const bool is_one = tests->is(config::Value::Kind::map);
    for (const config::Value& each : is_one ? std::vector{*tests} : tests->elements()) {
        config::refuse_unknown_keys(each, {"in", "yes", "no", "else", "when"});
        Test test{.yes = patterns_under(each, "yes"), .no = patterns_under(each, "no")};
        if (test.yes.empty() && test.no.empty()) {
            throw each.error("a test needs 'yes' or 'no'",
                             "put quotes around a pattern with # in it");
        }
        for (const config::Value& name : each.required("in").one_or_more()) {
            if (!probes_.contains(name.text())) {
                throw name.error(fmt::format("there is no probe '{}'", name.text()),
                                 did_you_mean(name.text(), known));
            }
            test.probes.push_back(name.text());
        }
        if (test.probes.empty()) throw each.error("a test needs a probe to look 'in'");
        if (const config::Value* when = each.find("when")) test.when = config::spec_of(*when);
        const config::Value* otherwise = each.find("else");
        test.is_decisive =
            !test.yes.empty() &&
            (otherwise ? otherwise->choice({"no", "unknown"}) == 0 : test.no.empty());
        all.push_back(std::move(test));
    }
    return all;
}

Environ Examiner::environment(const Subject& subject) const {
    Environ variables = environment_for(subject);
    std::erase_if(variables, [&](const auto& variable) {
        return std::ranges::any_of(unset_, [&](const std::string& pattern) {
            return ::fnmatch(pattern.c_str(), variable.first.c_str(), 0) == 0;
        });
    });
    for (const auto& [name, value] : set_)
        variables[name] = replace_all(value, "$prefix", subject.prefix.native());
    return variables;
}

Examiner::Readings Examiner::take_probes(const Subject& subject, bool for_this_host) const {
    const Environ variables = environment(subject);
    std::map<std::string, std::future<Reading>> pending;
    const auto start = [&](const std::vector<Test>& tests) {
        for (const Test& test : tests) {
            if (!subject.node->satisfies(test.when)) continue;
            for (const std::string& name : test.probes) {
                if (pending.contains(name)) continue;
                pending[name] = std::async(std::launch::async, &Probe::take, &probes_.at(name),
                                           std::cref(subject), std::cref(variables));
            }
        }
    };
    start(version_);
    for (const Method& method : methods_) {
        start(method.built);
        if (for_this_host) start(method.usable);
    }
    Readings readings;
    for (auto& [name, reading] : pending) readings[name] = reading.get();
    return readings;
}

Verdict Examiner::judge(const std::vector<Test>& tests, const spec::Node& node,
                        const Readings& readings) {
    std::string doubt;
    for (const Test& test : tests) {
        if (!node.satisfies(test.when)) continue;
        std::vector<const Reading*> read;
        for (const std::string& name : test.probes) {
            read.push_back(&readings.at(name));
        }
        if (const auto silent = std::ranges::find(read, false, &Reading::answered);
            silent != read.end()) {
            if (doubt.empty()) doubt = (*silent)->text;
            continue;
        }
        for (const Pattern& pattern : test.no) {
            if (const auto line = quoted(pattern, read)) return {Answer::no, *line};
        }
        if (test.yes.empty()) continue;
        const auto unmet = std::ranges::find_if(
            test.yes, [&](const Pattern& each) { return !quoted(each, read); });
        if (unmet == test.yes.end()) return {Answer::yes, quoted(test.yes[0], read).value_or("")};
        if (test.is_decisive) return {Answer::no, absence(*unmet, read)};
    }
    return {Answer::unknown, doubt};
}

Verdict Examiner::judge_use(const Method& method, const Verdict& built, Verdict tested,
                            const host::Hardware& hardware) {
    if (built.answer == Answer::no) return {Answer::no};
    // The library's own word stands above sysfs, which a container may hide.
    if (tested.answer == Answer::yes) return tested;
    const auto is_here = [&](const std::string& kind) { return has_hardware(hardware, kind); };
    if (!method.needs.empty() && std::ranges::none_of(method.needs, is_here))
        return {Answer::no, "this host has no " + join(method.needs, " or ")};
    return method.usable_if_built ? Verdict{built.answer} : tested;
}

Report Examiner::examine(const Subject& subject, const host::Hardware* hardware) const {
    const spec::Node& node = *subject.node;
    const Readings readings = take_probes(subject, hardware != nullptr);
    Report report{subject};
    for (const Test& test : version_) {
        if (test.yes.empty() || !node.satisfies(test.when) || !report.version.empty()) continue;
        for (const std::string& name : test.probes) {
            const Reading& reading = readings.at(name);
            const auto match = reading.answered ? test.yes[0].search(reading.text) : std::nullopt;
            if (match) report.version = match->group;
        }
    }
    for (const Method& method : methods_) {
        Row row{.capability = method.capability->name,
                .built = judge(method.built, node, readings)};
        if (const spec::Spec* asked = method.capability->asked_by(subject))
            row.asked_by = asked->str();
        if (hardware != nullptr) {
            row.usable =
                judge_use(method, row.built, judge(method.usable, node, readings), *hardware);
            if (row.built.answer == Answer::unknown && row.usable.answer == Answer::yes)
                row.built = row.usable;
        }
        report.rows.push_back(std::move(row));
    }
    return report;
}

std::vector<std::string> Examiner::excuses(std::string_view capability,
                                           std::string_view log) const {
    const auto method = std::ranges::find_if(
        methods_, [&](const Method& each) { return each.capability->name == capability; });
    return excuses_in(log, method->log);
}

}  // namespace weft::doctor

#include "runs/trial.hpp"

#include <algorithm>

#include "base/file.hpp"
#include "base/text.hpp"
#include "config/section.hpp"
#include "config/yaml.hpp"

namespace weft::runs {
namespace {

using config::Value;

std::vector<Value> items_under(const Value& map, std::string_view key) {
    const Value* value = map.find(key);
    if (value == nullptr) return {};
    return value->is(Value::Kind::list) ? value->elements() : std::vector{*value};
}

std::vector<std::string> texts_under(const Value& map, std::string_view key) {
    const Value* value = map.find(key);
    return value == nullptr ? std::vector<std::string>() : value->texts();
}

std::optional<doctor::Pattern> pattern_under(const Value& map, std::string_view key) {
    const Value* value = map.find(key);
    return value == nullptr ? std::nullopt : std::optional(doctor::Pattern(*value));
}

std::vector<Way> ways_under(const Value& test, std::string_view key) {
    std::vector<Way> ways;
    for (const Value& each : items_under(test, key)) {
        if (each.is(Value::Kind::map)) {
            config::refuse_unknown_keys(each, {"run", "needs"});
            ways.push_back({each.required("run"), texts_under(each, "needs")});
        } else {
            ways.push_back({each});
        }
        if (trim(ways.back().words.text()).empty()) throw each.error("the command is empty");
    }
    return ways;
}

Settings settings_under(const Value& test, std::string_view key) {
    const Value* map = test.find(key);
    return map == nullptr ? Settings() : map->entries();
}

Witness witness_from(const Value& map) {
    config::refuse_unknown_keys(map, {"find", "ignore", "expect", "when"});
    Witness witness{.ignore = pattern_under(map, "ignore"), .expect = pattern_under(map, "expect")};
    for (const Value& each : map.required("find").one_or_more()) witness.find.emplace_back(each);
    if (const Value* when = map.find("when")) witness.when = config::spec_of(*when);
    return witness;
}

Trial trial_from(const std::string& name, const Value& test) {
    config::refuse_unknown_keys(test, {"when", "needs", "assumes", "files", "skip", "network",
                                       "pkg_config", "compile", "start", "slurm", "environment",
                                       "one_host", "seconds", "through", "never", "noise"});
    Trial trial{.name = name,
                .needs = texts_under(test, "needs"),
                .assumes = texts_under(test, "assumes"),
                .files = texts_under(test, "files"),
                .compile = ways_under(test, "compile"),
                .start = ways_under(test, "start"),
                .slurm = ways_under(test, "slurm"),
                .environment = settings_under(test, "environment"),
                .one_host = settings_under(test, "one_host"),
                .never = pattern_under(test, "never"),
                .noise = pattern_under(test, "noise")};
    if (const Value* when = test.find("when")) trial.when = config::spec_of(*when);
    if (const Value* skip = test.find("skip")) trial.skip = trim(skip->text());
    if (const Value* network = test.find("network")) trial.network = network->boolean();
    if (const Value* module = test.find("pkg_config")) trial.pkg_config = module->text();
    if (const Value* limit = test.find("seconds"))
        trial.limit = std::chrono::seconds(limit->integer(1));
    for (const Value& each : items_under(test, "through"))
        trial.through.push_back(witness_from(each));
    if (trial.start.empty()) trial.start = {{Value::of("$program")}};
    if (trial.slurm.empty()) trial.slurm = {{Value::of("$srun --mpi=none $program")}};
    return trial;
}

}  // namespace

std::vector<Trial> trials_of(const std::string& library, const std::vector<fs::path>& folders) {
    Value merged = Value::map();
    std::vector<std::string> order;  // of first mention, which merging does not keep
    for (const fs::path& folder : folders) {
        const fs::path file = folder / (library + ".yaml");
        const auto text = read_file_if_exists(file);
        if (!text) continue;
        Value part = config::section_of(config::parse_yaml(*text, {file}), "runs");
        if (part.entries().empty()) continue;
        config::refuse_unknown_keys(part, {"common", "tests"});
        if (const Value* tests = part.find("tests")) {
            for (const Value& test : tests->entries()) {
                if (test.entries().empty())
                    throw test.error("the test '" + test.key + "' is empty");
                if (std::ranges::count(order, test.key) == 0) order.push_back(test.key);
            }
        }
        config::merge_into(merged, std::move(part));
    }
    std::vector<Trial> trials;
    for (const std::string& name : order) {
        const Value* own = merged.required("tests").find(name);
        if (own == nullptr) continue;  // a site has replaced them all
        const Value* common = merged.find("common");
        Value test = common == nullptr ? Value::map() : *common;
        config::merge_into(test, *own);
        trials.push_back(trial_from(name, test));
        if (trials.back().skip.empty() && trials.back().compile.empty())
            throw own->error("a test needs 'compile', or 'skip' and a reason");
    }
    return trials;
}

}  // namespace weft::runs

#include "recipe/external_modules.hpp"

#include <fmt/core.h>

#include <future>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/memo.hpp"
#include "base/text.hpp"

namespace weft::recipe {
namespace {

// The worker's output, and the cache, are records of three fields that each end in a NUL:
//
//     watch PATH TIME      sets NAME VALUE      loaded PREFIX FAULT
//
// `loaded` comes last. The version is in the cache file's name.
constexpr int trial_version = 2;
constexpr std::size_t trials_at_once = 8;

std::optional<LoadedModules> read_trial(std::string_view text, bool check_times) {
    const auto fields = split(text, '\0');
    LoadedModules loaded;
    for (std::size_t i = 0; i + 3 < fields.size(); i += 3) {
        const std::string first(fields[i + 1]);
        const std::string second(fields[i + 2]);
        if (fields[i] == "loaded") return LoadedModules{second, first, loaded.variables};
        if (fields[i] == "sets") {
            loaded.variables[first] = second;
        } else if (check_times) {
            std::error_code absent;
            const auto time = fs::last_write_time(first, absent);
            const auto since =
                std::chrono::file_clock::to_sys(absent ? fs::file_time_type() : time);
            if (second != (absent ? "" : std::to_string(since.time_since_epoch().count()))) break;
        }
    }
    return std::nullopt;
}

fs::path trial_file(const ModuleTrial& trial, const fs::path& cache) {
    std::string key = trial.spec + '\0' + join(trial.modules, " ");
    for (const char* name : {"MODULEPATH", "MODULESHOME", "LMOD_CMD", "MODULES_CMD"})
        key += '\0' + get_env(name).value_or("");
    return cache / fmt::format("{}.v{}", short_digest(key), trial_version);
}

Command trial_command(const Python& python, const ModuleTrial& trial) {
    Command command = python.command("modules", {trial.package, trial.spec});
    command.argv.insert(command.argv.end(), trial.modules.begin(), trial.modules.end());
    return command;
}

LoadedModules run_trial(const Command& command, const fs::path& file) {
    const Captured result = capture(command, {.timeout = std::chrono::minutes(2)});
    const auto loaded = read_trial(result.out, false);
    if (!loaded) {
        return {fmt::format("the trial of its modules ended with {}\n{}", result.status.str(),
                            trim(result.err))};
    }
    write_memo(file, result.out);
    return *loaded;
}

}  // namespace

std::vector<LoadedModules> try_modules(const Python& python, const std::vector<ModuleTrial>& trials,
                                       const fs::path& cache) {
    std::vector<LoadedModules> answers(trials.size());
    std::vector<std::pair<std::size_t, std::future<LoadedModules>>> running;
    const auto collect = [&] {
        for (auto& [index, answer] : running) answers[index] = answer.get();
        running.clear();
    };
    for (std::size_t i = 0; i < trials.size(); ++i) {
        const fs::path file = trial_file(trials[i], cache);
        if (auto kept = read_trial(read_memo(file).value_or(""), true)) {
            answers[i] = std::move(*kept);
            continue;
        }
        running.emplace_back(
            i, std::async(std::launch::async, run_trial, trial_command(python, trials[i]), file));
        if (running.size() == trials_at_once) collect();
    }
    collect();
    return answers;
}

}  // namespace weft::recipe

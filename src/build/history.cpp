#include "build/history.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/file.hpp"

namespace weft::build {
namespace {

constexpr int times_version = 1;
constexpr std::size_t versions_kept = 8;
constexpr double longest_credible = 1e7;  // seconds
constexpr std::size_t fewest_for_a_median = 3;
constexpr Work usual_compiled{.serial = 20, .parallel = 60};
constexpr Work usual_uncompiled{.serial = 3};

struct TimedBuild {
    std::string version;
    Timing timing;
};

fs::path times_file(const fs::path& store, const spec::Node& node) {
    return store / ".weft/times" / (node.name + ".json");
}

bool is_credible(const Timing& timing) {
    return timing.seconds >= 0 && timing.seconds < longest_credible && timing.cpu_seconds >= 0 &&
           timing.slots >= 1 && timing.slots < longest_credible;
}

// The latest first. Nothing, rather than none, if the file is not ours to replace.
std::optional<std::vector<TimedBuild>> read_times(const fs::path& file) {
    std::vector<TimedBuild> builds;
    try {
        const auto text = read_file_if_exists(file);
        if (!text) return builds;
        const auto document = nlohmann::json::parse(*text);
        if (document.at("version").get<int>() > times_version) return {};
        for (const auto& build : document.at("builds")) {
            const Timing timing{build.at("seconds"), build.at("cpu_seconds"), build.at("slots")};
            if (is_credible(timing)) builds.push_back({build.at("version"), timing});
        }
    } catch (const Error&) {
        return {};
    } catch (const nlohmann::json::exception&) {  // NOLINT(bugprone-empty-catch): damaged
    }
    return builds;
}

std::string times_text(const std::vector<TimedBuild>& builds) {
    const auto rounded = [](double value) { return std::round(value * 100) / 100; };
    nlohmann::ordered_json document{{"version", times_version}};
    for (const auto& [version, timing] : builds) {
        document["builds"].push_back({{"version", version},
                                      {"seconds", rounded(timing.seconds)},
                                      {"cpu_seconds", rounded(timing.cpu_seconds)},
                                      {"slots", rounded(timing.slots)}});
    }
    return document.dump() + '\n';
}

// As open as the store's own folder, whatever the umask of whoever builds first.
void write_shared(const fs::path& file, std::string_view text) {
    using fs::perms;
    const auto folder = file.parent_path();
    const auto mode = fs::status(folder.parent_path()).permissions();
    if (fs::create_directory(folder)) fs::permissions(folder, mode);
    write_file(
        file, text,
        mode & (perms::owner_read | perms::owner_write | perms::group_read | perms::others_read));
}

Work median_or(std::vector<Work> known, const Work& usual) {
    if (known.size() < fewest_for_a_median) return usual;
    std::ranges::sort(known, {}, [](const Work& work) { return work.seconds_on(1); });
    return known[known.size() / 2];
}

}  // namespace

std::optional<Timing> History::find(const spec::Node& node) const {
    std::optional<Timing> other_version;
    for (const auto& store : stores_) {
        const auto builds = read_times(times_file(store, node));
        if (!builds || builds->empty()) continue;
        const auto same = std::ranges::find(*builds, node.version.str(), &TimedBuild::version);
        if (same != builds->end()) return same->timing;
        if (!other_version) other_version = builds->front().timing;
    }
    return other_version;
}

void History::record(const spec::Node& node, const Timing& timing) const {
    const auto file = times_file(stores_.front(), node);
    auto builds = read_times(file);
    if (!builds) return;
    const TimedBuild latest{std::string(node.version.str()), timing};
    std::erase_if(*builds, [&](const auto& build) { return build.version == latest.version; });
    builds->insert(builds->begin(), latest);
    if (builds->size() > versions_kept) builds->resize(versions_kept);
    try {
        write_shared(file, times_text(*builds));
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): no reason to fail a build
    }
}

bool uses_a_compiler(const spec::Node& node) {
    const auto is_language = [](const std::string& name) {
        return name == "c" || name == "cxx" || name == "fortran";
    };
    return std::ranges::any_of(node.dependencies, [&](const spec::Dependency& edge) {
        return std::ranges::any_of(edge.virtuals, is_language);
    });
}

Expectation expect(const Plan& plan, const History& history) {
    Expectation result{std::vector<Work>(plan.size()), std::vector<bool>(plan.size())};
    std::vector<Work> compiled;
    std::vector<Work> uncompiled;
    std::vector<std::size_t> unknown;
    for (std::size_t i = 0; i < plan.size(); ++i) {
        if (plan[i].action != Step::Action::build) continue;
        if (const auto timing = history.find(*plan[i].node)) {
            result.work[i] = Work::of(*timing);
            result.is_recorded[i] = true;
            (uses_a_compiler(*plan[i].node) ? compiled : uncompiled).push_back(result.work[i]);
        } else {
            unknown.push_back(i);
        }
    }
    const Work if_compiled = median_or(compiled, usual_compiled);
    const Work if_not = median_or(uncompiled, usual_uncompiled);
    for (const auto i : unknown)
        result.work[i] = uses_a_compiler(*plan[i].node) ? if_compiled : if_not;
    return result;
}

}  // namespace weft::build

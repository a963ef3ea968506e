#include "build/suite.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "spec/json.hpp"

namespace weft::build {
namespace {

constexpr int suite_version = 1;
constexpr const char* suite_file = "suite.json";
constexpr const char* suite_lock = "lock";
constexpr std::array<std::string_view, 5> status_names{"NOT_RUN", "NO_TESTS", "SKIPPED", "PASSED",
                                                       "FAILED"};

}  // namespace

std::string_view name_of(TestStatus status) {
    return status_names.at(static_cast<std::size_t>(status));
}

TestStatus test_status_from(std::string_view name) {
    const auto* found = std::ranges::find(status_names, name);
    if (found == status_names.end()) throw Error(fmt::format("'{}' is no test's status", name));
    return static_cast<TestStatus>(found - status_names.begin());
}

std::string TestResult::id() const {
    // A git version may hold a branch's slashes.
    return replace_all(
        fmt::format("{}-{}-{}", node->name, node->version.str(), node->hash.substr(0, 7)), "/",
        "_");
}

std::string summary_of(const std::vector<TestResult>& results, std::size_t width) {
    std::vector<std::string> counts;
    for (const auto each : status_names) {
        const auto count = std::ranges::count(results, test_status_from(each), &TestResult::status);
        if (count > 0) counts.insert(counts.begin(), fmt::format("{} {}", count, to_lower(each)));
    }
    return fmt::format(
        "{:=^{}}\n", fmt::format(" {} of {} ", join(counts, ", "), plural(results.size(), "spec")),
        std::min<std::size_t>(width, 80));
}

Suite Suite::plan(const fs::path& test_stage, std::string alias,
                  const std::vector<spec::NodePtr>& nodes) {
    Suite suite{.alias = std::move(alias)};
    std::string identity = suite.alias;
    for (const auto& node : nodes) {
        suite.results.push_back({node});
        identity += "/" + node->hash;
    }
    suite.folder = test_stage / short_digest(identity, 32);
    return suite;
}

std::optional<Suite> Suite::read(const fs::path& folder) {
    const fs::path file = folder / suite_file;
    const auto text = read_file_if_exists(file);
    if (!text) return {};
    try {
        const auto document = nlohmann::json::parse(*text);
        if (const int version = document.at("version"); version > suite_version)
            throw NewerFormat(file, version, suite_version, "wrote these results");
        Suite suite{folder, document.at("alias"), {}, document.at("completed")};
        for (const auto& result : document.at("results")) {
            suite.results.push_back({spec::from_json(result.at("spec").dump(), file.string()),
                                     test_status_from(result.at("status").get<std::string>())});
        }
        return suite;
    } catch (const nlohmann::json::exception& error) {
        throw Error(fmt::format("{} is damaged: {}", file.string(), error.what()),
                    "delete its folder");
    }
}

std::vector<Suite> Suite::all(const fs::path& test_stage) {
    std::vector<Suite> suites;
    if (!fs::is_directory(test_stage)) return suites;
    for (const auto& entry : fs::directory_iterator(test_stage)) {
        try {
            if (!entry.is_directory()) continue;
            if (auto suite = read(entry.path())) suites.push_back(std::move(*suite));
        } catch (const Error& error) {
            warn(error.what());
        }
    }
    std::ranges::sort(suites, {}, &Suite::name);
    return suites;
}

void Suite::write() const {
    nlohmann::json document{{"version", suite_version}, {"alias", alias}, {"completed", completed}};
    for (const auto& result : results) {
        document["results"].push_back(
            {{"id", result.id()},
             {"status", name_of(result.status)},
             {"spec", nlohmann::json::parse(spec::to_json(result.node))}});
    }
    write_file(folder / suite_file,
               document.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

std::optional<FileLock> Suite::try_lock() const {
    return FileLock::try_acquire(folder / suite_lock, LockMode::exclusive);
}

std::string_view Suite::state() const {
    if (completed) return "completed";
    return FileLock::try_acquire(folder / suite_lock, LockMode::shared) ? "was interrupted"
                                                                        : "is running";
}

std::string Suite::name() const {
    return alias.empty() ? folder.filename().string() : alias;
}

fs::path Suite::log(const TestResult& result) const {
    return folder / (result.id() + "-test-out.txt");
}

}  // namespace weft::build

// One `weft test run` as it is kept: a folder with suite.json and a log for each install.
//
// The file holds the concrete specs themselves, so results outlive the installs. It is written
// again after each install's tests, so an interrupted run keeps what it had found.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/lock.hpp"
#include "spec/node.hpp"

namespace weft::build {

enum class TestStatus { not_run, no_tests, skipped, passed, failed };

// "PASSED", "NO_TESTS" and so on, as Spack writes them.
[[nodiscard]] std::string_view name_of(TestStatus status);
[[nodiscard]] TestStatus test_status_from(std::string_view name);

struct TestResult {
    spec::NodePtr node;
    TestStatus status = TestStatus::not_run;

    [[nodiscard]] std::string id() const;  // "ucx-1.13.1-abcdefg"
};

// "===== 1 failed, 2 passed of 3 specs =====", as a line that is filled to 80 cells or to `width`.
[[nodiscard]] std::string summary_of(const std::vector<TestResult>& results, std::size_t width);

struct Suite {
    // Its folder is named after the alias and the installs, so the same run replaces its results.
    static Suite plan(const std::filesystem::path& test_stage, std::string alias,
                      const std::vector<spec::NodePtr>& nodes);
    // Empty if the folder holds none. Throws an Error if it is damaged, or of a newer format.
    static std::optional<Suite> read(const std::filesystem::path& folder);
    // By name. One that cannot be read is left out with a warning.
    static std::vector<Suite> all(const std::filesystem::path& test_stage);

    void write() const;
    // Held by whoever runs or removes the suite. Empty if another does.
    [[nodiscard]] std::optional<FileLock> try_lock() const;
    [[nodiscard]] std::string_view state() const;  // "completed", "is running" or "was interrupted"

    [[nodiscard]] std::string name() const;
    [[nodiscard]] std::filesystem::path log(const TestResult& result) const;

    std::filesystem::path folder;
    std::string alias;
    std::vector<TestResult> results;
    bool completed = false;
};

}  // namespace weft::build

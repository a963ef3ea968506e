#include "build/testing.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "build/interrupts.hpp"
#include "build/keeper.hpp"
#include "build/line_reader.hpp"
#include "build/stage.hpp"
#include "store/locks.hpp"

namespace weft::build {
namespace {

// A failure may quote all that a program printed, which the log has anyway.
std::string abridged(std::string_view message) {
    constexpr std::ptrdiff_t at_each_end = 6;
    auto lines = split_lines(message);
    if (std::ssize(lines) > 2 * at_each_end + 1) {
        lines.insert(lines.erase(lines.begin() + at_each_end, lines.end() - at_each_end), "...");
    }
    return join(lines, "\n    ");
}

// The tests of one install, in one worker.
class TestRun {
public:
    TestRun(const spec::NodePtr& node, const fs::path& stage, const fs::path& log,
            const Worker& worker, const TestOptions& options)
        : options_(options), log_(open_file(log, O_WRONLY | O_CREAT | O_APPEND)) {
        Pipe events = Pipe::open();
        auto command = worker.test(node, stage, options.worker, events.write);
        command.out = command.err = log_.get();
        keeper_.emplace(std::move(command));
        events_ = LineReader(std::move(events.read));
        output_ = LineReader(open_to_read(log));
    }

    TestStatus finish(const Interrupts& interrupts) {
        using Clock = std::chrono::steady_clock;
        constexpr int tick_ms = 100;
        const auto deadline = Clock::now() + std::chrono::seconds(options_.timeout_seconds);
        while (!interrupts.came()) {
            const auto exit = keeper_->try_wait();  // first, so that no last word is missed
            follow();
            if (exit)
                return exit->ok() || has_complained_ ? status_
                                                     : fail("the tests ended with " + exit->str());
            if (options_.timeout_seconds > 0 && Clock::now() >= deadline) {
                keeper_.reset();
                return fail(
                    fmt::format("the tests did not end within {} s", options_.timeout_seconds));
            }
            std::array<pollfd, 2> watched{
                {{keeper_->poll_fd(), POLLIN, 0}, {interrupts.poll_fd(), POLLIN, 0}}};
            ::poll(watched.data(), watched.size(), tick_ms);
        }
        return TestStatus::not_run;
    }

private:
    void follow() {
        if (options_.verbose) fmt::print(stderr, "{}", output_.read());
        for (const auto& event : Worker::read_events(events_.read())) {
            if (const auto* part = std::get_if<PartEnded>(&event)) {
                // The statuses are in the order in which they outweigh each other.
                status_ = std::max(status_, test_status_from(part->status));
                if (options_.verbose || (is_quiet() && part->status != "FAILED")) continue;
                fmt::print(stderr, "  {}: {}{}{}\n", part->status, part->name,
                           part->message.empty() ? "" : ": ", abridged(part->message));
            } else if (const auto* failure = std::get_if<RecipeFailed>(&event)) {
                print_error(failure->message);
                status_ = TestStatus::failed;
                has_complained_ = true;
            }
        }
    }

    [[nodiscard]] TestStatus fail(const std::string& why) const {
        log_.write_all("==> Error: " + why + "\n");
        print_error(why);
        return TestStatus::failed;
    }

    const TestOptions& options_;
    Fd log_;
    std::optional<Keeper> keeper_;
    LineReader events_;
    LineReader output_;
    TestStatus status_ = TestStatus::no_tests;
    bool has_complained_ = false;
};

TestStatus test_install(const Suite& suite, const TestResult& result, const store::Store& store,
                        const Worker& worker, const TestOptions& options,
                        const Interrupts& interrupts) {
    info("Testing package " + result.id());
    const auto skip = [&](std::string_view why) {
        const auto line = fmt::format("SKIPPED: {}\n", why);
        write_file(suite.log(result), line);
        fmt::print(stderr, "  {}", line);
        return TestStatus::skipped;
    };
    if (result.node->external && !options.externals)
        return skip("it is external, and --externals was not given");
    const auto in_use = store::try_lock_to_use(store, spec::postorder({result.node}));
    if (!in_use || !store.has(*result.node)) return skip("it is no longer installed");

    const fs::path stage = suite.folder / result.id();
    make_folders(stage);
    const auto status =
        TestRun(result.node, stage, suite.log(result), worker, options).finish(interrupts);
    if (status != TestStatus::failed && !options.keep_stage) remove_tree(stage);
    return status;
}

}  // namespace

void run_suite(Suite& suite, const store::Store& store, const Worker& worker,
               const TestOptions& options) {
    require_plain_path(suite.folder, "config:test_stage");
    const auto lock = suite.try_lock();
    if (!lock) throw Error(fmt::format("the test suite {} is running already", suite.name()));
    if (const auto earlier = Suite::read(suite.folder)) {
        for (const auto& result : earlier->results) {
            remove_tree(earlier->folder / result.id());
            remove_tree(earlier->log(result));
        }
    }
    suite.write();

    const Interrupts interrupts;
    for (auto& result : suite.results) {
        result.status = test_install(suite, result, store, worker, options, interrupts);
        if (interrupts.came()) return;
        suite.write();
        fmt::print("{} {}\n", result.id(), name_of(result.status));
        std::fflush(stdout);
        if (result.status == TestStatus::failed && options.fail_first) break;
    }
    suite.completed = true;
    suite.write();
}

}  // namespace weft::build

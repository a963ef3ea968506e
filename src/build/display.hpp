// What an install shows. Results go to standard output, a line a package. Progress goes to standard
// error: on a terminal, a row for each package at work, redrawn in place; elsewhere, a line a
// phase, and now and then the time left.
#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/terminal.hpp"
#include "build/observer.hpp"
#include "build/plan.hpp"
#include "store/store.hpp"

namespace weft::build {

class Display final : public Observer {
public:
    // `verbose` copies the builds' output to standard error, and `shows_failed_logs` the whole log
    // of each that fails.
    Display(const Plan& plan, const store::Store& store, bool verbose, bool shows_failed_logs);
    ~Display() override;

    void update(std::size_t step, const News& news) override;
    void pause(std::size_t step) override;
    void succeeded(std::size_t step) override;
    void failed(std::size_t step, const Failure& failure) override;
    void dropped(std::size_t step, std::string_view why) override;
    void draw(std::optional<double> seconds_left) override;

private:
    using Clock = std::chrono::steady_clock;

    struct Row {
        Clock::time_point start = Clock::now();
        std::string phase;
        std::string detail;
    };

    [[nodiscard]] std::string name(std::size_t step) const;
    [[nodiscard]] std::string label(const Terminal& terminal, Style style, std::string_view mark,
                                    std::size_t step) const;
    std::string finish(std::size_t step);  // returns the time that it took, as a suffix
    void say_time_left(double seconds);
    void say(std::string_view text);
    void erase();

    const Plan& plan_;
    const store::Store& store_;
    bool verbose_;
    bool shows_failed_logs_;
    Terminal out_ = Terminal::of(1);
    Terminal err_ = Terminal::of(2);
    bool live_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_draw_;
    Clock::time_point next_time_left_;
    std::map<std::size_t, Row> rows_;
    std::size_t lines_drawn_ = 0;
    std::size_t builds_ = 0;
    std::size_t builds_over_ = 0;
};

}  // namespace weft::build

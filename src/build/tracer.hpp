// Puts what the scheduler tells on a timeline, a track for each package, and passes it all on.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "build/observer.hpp"
#include "build/plan.hpp"
#include "build/timeline.hpp"

namespace weft::build {

class Tracer final : public Observer {
public:
    Tracer(Timeline& timeline, const Plan& plan, const Executor& executor, Observer& next);
    ~Tracer() override;  // NOLINT(bugprone-exception-escape): only for want of memory

    void update(std::size_t step, const News& news) override;
    void pause(std::size_t step) override;
    void succeeded(std::size_t step) override;
    void failed(std::size_t step, const Failure& failure) override;
    void dropped(std::size_t step, std::string_view why) override;
    void draw(std::optional<double> seconds_left) override;

private:
    // A track's outer slices. The last two have phases inside.
    enum class Work : std::uint8_t { none, download, wait, queue, cache, build };

    struct Row {
        std::optional<Timeline::Track> track;
        Work work = Work::none;
        Timeline::Time started = 0;  // its build
        Timeline::Details results;   // of the work, so far
        std::string phase;
        bool is_phase_open = false;
        bool is_installed = false;
    };

    [[nodiscard]] Work work_in(std::size_t step, std::string_view phase) const;
    [[nodiscard]] Timeline::Details identity(std::size_t step) const;
    Timeline::Track track_of(std::size_t step);
    void enter(std::size_t step, const std::string& phase);
    void begin_work(std::size_t step, Work work, const std::string& phase);
    void end_phase(Row& row);
    void end_work(Row& row);
    void conclude(std::size_t step, const std::string& result, std::string_view reason = {});
    void count_slots();

    Timeline& timeline_;
    const Plan& plan_;
    const Executor& executor_;
    Observer& next_;
    std::vector<Row> rows_;
    std::optional<int> busy_slots_;
};

}  // namespace weft::build

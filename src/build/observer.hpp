// Whom the scheduler tells how an install goes: a person, or a weft on another host.
#pragma once

#include <optional>
#include <string_view>

#include "build/executor.hpp"

namespace weft::build {

// Steps are named by their position in the plan.
class Observer {
public:
    Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer() = default;

    virtual void update(std::size_t step, const News& news) = 0;
    virtual void pause(std::size_t step) = 0;  // nothing is being done for it just now
    virtual void succeeded(std::size_t step) = 0;
    virtual void failed(std::size_t step, const Failure& failure) = 0;
    virtual void dropped(std::size_t step, std::string_view why) = 0;  // silently, with no reason

    virtual void draw(std::optional<double> seconds_left) = 0;  // at every tick
};

}  // namespace weft::build

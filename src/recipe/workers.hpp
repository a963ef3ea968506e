// A pool of Python workers that read recipes.
//
// Each gets its share at the start, dealt out like cards, and reports on one recipe after another.
// When one dies, the recipe that it was on is to blame, and a new worker takes the rest.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/process.hpp"
#include "recipe/python.hpp"

namespace weft::recipe {

constexpr int most_cpus = 16;  // for reading and checking recipes; more is impolite on a login node

// The worker `name`, which writes its results to `reports`, as its descriptor 3.
[[nodiscard]] Command worker_command(const Python& python, std::string_view name,
                                     const std::vector<std::string>& arguments, const Fd& reports);

// How a worker ended, with the last that it wrote to `log`.
[[nodiscard]] std::string last_words(const ExitStatus& status, const Fd& log);

struct Listener {
    // Both are given a position in `names`.
    std::function<void(std::size_t, std::string_view report)> report;
    std::function<void(std::size_t, const std::string& how)> crash;
};

// Throws an Error if a worker cannot start at all, or is stopped from outside.
void read_recipes(const Python& python, const Repository& repository,
                  const std::vector<std::string>& names, const Listener& listener);

}  // namespace weft::recipe

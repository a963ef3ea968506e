#include "base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace weft {

int usable_cpus(int ceiling) {
    cpu_set_t allowed;
    if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0) return ceiling;  // too many to fit
    return std::min(CPU_COUNT(&allowed), ceiling);
}

void in_parallel(std::size_t count, std::size_t threads,
                 const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto take_turns = [&] {
        for (std::size_t i = next++; i < count; i = next++) work(i);
    };
    std::vector<std::future<void>> others;
    while (others.size() + 1 < std::min(count, threads))
        others.push_back(std::async(std::launch::async, take_turns));
    take_turns();
    for (auto& other : others) other.get();
}

}  // namespace weft

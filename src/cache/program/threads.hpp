// How much weft-cache does at once.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <vector>

namespace weft::cache {

// Enough to hide a distant server's delay, and few enough to be a polite guest.
constexpr std::size_t most_transfers = 16;

// Calls `work` with each number below `count`, starting them in order. Throws what one of them did.
inline void in_parallel(std::size_t count, std::size_t threads,
                        const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> workers;
    while (workers.size() < std::min(count, threads)) {
        workers.push_back(std::async(std::launch::async, [&] {
            for (std::size_t i = next++; i < count; i = next++) work(i);
        }));
    }
    for (auto& worker : workers) worker.get();
}

}  // namespace weft::cache

// Asks an index's inputs again, on other threads.
//
// The time goes into system calls, one a recipe, which on a shared file system mostly wait. The
// caller does its own work meanwhile, and joins in when it wants the verdict.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "base/fd.hpp"
#include "recipe/index_file.hpp"

namespace weft::recipe {

class StaleCheck {
public:
    // The arguments must outlive the check.
    StaleCheck(const IndexFile& file, const Repository& repository,
               const std::vector<Repository>& all);

    // Waits. True if the index may be used as it is.
    bool current();
    // Valid once `current` has returned. `number` is as in the ledger.
    [[nodiscard]] bool changed(std::uint32_t number) const {
        return number < changed_.size() && changed_[number] != 0;
    }

private:
    void work();
    [[nodiscard]] bool has_changed(const fb::Input& input) const;

    const std::vector<Repository>& all_;
    const fb::Inputs* outside_ = nullptr;
    const fb::Inputs* inside_ = nullptr;  // null where the commit vouches for them
    bool usable_ = false;
    Fd root_;
    Fd packages_;
    std::string packages_prefix_;
    std::vector<char> changed_;
    std::atomic<std::size_t> next_ = 0;
    std::vector<std::jthread> threads_;  // last, so that they end first
};

}  // namespace weft::recipe

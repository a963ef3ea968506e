// The promise that an install which is built again comes back unless the new one succeeds.
//
// weft cannot keep it once it has been killed, so a forked copy waits for weft to go, and then
// settles what is open. If that dies too, as when a batch job ends, the next command does it.
#pragma once

#include <vector>

#include "base/fd.hpp"
#include "store/store.hpp"

namespace weft::build {

class Replacements {
public:
    // The copy inherits the caller's locks. Must be called while weft has one thread.
    Replacements(const std::vector<spec::NodePtr>& nodes, const store::Store& store);
    Replacements(const Replacements&) = delete;
    Replacements& operator=(const Replacements&) = delete;
    ~Replacements();  // waits until all is settled

private:
    Fd lifeline_;
    int pid_ = -1;
};

// Puts back those of `nodes` that a killed weft left aside. The caller holds their use locks.
void recover_replaced(const std::vector<spec::NodePtr>& nodes, const store::Store& store);

}  // namespace weft::build

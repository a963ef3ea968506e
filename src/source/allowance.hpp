// How much one archive may write, so that a small file cannot fill a disk or use up its inodes.
//
// Sources and programs compress 3 to 20 times, and a bomb 1,000 times or more, so the limit follows
// the archive's own size. The first gigabyte is free, for the small archive that is mostly zeros.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/fd.hpp"

namespace weft::source {

// Both functions throw an Error once the archive is over its limit, before anything is written.
class Allowance {
public:
    explicit Allowance(const Fd& archive);

    // Takes a block for the entry, and one for each folder that its name may make.
    void add_entry(std::string_view name);
    void add_bytes(std::uint64_t size);

private:
    std::uint64_t limit_;
    std::uint64_t used_ = 0;
    std::uint64_t entries_ = 0;
    std::string last_name_;
};

}  // namespace weft::source

#include "source/allowance.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/number.hpp"
#include "base/process.hpp"
#include "base/terminal.hpp"

namespace weft::source {
namespace {

constexpr std::uint64_t megabyte = 1'000'000;
constexpr std::uint64_t free_bytes = 1'000 * megabyte;
constexpr std::uint64_t most_growth = 100;
constexpr std::uint64_t most_unpacked_bytes = 256'000 * megabyte;
constexpr std::uint64_t most_entries = 2'000'000;
constexpr std::uint64_t block_size = 4096;

std::uint64_t limit_for(const Fd& archive) {
    if (const auto asked = get_env("WEFT_UNPACK_MB")) {
        const auto count = parse_number<std::uint32_t>(*asked).value_or(0);
        if (count == 0)
            throw Error(fmt::format("WEFT_UNPACK_MB is '{}', and not a number above 0", *asked));
        return count * megabyte;
    }
    struct stat status {};
    if (::fstat(archive.get(), &status) != 0) throw_errno("cannot measure it");
    return std::min(free_bytes + most_growth * status.st_size, most_unpacked_bytes);
}

}  // namespace

Allowance::Allowance(const Fd& archive) : limit_(limit_for(archive)) {}

void Allowance::add_entry(std::string_view name) {
    const auto* const own = std::ranges::mismatch(name, last_name_).in1;
    const std::uint64_t made = 1 + std::count(own, name.end(), '/');
    last_name_ = name;
    if ((entries_ += made) > most_entries)
        throw Error(fmt::format("it has more than {} files and folders", most_entries));
    add_bytes(made * block_size);
}

void Allowance::add_bytes(std::uint64_t size) {
    if (size > limit_ - used_) {
        throw Error("it expands to more than " + format_bytes(limit_),
                    "if it is meant to, allow more megabytes with WEFT_UNPACK_MB");
    }
    used_ += size;
}

}  // namespace weft::source

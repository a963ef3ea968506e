// How long builds took: ROOT/.weft/times/NAME.json, outside the prefixes, so that it outlives them.
//
// A file a package needs no lock, and a plan reads only its own. The times are hints: a file that
// cannot be read or written is passed over, and one of a newer format is also left as it is.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "build/forecast.hpp"

namespace weft::build {

class History {
public:
    // By their roots. The upstreams are only read.
    explicit History(const std::filesystem::path& store,
                     std::vector<std::filesystem::path> upstreams = {})
        : stores_(std::move(upstreams)) {
        stores_.insert(stores_.begin(), store);
    }

    // The last build of this version, or else of the package.
    [[nodiscard]] std::optional<Timing> find(const spec::Node& node) const;
    void record(const spec::Node& node, const Timing& timing) const;

private:
    std::vector<std::filesystem::path> stores_;
};

struct Expectation {
    std::vector<Work> work;         // by step
    std::vector<bool> is_recorded;  // and not guessed
};

[[nodiscard]] bool uses_a_compiler(const spec::Node& node);

// A build with no record is taken for the median of those in the plan that have one and that, like
// it, compile something or do not.
[[nodiscard]] Expectation expect(const Plan& plan, const History& history);

}  // namespace weft::build

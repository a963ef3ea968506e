// The variables in a run's commands. A command is split into words first and no shell sees it, so
// a path stays one word whatever it holds.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "config/value.hpp"
#include "doctor/report.hpp"

namespace weft::runs {

using Words = std::vector<std::string>;

// Says why a step cannot be taken here, which is no fault of the library.
struct Unfit {
    std::string reason;
};

class Variables {
public:
    // Sets $prefix, $cc, $cxx and $libraries. `${NAME}` is the prefix of a package in its graph.
    Variables(const doctor::Subject& subject, const std::vector<doctor::Subject>& graph);

    void set(const std::string& name, Words words) { values_[name] = std::move(words); }
    void withhold(const std::string& name, std::string why) { withheld_[name] = std::move(why); }

    // Throws Unfit for a variable that has no value here, and an Error for one that never has.
    [[nodiscard]] Words command(const config::Value& line) const;
    [[nodiscard]] std::string text(std::string_view word, const config::Value& place) const;

private:
    [[nodiscard]] const Words& value(const std::string& name, const config::Value& place) const;
    [[nodiscard]] std::string prefix_of(std::string_view package) const;

    const spec::Node& node_;
    const std::vector<doctor::Subject>& graph_;
    std::map<std::string, Words> values_;
    std::map<std::string, std::string> withheld_;
};

}  // namespace weft::runs

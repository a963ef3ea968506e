// What packages must be built with to use a machine's hardware. The rules are data: fit.yaml.
#pragma once

#include "config/packages.hpp"
#include "config/value.hpp"
#include "host/hardware.hpp"

namespace weft::doctor {

struct Wish {
    // The name of each alternative is the package, or empty for a preference of every package.
    config::Requirement requirement;
    std::string device;  // "the infiniband adapter mlx5_0"; empty if the wish is only a refinement

    [[nodiscard]] const std::string& package() const { return requirement.alternatives[0].name; }
};

class FitRules {
public:
    // Later files replace the entries of earlier ones. Those that do not exist are passed over.
    explicit FitRules(const std::vector<std::filesystem::path>& files);

    [[nodiscard]] bool speak_of(std::string_view package) const;
    [[nodiscard]] std::vector<Wish> wishes(const host::Hardware& hardware) const;

private:
    void add(std::vector<Wish>& wishes, std::string_view key, const std::string& device) const;

    std::vector<std::pair<std::string, config::Value>> entries_;  // by hardware; keyed by package
};

// The newest target whose code runs on both. Throws an Error if they are of different families.
std::string common_target(std::string_view here, std::string_view there);

}  // namespace weft::doctor

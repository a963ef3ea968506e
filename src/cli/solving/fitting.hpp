// Fits a solve to a machine under --fit, and otherwise warns of the hardware that it leaves unused.
#pragma once

#include "cli/context/context.hpp"
#include "doctor/fit.hpp"
#include "solve/solve.hpp"

namespace weft::cli {

class Fitting {
public:
    // `file` describes the machine; if it is empty, that is this one.
    Fitting(Context& context, const std::optional<std::string>& file);

    // What cannot be had is given up, one wish at a time, until only the request is to blame.
    // `problem` is left as it was solved.
    solve::Solution solve(solve::Problem& problem);
    void report(const std::vector<spec::NodePtr>& roots);

private:
    using Reasons = std::map<std::string, std::string>;  // by the origin of a wish

    std::vector<config::Requirement> requirements(const recipe::Catalog& catalog,
                                                  Reasons& given_up) const;
    // With `only`, the wishes of other packages are left out.
    solve::Solution solve_giving_way(solve::Problem problem, const recipe::Catalog& catalog,
                                     Reasons& given_up, std::string_view only = {}) const;
    void report_on(const spec::Node& node) const;

    bool is_asked_for_;
    doctor::FitRules rules_;
    std::vector<doctor::Wish> wishes_;
    std::string target_;
    Reasons given_up_;
};

}  // namespace weft::cli

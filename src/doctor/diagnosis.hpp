// All the checks that need no second process, over a whole graph.
#pragma once

#include <functional>

#include "doctor/examiner.hpp"
#include "doctor/linkage_rules.hpp"
#include "store/store.hpp"

namespace weft::doctor {

// Gives an external's spec as the settings have it, if they still do.
using Declared = std::function<std::optional<spec::Spec>(const spec::Node&)>;

Subject subject_of(const spec::NodePtr& node, const store::Store& store, const Declared& declared);

struct Diagnosis {
    std::vector<Report> reports;  // dependents first
    std::vector<Finding> findings;
};

// `subjects` is closed under link and run edges, with dependencies first.
Diagnosis diagnose(const std::vector<Subject>& subjects, Libraries& libraries,
                   const LinkageRules& rules, const store::Store& store,
                   const host::Hardware& hardware);

// A finding for each capability that was asked for and is not built in. `log` is the build's.
std::vector<Finding> shortfalls(const Report& report, const Examiner& examiner,
                                std::string_view log);

// A finding's message, after the name of its node and before its details.
std::string sentence(const Finding& finding);

// A warning, if of something that was asked for it is unknown whether it is built in.
std::optional<Finding> doubts(const Report& report);

}  // namespace weft::doctor

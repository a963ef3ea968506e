// A diagnosis, for a person and for a script.
#pragma once

#include "doctor/diagnosis.hpp"
#include "runs/outcome.hpp"

namespace weft::cli {

// Tables go to standard output, and findings to standard error.
void print_report(const doctor::Report& report);
void print_runs(const std::vector<runs::Outcome>& outcomes);  // of one library
void print_findings(const std::vector<doctor::Finding>& findings);

std::string diagnosis_json(const doctor::Diagnosis& diagnosis,
                           const std::vector<runs::Outcome>& outcomes);

}  // namespace weft::cli

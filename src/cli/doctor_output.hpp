// A diagnosis, for a person and for a script.
#pragma once

#include "doctor/diagnosis.hpp"

namespace weft::cli {

// Rows go to standard output, and findings to standard error.
void print_diagnosis(const doctor::Diagnosis& diagnosis);

std::string diagnosis_json(const doctor::Diagnosis& diagnosis);

}  // namespace weft::cli

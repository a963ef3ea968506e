// The `when` of an include or a definition: a Python expression about this machine.
//
// Starting Python costs more than a whole solve, so the forms that sites write are evaluated here:
// and, or, not, ==, !=, in, text, lists, `env`, startswith, endswith and arch.satisfies.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "config/value.hpp"

namespace weft::config {

// platform, os, target, arch_str and hostname.
using Facts = std::map<std::string, std::string, std::less<>>;

// Throws an Error with the place if the expression is faulty.
[[nodiscard]] bool holds(const Value& when);

// Empty if the expression needs Python.
[[nodiscard]] std::optional<bool> evaluate(std::string_view expression, const Facts& facts);

// Names what evaluates those, once, as the program starts: workers belong to a higher layer.
using PythonEvaluator = bool (*)(const std::string& expression, const Facts& facts);
void evaluate_the_rest_with(PythonEvaluator evaluator);

}  // namespace weft::config

// What --json prints.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "spec/node.hpp"

namespace weft::cli {

using Json = nlohmann::ordered_json;

// On one line, unless there is an `indent`. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& json, int indent = -1);

void print_json(const Json& json);

// A table as a list of objects.
Json records(const std::vector<std::string>& keys,
             const std::vector<std::vector<std::string>>& rows);

// As a list of spec.json nodes.
void print_nodes_as_json(const std::vector<spec::NodePtr>& nodes);

}  // namespace weft::cli

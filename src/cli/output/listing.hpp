// Lists of names or installs, for a person and for a script.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "spec/node.hpp"

namespace weft::cli {

class Arguments;

// In columns on a terminal; otherwise one a line, for scripts.
void print_names(const std::vector<std::string>& names, std::size_t indent = 0);

// A query whose answer is one list, which --json prints as JSON instead.
class ListOutput {
public:
    explicit ListOutput(Arguments& args);  // declares the option

    [[nodiscard]] bool is_json() const { return json_; }
    void names(const std::vector<std::string>& names, std::size_t indent = 0) const;
    // One a line, each with its short hash; or `if_none`.
    void installs(std::vector<spec::NodePtr> nodes, std::string_view if_none) const;

private:
    bool json_ = false;
};

// For a command whose result is a path: `words` and the path as a message, or under -q the path
// alone, on standard output.
void report_path(std::string_view words, const std::string& path);

}  // namespace weft::cli

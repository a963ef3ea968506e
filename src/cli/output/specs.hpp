// How `spec` and `solve` print concrete specs.
#pragma once

#include <string>
#include <vector>

#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "spec/node.hpp"

namespace weft::cli {

// What starts a node's line in a tree: whether it is external, installed, cached or missing.
std::string status_mark(const spec::Node& node, Context& context, const Terminal& terminal);

class SpecOutput {
public:
    explicit SpecOutput(Arguments& args);  // declares the options

    [[nodiscard]] bool is_json() const { return json_; }
    void print(const std::vector<spec::NodePtr>& roots, Context& context) const;

private:
    bool json_ = false;
    std::string format_;
    std::size_t hash_length_ = 0;
    bool status_ = true;
    bool namespaces_ = false;
    bool types_ = false;
    std::string cover_ = "nodes";
};

}  // namespace weft::cli

#include "cli/output/listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/terminal.hpp"
#include "cli/command.hpp"
#include "cli/output/json.hpp"
#include "spec/format.hpp"

namespace weft::cli {

void print_names(const std::vector<std::string>& names, std::size_t indent) {
    if (const auto terminal = Terminal::of(1); terminal.is_tty) {
        fmt::print("{}", columns(names, terminal.width, indent));
        return;
    }
    for (const auto& name : names) fmt::print("{:{}}{}\n", "", indent, name);
}

ListOutput::ListOutput(Arguments& args) {
    args.flag("--json", json_, "print the list as JSON");
}

void ListOutput::names(const std::vector<std::string>& names, std::size_t indent) const {
    json_ ? print_json(names) : print_names(names, indent);
}

void ListOutput::installs(std::vector<spec::NodePtr> nodes, std::string_view if_none) const {
    std::ranges::sort(nodes, [](const spec::NodePtr& a, const spec::NodePtr& b) {
        return std::tie(a->name, a->version, a->hash) < std::tie(b->name, b->version, b->hash);
    });
    if (json_) return print_nodes_as_json(nodes);
    for (const auto& node : nodes) {
        fmt::print("{}\n", spec::format(*node, "{hash:7} {name}{@version}"));
    }
    if (nodes.empty()) fmt::print("{}\n", if_none);
}

void report_path(std::string_view words, const std::string& path) {
    is_quiet() ? fmt::print("{}\n", path) : info(fmt::format("{} {}", words, path));
}

}  // namespace weft::cli

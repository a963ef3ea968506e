// fill-store ROOT COUNT COPIES SPEC.json
//
// Enters about COUNT installs in a store's index, without prefixes: COPIES builds of the graph,
// which a solve for it must weigh, and then the same graph under other names, which it need not.
#include <fmt/core.h>

#include <map>
#include <string>

#include "base/file.hpp"
#include "spec/json.hpp"
#include "store/store.hpp"

namespace {

using namespace weft;

// As if every recipe had been edited, and all built again.
void add_copy(const std::vector<spec::NodePtr>& graph, std::size_t copy, bool renamed,
              std::vector<store::Install>& installs) {
    std::map<std::string, spec::NodePtr> copies;
    for (const auto& original : graph) {
        if (original->external) {
            copies[original->hash] = original;
            if (copy == 0) installs.push_back({original});
            continue;
        }
        spec::Node node = *original;
        node.hash.clear();
        node.package_hash = fmt::format("{:056}", copy);
        if (renamed) node.name += fmt::format("-{}", copy);
        for (auto& edge : node.dependencies) edge.node = copies.at(edge.node->hash);
        installs.push_back({copies[original->hash] = spec::seal(std::move(node))});
    }
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 5) throw std::runtime_error("usage: fill-store ROOT COUNT COPIES SPEC.json");
    const auto count = std::stoul(argv[2]);
    const auto copies = std::stoul(argv[3]);
    const auto graph = spec::postorder({spec::from_json(read_file(argv[4]), argv[4])});
    if (graph.back()->external) throw std::runtime_error("an external cannot be built again");

    std::vector<store::Install> installs;
    for (std::size_t copy = 0; installs.size() < count; ++copy) {
        add_copy(graph, copy, copy >= copies, installs);
    }
    store::Store(argv[1]).enter(installs);
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
    return 1;
}

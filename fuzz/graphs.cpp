// The input is JSON, and is read as a spec.json, as Spack's database and as a lock.
#include <fmt/core.h>

#include <algorithm>

#include "base/fd.hpp"
#include "base/showing.hpp"
#include "env/lock.hpp"
#include "harness.hpp"
#include "spec/database.hpp"
#include "spec/format.hpp"
#include "spec/json.hpp"
#include "store/layout.hpp"

namespace weft::fuzz {
namespace {

void check_graph(const spec::NodePtr& root) {
    for (const spec::NodePtr& node : spec::postorder({root})) {
        const std::filesystem::path place = store::usual_place(*node);
        require(std::distance(place.begin(), place.end()) == 2 && !place.native().starts_with('.'),
                "a prefix is two folders below the root");
        require(!node->name.starts_with('-'), "a name is no option");
    }
    const std::string tree = spec::tree({root});
    require(tree.find_first_of(std::string_view("\033\r\0", 3)) == std::string::npos,
            "a tree gives the terminal no order");
    const std::string text = spec::to_json(root);
    require(spec::to_json(spec::from_json(text)) == text, "a written graph reads back");
}

}  // namespace

void graphs(std::string_view input) {
    static_cast<void>(fit_to_show(input));
    // A parse is dear, and each format must have its key.
    const auto has = [&](std::string_view key) { return input.find(key) != std::string::npos; };
    if (has("database")) {
        if (const auto database = accepted([&] { return spec::read_database(input, "index"); })) {
            for (const auto& record : database->records) check_graph(record.node);
        }
    } else if (has("lockfile-version")) {
        const Fd file = memory_file(input);
        const std::string path = fmt::format("/proc/self/fd/{}", file.get());
        if (const auto roots = accepted([&] { return env::read_lock(path); }))
            std::ranges::for_each(env::nodes_of(*roots), check_graph);
    } else if (const auto roots = accepted([&] { return spec::roots_from_json(input); })) {
        std::ranges::for_each(*roots, check_graph);
    }
}

}  // namespace weft::fuzz

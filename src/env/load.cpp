#include "env/load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/file.hpp"
#include "store/layout.hpp"

namespace weft::env {
namespace {

using Kind = Change::Kind;
using Prefixes = std::map<std::string, std::string, std::less<>>;  // by hash

constexpr int format_version = 1;

constexpr auto kinds = std::to_array<std::pair<std::string_view, Kind>>({
    {"set", Kind::set},
    {"unset", Kind::unset},
    {"prepend_path", Kind::prepend_path},
    {"append_path", Kind::append_path},
    {"remove_path", Kind::remove_path},
    {"remove_first_path", Kind::remove_first_path},
    {"remove_last_path", Kind::remove_last_path},
    {"append_flags", Kind::append_flags},
    {"remove_flags", Kind::remove_flags},
    {"prune_duplicate_paths", Kind::prune_duplicate_paths},
    {"deprioritize_system_paths", Kind::deprioritize_system_paths},
});

// `${prefix:HASH}` is that node's prefix, and `$$` a dollar.
std::string expand(std::string_view text, const Prefixes& prefixes) {
    constexpr std::string_view opening = "${prefix:";
    std::string result;
    while (!text.empty()) {
        if (text.starts_with(opening)) {
            const auto end = text.find('}');
            const auto found = prefixes.find(text.substr(opening.size(), end - opening.size()));
            if (end == text.npos || found == prefixes.end())
                throw Error("it names an unknown prefix");
            result += found->second;
            text.remove_prefix(end + 1);
        } else {
            result += text.front();
            text.remove_prefix(text.starts_with("$$") ? 2 : 1);
        }
    }
    return result;
}

Change to_change(const nlohmann::json& operation, const Prefixes& prefixes) {
    const std::string name = operation.at("op");
    const auto* kind = std::ranges::find(kinds, name, &decltype(kinds)::value_type::first);
    if (kind == kinds.end()) throw Error(fmt::format("it has the unknown operation '{}'", name));
    return {kind->second, operation.at("name"), expand(operation.value("value", ""), prefixes),
            operation.value("separator", ":")};
}

// By hash. A node that two roots share has the changes that each of them caused.
using Recorded = std::map<std::string, std::vector<Change>, std::less<>>;

void read_nodes(const nlohmann::json& document, const Prefixes& prefixes, Recorded& recorded) {
    for (const auto& [hash, operations] : document.at("nodes").items()) {
        auto& changes = recorded[hash];
        const auto known = static_cast<std::ptrdiff_t>(changes.size());
        for (const auto& operation : operations) {
            auto change = to_change(operation, prefixes);
            if (std::count(changes.begin(), changes.begin() + known, change) == 0) {
                changes.push_back(std::move(change));
            }
        }
    }
}

// Calls `read` on the record of `root`, which is made first if there is none.
void with_record(const spec::NodePtr& root, const store::Store& store, const Recorder& record,
                 const std::function<void(const nlohmann::json&)>& read) {
    const auto file = store.metadata(*root) / store::run_environment_file;
    auto text = read_file_if_exists(file);
    if (!text) text = record(root);
    const auto unreadable = [&](const std::exception& error) {
        return Error(fmt::format("cannot read {}: {}", file.string(), error.what()),
                     "if it is damaged, delete it: it is then recorded again");
    };
    try {
        const auto document = nlohmann::json::parse(*text);
        if (document.at("version") != format_version) throw Error("a newer weft wrote it");
        read(document);
    } catch (const nlohmann::json::exception& error) {
        throw unreadable(error);
    } catch (const Error& error) {
        throw unreadable(error);
    }
}

// A record without "own" mixes what dependencies did for the root with the rest of their changes.
// Those that name its prefix were surely for it.
nlohmann::json own_operations(const nlohmann::json& document, const spec::Node& root) {
    if (document.contains("own")) return document.at("own");
    auto operations = nlohmann::json::array();
    const auto& nodes = document.at("nodes");
    for (const auto& edge : root.dependencies) {
        for (const auto& operation : nodes.value(edge.node->hash, nlohmann::json::array())) {
            if (operation.value("value", "").find(root.hash) != std::string::npos)
                operations.push_back(operation);
        }
    }
    for (const auto& operation : nodes.at(root.hash)) operations.push_back(operation);
    return operations;
}

}  // namespace

void inspect(const std::string& prefix, const std::vector<config::Inspection>& inspections,
             std::vector<Change>& changes) {
    if (is_system_path(prefix)) return;
    for (const auto& [folder, variable] : inspections) {
        std::error_code ignored;
        if (fs::is_directory(prefix + folder, ignored)) {
            changes.push_back({Kind::prepend_path, variable, prefix + folder});
        }
    }
}

std::vector<Change> changes_to_load(const std::vector<spec::NodePtr>& roots,
                                    const store::Store& store,
                                    const std::vector<config::Inspection>& inspections,
                                    const Recorder& record) {
    Prefixes prefixes;
    for (const auto& node : spec::postorder(roots)) prefixes[node->hash] = store.prefix(*node);

    record.prepare(roots);
    Recorded recorded;
    for (const auto& root : roots) {
        with_record(root, store, record,
                    [&](const auto& document) { read_nodes(document, prefixes, recorded); });
    }

    auto nodes = spec::postorder(roots, spec::dep::link | spec::dep::run);
    std::stable_partition(nodes.begin(), nodes.end(),
                          [](const auto& node) { return node->external.has_value(); });
    std::vector<Change> changes;
    for (const auto& node : nodes) inspect(prefixes[node->hash], inspections, changes);
    for (const auto& node : nodes)
        std::ranges::move(recorded[node->hash], std::back_inserter(changes));
    for (const auto& root : roots) {
        changes.push_back({Kind::prepend_path, loaded_hashes_variable, root->hash});
    }
    return changes;
}

std::vector<Change> own_changes(const spec::NodePtr& node, const store::Store& store,
                                const Recorder& record) {
    std::vector<Change> changes;
    with_record(node, store, record, [&](const nlohmann::json& document) {
        const auto operations = own_operations(document, *node);
        if (operations.empty()) return;
        // Most name no prefix but their own, and a graph can have hundreds.
        const std::string text = operations.dump();
        Prefixes prefixes;
        for (const auto& each : spec::postorder({node})) {
            if (text.find(each->hash) != std::string::npos)
                prefixes[each->hash] = store.prefix(*each);
        }
        for (const auto& operation : operations) changes.push_back(to_change(operation, prefixes));
    });
    return changes;
}

}  // namespace weft::env

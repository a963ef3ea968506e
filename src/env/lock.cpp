#include "env/lock.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/file.hpp"
#include "base/showing.hpp"
#include "spec/json.hpp"
#include "spec/json_graph.hpp"

namespace weft::env {
namespace {

using Json = nlohmann::json;

constexpr int newest_lock = 7;
constexpr int lock_without_groups = 6;  // which Spack reads from 1.0 on
constexpr int newest_node_form = 5;
constexpr int max_include_depth = 16;
constexpr const char* included_key = "include_concrete";

// Whichever kind of hash that version used to name a node.
std::string key_in(const Json& reference) {
    for (const char* kind : {"build_hash", "full_hash", "hash"}) {
        if (reference.contains(kind)) return reference[kind];
    }
    throw Error("a dependency has no hash");
}

// Calls `visit` with each object by which `node` names another.
void for_each_reference(Json& node, const auto& visit) {
    if (node.contains("dependencies")) std::ranges::for_each(node["dependencies"], visit);
    if (node.contains("build_spec")) visit(node["build_spec"]);
}

// A lock file of any version, with its nodes in today's form and named by their hashes.
class LockDocument {
public:
    explicit LockDocument(std::string_view text) {
        Json document = spec::parse_json(text);
        version_ = document.at("_meta").at("lockfile-version").get<int>();
        if (version_ < 1 || version_ > newest_lock) {
            throw Error(
                fmt::format("its version is {}, and weft reads 1 to {}", version_, newest_lock),
                "use a newer weft");
        }
        take_in("", document, 0);
        for (auto& [folder, list] : roots) {
            for (Json& root : list) root["hash"] = adopt(root.at("hash"));
        }
    }

    std::map<std::string, Json> roots;  // its own under "", and each included environment's
    std::map<std::string, Json> nodes;  // those that the roots reach

private:
    void take_in(const std::string& folder, Json& part, int depth) {
        if (depth > max_include_depth) throw Error("included environments nest too deep");
        roots[folder] = std::move(part.at("roots").get_ref<Json::array_t&>());
        if (part.contains("concrete_specs")) {
            for (auto& [key, node] : part["concrete_specs"].get_ref<Json::object_t&>()) {
                if (version_ < lock_without_groups)
                    spec::upgrade_node(node, std::max(version_ - 1, 1));
                if (!node.contains("hash")) node["hash"] = key;
                hashes_[key] = node["hash"];
                by_key_[key] = std::move(node);
            }
        }
        for (const auto& other : part[included_key].items())
            take_in(other.key(), other.value(), depth + 1);
    }

    const std::string& hash_of(const std::string& key) const {
        const auto found = hashes_.find(key);
        if (found == hashes_.end()) throw Error("no node has the hash " + key);
        return found->second;
    }

    // Old hashes left out build dependencies, so two nodes may have one. The first reached wins.
    const std::string& adopt(const std::string& root_key) {
        for (std::vector pending{root_key}; !pending.empty();) {
            const std::string key = std::move(pending.back());
            pending.pop_back();
            const auto [entry, is_new] = nodes.try_emplace(hash_of(key));
            if (!is_new) continue;
            entry->second = std::move(by_key_[key]);
            for_each_reference(entry->second, [&](Json& reference) {
                const std::string& hash = hash_of(pending.emplace_back(key_in(reference)));
                reference.erase("build_hash");
                reference.erase("full_hash");
                reference["hash"] = hash;
            });
        }
        return hash_of(root_key);
    }

    int version_ = 0;
    std::map<std::string, Json> by_key_;
    std::map<std::string, std::string> hashes_;  // by key
};

// Gives whatever goes wrong in `read` the file's name.
auto reading_lock(const fs::path& file, const auto& read) {
    const auto failure = [&](std::string_view why, const std::string& hint) {
        return Error(Origin{file}, fmt::format("cannot read this lock: {}", why),
                     hint.empty() ? "restore it, or delete it and run `weft concretize`" : hint);
    };
    try {
        return read();
    } catch (const Json::exception& error) {
        throw failure(spec::reason(error), "");
    } catch (const Error& error) {
        throw failure(error.what(), error.hint());
    }
}

// The name of a group or an included folder, which listings print as it is.
std::string as_label(std::string text) {
    if (fit_to_show(text) != text) throw Error(fmt::format("'{}' is not a valid name", text));
    return text;
}

Lock lock_from(LockDocument&& document) {
    Lock lock;
    Json entries = Json::array();
    for (auto& [hash, node] : document.nodes) {
        if (node.contains("annotations") && node["annotations"].contains("compiler"))
            lock.compiler_labels[hash] = node["annotations"]["compiler"];
        entries.push_back(std::move(node));
    }
    std::map<std::string, spec::NodePtr> nodes;
    if (!entries.empty()) {
        for (const spec::NodePtr& node : spec::nodes_from_json(entries)) nodes[node->hash] = node;
    }
    for (const auto& [folder, list] : document.roots) {
        auto& roots = folder.empty() ? lock.roots : lock.included[as_label(folder)];
        for (const Json& root : list) {
            roots.push_back({spec::Spec::parse(root.at("spec").get<std::string>()),
                             as_label(root.value("group", default_group)),
                             nodes.at(root.at("hash"))});
        }
    }
    return lock;
}

// The "roots" and "concrete_specs" of one environment. `known` nodes are written as they were.
Json describe_roots(const std::vector<Root>& roots, bool with_groups,
                    std::map<std::string, Json>& known) {
    Json part{{"roots", Json::array()}, {"concrete_specs", Json::object()}};
    std::vector<std::string> pending;
    for (const Root& root : roots) {
        Json& entry = part["roots"].emplace_back();
        entry["hash"] = pending.emplace_back(root.node->hash);
        entry["spec"] = root.wanted.str();
        if (with_groups) entry["group"] = root.group;
    }
    for (const spec::NodePtr& node : spec::postorder(nodes_of(roots))) {
        if (!known.contains(node->hash)) known[node->hash] = Json::parse(spec::node_to_json(*node));
    }
    Json& nodes = part["concrete_specs"];
    while (!pending.empty()) {
        const std::string hash = std::move(pending.back());
        pending.pop_back();
        if (nodes.contains(hash)) continue;
        for_each_reference(nodes[hash] = known.at(hash),
                           [&](const Json& reference) { pending.push_back(key_in(reference)); });
    }
    return part;
}

}  // namespace

Lock Lock::read(const fs::path& file) {
    const auto text = read_file_if_exists(file);
    return text ? reading_lock(file, [&] { return lock_from(LockDocument(*text)); }) : Lock();
}

void Lock::write(const fs::path& file) const {
    const auto before = read_file_if_exists(file);
    std::map<std::string, Json> known;
    if (before) known = reading_lock(file, [&] { return LockDocument(*before).nodes; });

    const bool with_groups =
        std::ranges::any_of(all(), [](const Root& root) { return root.group != default_group; });
    Json document = describe_roots(roots, with_groups, known);
    for (const auto& [folder, theirs] : included)
        document[included_key][folder] = describe_roots(theirs, with_groups, known);
    document["_meta"] = {{"file-type", "spack-lockfile"},
                         {"lockfile-version", with_groups ? newest_lock : lock_without_groups},
                         {"specfile-version", newest_node_form}};
    if (const std::string text = document.dump() + '\n'; text != before)
        write_file(fs::weakly_canonical(file), text, Durable::yes);
}

std::vector<Root> Lock::all() const {
    std::vector<Root> all = roots;
    for (const auto& [folder, theirs] : included)
        all.insert(all.end(), theirs.begin(), theirs.end());
    return all;
}

std::vector<spec::NodePtr> nodes_of(const std::vector<Root>& roots) {
    std::set<std::string_view> seen;
    std::vector<spec::NodePtr> nodes;
    for (const Root& root : roots) {
        if (seen.insert(root.node->hash).second) nodes.push_back(root.node);
    }
    return nodes;
}

}  // namespace weft::env

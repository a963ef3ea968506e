// Nodes that come one at a time, in any order and in any of Spack's five formats, and are joined
// into graphs afterwards. Private to this folder.
#pragma once

#include <functional>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <unordered_map>
#include <vector>

#include "spec/node.hpp"

namespace weft::spec {

class NodeTable {
public:
    // Keeps the first of each hash. What is wrong with an entry is thrown when it is asked for.
    void add(const std::string& hash, nlohmann::json entry);
    // Every node of a spec.json.
    void add_graph(nlohmann::json document);

    [[nodiscard]] bool lacks_dependency_of(const std::string& hash) const;
    // Throws an Error if it, or anything that it needs to run, is missing or faulty.
    NodePtr node(const std::string& hash) { return link(slots_.at(hash), 0); }

private:
    struct Reference {
        std::string name;
        std::string hash;
        DepTypes types = 0;
        std::vector<std::string> virtuals;
    };
    struct Slot {
        Node draft;
        std::vector<Reference> references;
        NodePtr node;
        std::string fault;
        int height = 0;
        bool started = false;
    };

    void read(const std::string& hash, nlohmann::json& entry, Slot& slot);
    NodePtr compiler_for(const Node& node, const std::string& name, const std::string& version);
    NodePtr link(Slot& slot, int depth);

    std::unordered_map<std::string, Slot> slots_;
    std::map<std::string, NodePtr> compilers_;
};

}  // namespace weft::spec

// The part of an install that binary caches supply: which steps, and the tasks that unpack them.
#pragma once

#include <functional>
#include <memory>
#include <set>

#include "build/executor.hpp"
#include "build/plan.hpp"

namespace weft::cache {
class Supply;
}

namespace weft::build {

enum class CacheUse : std::uint8_t { never, if_there, only };

struct BinaryOptions {
    CacheUse for_roots = CacheUse::if_there;
    CacheUse for_dependencies = CacheUse::if_there;
    bool with_build_dependencies = false;
    bool check_signatures = true;
    std::function<cache::Supply&()> supply;  // asked only if something is missing; may be unset
};

class Binaries {
public:
    // `from_source` has the hashes of the nodes that are built unless caches are insisted on.
    Binaries(BinaryOptions options, const std::vector<spec::NodePtr>& roots,
             std::set<std::string> from_source, std::vector<std::filesystem::path> stage_roots);

    // Calls `make` until each node of its plan has been looked for: one that no cache has brings in
    // its build dependencies. Throws an Error if a node may only come from a cache, and cannot.
    Plan plan(const std::function<Plan(const Cached&)>& make);

    // Not if it is being developed, or stands on what is: its hash does not say what is in it.
    [[nodiscard]] bool may_be_shared(const spec::Node& node) const {
        return !changeable_.contains(node.hash);
    }

    // Fills the node's prefix, and sets aside an install that is there.
    std::unique_ptr<Task> unpack(const spec::NodePtr& node, const store::Store& store);

private:
    [[nodiscard]] CacheUse use_for(const spec::Node& node) const;
    void account_for_absences(const Plan& plan) const;

    BinaryOptions options_;
    std::set<std::string> roots_;
    std::set<std::string> changeable_;
    std::set<std::string> from_source_;
    std::vector<std::filesystem::path> stage_roots_;
    std::filesystem::path scratch_;
    cache::Supply* supply_ = nullptr;
};

}  // namespace weft::build

#include "store/store.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "base/error.hpp"
#include "store/layout.hpp"
#include "store/replacing.hpp"
#include "store/spack_tree.hpp"
#include "store/tree.hpp"

namespace weft::store {
namespace {

// The installs through whose edges something uses the virtual that `constraint` names.
std::vector<Install> providers(std::vector<Install> installs, const spec::Spec& constraint) {
    std::unordered_set<const spec::Node*> found;
    for (const auto& install : installs) {
        for (const auto& edge : install.node->dependencies) {
            if (std::ranges::binary_search(edge.virtuals, constraint.name)) {
                found.insert(edge.node.get());
            }
        }
    }
    // A version on a virtual is the interface's, which only recipes know.
    auto rest = constraint;
    rest.name.clear();
    rest.versions = {};
    std::erase_if(installs, [&](const Install& install) {
        return !found.contains(install.node.get()) || !install.node->satisfies(rest);
    });
    return installs;
}

}  // namespace

struct Store::Parts {
    // One root may hold installs of both tools. And a site's settings serve its administrator too,
    // whose own store is among the upstreams.
    Parts(const fs::path& root, const Options& options)
        : upstream_roots(options.upstreams), own(root, options) {
        for (const fs::path& each : upstream_roots) {
            auto spacks = std::make_unique<SpackTree>(each, options.cache);
            const bool is_spacks = spacks->exists();
            std::error_code ignored;
            if (each != root && (!is_spacks || fs::exists(each / own_folder, ignored)))
                upstreams.push_back(std::make_unique<Tree>(each));
            if (is_spacks) upstreams.push_back(std::move(spacks));
        }
    }

    // The upstream that supplies `node`, if any. Each store keeps its own record of an external.
    [[nodiscard]] const TreeReader* upstream_of(const spec::Node& node) const {
        if (upstreams.empty() || node.external || own.lists(node)) return nullptr;
        const auto found =
            std::ranges::find_if(upstreams, [&](const auto& tree) { return tree->has(node); });
        return found == upstreams.end() ? nullptr : found->get();
    }

    [[nodiscard]] const TreeReader& tree_of(const spec::Node& node) const {
        const TreeReader* upstream = upstream_of(node);
        return upstream != nullptr ? *upstream : own;
    }

    // Asks every tree. Of an install that several have, the first counts.
    std::vector<Install> gather(const auto& query) {
        const std::scoped_lock lock(mutex);
        std::vector<Install> installs = query(own);
        if (upstreams.empty()) return installs;
        for (const auto& upstream : upstreams) {
            for (Install& install : query(*upstream)) {
                install.is_upstream = true;
                installs.push_back(std::move(install));
            }
        }
        const auto key = [](const Install& i) { return std::tie(i.node->name, i.node->hash); };
        std::ranges::stable_sort(installs, {}, key);
        const auto same = [&](const Install& a, const Install& b) { return key(a) == key(b); };
        installs.erase(std::unique(installs.begin(), installs.end(), same), installs.end());
        return installs;
    }

    std::vector<fs::path> upstream_roots;
    std::vector<std::unique_ptr<TreeReader>> upstreams;
    Tree own;
    std::mutex mutex;
};

Store::Store(const fs::path& root) : Store(root, {}) {}
Store::Store(const fs::path& root, const Options& options)
    : parts_(std::make_unique<Parts>(root, options)) {}
Store::Store(Store&&) noexcept = default;
Store& Store::operator=(Store&&) noexcept = default;
Store::~Store() = default;

const fs::path& Store::root() const {
    return parts_->own.root();
}

const std::vector<fs::path>& Store::upstream_roots() const {
    return parts_->upstream_roots;
}

fs::path Store::prefix(const spec::Node& node) const {
    const std::scoped_lock lock(parts_->mutex);
    return parts_->tree_of(node).prefix(node);
}

fs::path Store::metadata(const spec::Node& node) const {
    const std::scoped_lock lock(parts_->mutex);
    return parts_->tree_of(node).metadata(node);
}

bool Store::has(const spec::Node& node) const {
    const std::scoped_lock lock(parts_->mutex);
    return parts_->upstream_of(node) != nullptr || parts_->own.has(node);
}

bool Store::is_upstream(const spec::Node& node) const {
    const std::scoped_lock lock(parts_->mutex);
    return parts_->upstream_of(node) != nullptr;
}

void Store::require_room(const std::vector<spec::NodePtr>& nodes) const {
    const std::scoped_lock lock(parts_->mutex);
    parts_->own.require_room(nodes);
}

std::vector<spec::NodePtr> Store::installed(std::string_view name) const {
    auto installs = named(name);
    std::vector<spec::NodePtr> nodes;
    nodes.reserve(installs.size());
    for (auto& install : installs) nodes.push_back(std::move(install.node));
    return nodes;
}

std::vector<Install> Store::named(std::string_view name) const {
    return parts_->gather([&](const TreeReader& tree) { return tree.named(name); });
}

std::vector<Install> Store::with_hash(std::string_view hash_prefix) const {
    return parts_->gather([&](const TreeReader& tree) { return tree.with_hash(hash_prefix); });
}

std::vector<Install> Store::all() const {
    return parts_->gather([](const TreeReader& tree) { return tree.all(); });
}

std::vector<Install> Store::matching(const spec::Spec& constraint) const {
    auto installs = !constraint.hash.empty()  ? with_hash(constraint.hash)
                    : constraint.name.empty() ? all()
                                              : named(constraint.name);
    if (installs.empty() && !constraint.name.empty()) return providers(all(), constraint);
    std::erase_if(installs, [&](const Install& i) { return !i.node->satisfies(constraint); });
    return installs;
}

std::vector<Install> Store::dependents(const std::vector<spec::NodePtr>& nodes,
                                       spec::DepTypes types) const {
    auto installs = all();
    std::vector<spec::NodePtr> roots;
    roots.reserve(installs.size());
    for (const auto& install : installs) roots.push_back(install.node);

    std::unordered_set<std::string_view> reaching;
    for (const auto& node : nodes) reaching.insert(node->hash);
    for (const auto& node : spec::postorder(roots, types)) {
        if (std::ranges::any_of(node->dependencies, [&](const spec::Dependency& edge) {
                return (edge.types & types) != 0 && reaching.contains(edge.node->hash);
            })) {
            reaching.insert(node->hash);
        }
    }
    for (const auto& node : nodes) reaching.erase(node->hash);
    std::erase_if(installs, [&](const Install& i) { return !reaching.contains(i.node->hash); });
    return installs;
}

void Store::lay_out() const {
    const std::scoped_lock lock(parts_->mutex);
    parts_->own.lay_out();
}

void Store::open_for_writing() {
    const std::scoped_lock lock(parts_->mutex);
    parts_->own.open_for_writing();
}

void Store::make_prefix(const spec::Node& node) const {
    const std::scoped_lock lock(parts_->mutex);
    parts_->own.make_prefix(node);
}

void Store::add(const spec::NodePtr& node, bool is_explicit) {
    const std::scoped_lock lock(parts_->mutex);
    parts_->own.add(node, is_explicit);
}

void Store::keep(const spec::NodePtr& node, bool is_explicit) {
    const std::scoped_lock lock(parts_->mutex);
    if (parts_->upstream_of(*node) == nullptr) parts_->own.keep(node, is_explicit);
}

void Store::remove(const spec::NodePtr& node) {
    const std::scoped_lock lock(parts_->mutex);
    parts_->own.remove(node);
}

void Store::begin_replacing(const spec::NodePtr& node) {
    const std::scoped_lock lock(parts_->mutex);
    parts_->own.begin_replacing(node);
}

Replacement Store::replacement(const spec::Node& node) const {
    return {root(), node.hash, prefix(node)};
}

std::vector<spec::NodePtr> Store::sweep() {
    const std::scoped_lock lock(parts_->mutex);
    return parts_->own.sweep();
}

std::size_t Store::reindex() {
    const std::scoped_lock lock(parts_->mutex);
    for (const auto& upstream : parts_->upstreams) upstream->forget();
    return parts_->own.reindex();
}

void Store::enter(std::span<const Install> installs) {
    const std::scoped_lock lock(parts_->mutex);
    parts_->own.enter(installs);
}

}  // namespace weft::store

// A graph as a tree. A node is opened where a breadth-first walk first meets it, which keeps the
// tree shallow and a root's own dependencies directly under it.

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "base/error.hpp"
#include "spec/format.hpp"

namespace weft::spec {
namespace {

class TreePrinter {
public:
    TreePrinter(std::vector<NodePtr> roots, const TreeOptions& options)
        : options_(options), roots_(std::move(roots)) {
        std::ranges::stable_sort(roots_, [](const NodePtr& a, const NodePtr& b) {
            return std::tie(a->name, a->repo, a->version) < std::tie(b->name, b->repo, b->version);
        });
        std::erase_if(roots_,
                      [&](const NodePtr& root) { return !places_.try_emplace(root->hash).second; });

        std::vector<const Node*> queue;
        for (const auto& root : roots_) queue.push_back(root.get());
        for (std::size_t next = 0; next < queue.size(); ++next) {
            for (const auto& edge : queue[next]->dependencies) {
                if (!follows(edge)) continue;
                const auto [place, is_new] = places_.try_emplace(edge.node->hash, Place{&edge});
                place->second.types |= edge.types;
                if (is_new) queue.push_back(edge.node.get());
            }
        }
    }

    std::string print() && {
        if (options_.cover == Cover::paths) require_few_paths();
        for (const auto& root : roots_) {
            line(*root, 0, 0);
            children(*root, 1);
        }
        return std::move(out_);
    }

private:
    using Cover = TreeOptions::Cover;

    struct Place {
        const Dependency* edge = nullptr;  // the first that leads to the node; none for a root
        DepTypes types = 0;                // of all that do
    };

    [[nodiscard]] bool follows(const Dependency& edge) const {
        return edge.types == 0 || (edge.types & options_.follow) != 0;
    }

    // Their number can double with each level of a graph.
    void require_few_paths() const {
        constexpr double most_lines = 2e6;
        std::unordered_map<std::string_view, double> lines;  // by hash: for it and all below
        for (const auto& node : postorder(roots_)) {
            double count = 1;
            for (const auto& edge : node->dependencies)
                count += follows(edge) ? lines[edge.node->hash] : 0;
            lines[node->hash] = count;
        }
        double total = 0;
        for (const auto& root : roots_) total += lines[root->hash];
        if (total > most_lines)
            throw Error("this graph has more than 2 million paths", "use `--cover edges`");
    }

    void children(const Node& parent, std::size_t depth) {
        for (const auto& edge : parent.dependencies) {
            if (!follows(edge)) continue;
            const bool opens =
                options_.cover == Cover::paths || places_[edge.node->hash].edge == &edge;
            if (opens || options_.cover == Cover::edges) line(*edge.node, edge.types, depth);
            if (opens) children(*edge.node, depth + 1);
        }
    }

    void line(const Node& node, DepTypes types, std::size_t depth) {
        out_.append(options_.indent, ' ');
        if (options_.status) out_ += options_.status(node);
        if (options_.hash_length > 0) {
            const auto pattern = "{hash:" + std::to_string(options_.hash_length) + '}';
            out_ += format(node, pattern, options_.format) + "  ";
        }
        if (options_.types) {
            if (options_.cover == Cover::nodes) types = places_[node.hash].types;
            const auto mark = [&](DepTypes type, char c) { return (types & type) != 0 ? c : ' '; };
            out_ += {'[',
                     mark(dep::build, 'b'),
                     mark(dep::link, 'l'),
                     mark(dep::run, 'r'),
                     mark(dep::test, 't'),
                     ']',
                     ' ',
                     ' '};
        }
        out_.append(4 * depth, ' ');
        if (depth > 0 && options_.carets) out_ += '^';
        out_ += format(node, options_.pattern, options_.format) + '\n';
    }

    const TreeOptions& options_;
    std::vector<NodePtr> roots_;
    std::unordered_map<std::string_view, Place> places_;  // by hash
    std::string out_;
};

}  // namespace

std::string tree(const std::vector<NodePtr>& roots, const TreeOptions& options) {
    return TreePrinter(roots, options).print();
}

}  // namespace weft::spec

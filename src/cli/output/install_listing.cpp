#include "cli/output/install_listing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "spec/format.hpp"

namespace weft::cli {

Listing::Line Listing::line(const spec::Node& node, std::size_t depth) const {
    const spec::FormatOptions options{
        .color = terminal.colour,
        .prefix = [this](const spec::Node& of) { return store.prefix(of).string(); }};
    const auto hash = node.hash.substr(0, hash_length);
    return {(hash.empty() ? "" : terminal.paint(Style::dim, hash) + ' ') +
                std::string(4 * depth, ' ') + spec::format(node, pattern, options),
            &node};
}

void Listing::add_tree(const spec::Node& root, std::vector<Line>& lines) const {
    std::map<const spec::Node*, const spec::Node*> parents;
    std::vector queue{&root};
    for (std::size_t i = 0; i < queue.size(); ++i) {
        for (const auto& edge : queue[i]->dependencies) {
            if (parents.emplace(edge.node.get(), queue[i]).second) queue.push_back(edge.node.get());
        }
    }
    std::vector<std::pair<const spec::Node*, std::size_t>> stack{{&root, 0}};
    while (!stack.empty()) {
        const auto [node, depth] = stack.back();
        stack.pop_back();
        lines.push_back(line(*node, depth));
        for (auto edge = node->dependencies.rbegin(); edge != node->dependencies.rend(); ++edge) {
            if (parents[edge->node.get()] == node) stack.emplace_back(edge->node.get(), depth + 1);
        }
    }
    lines.emplace_back();
}

std::string Listing::plain(const std::vector<store::Install>& installs) const {
    std::vector<Line> lines;
    for (const auto& install : installs) {
        dependencies ? add_tree(*install.node, lines) : lines.push_back(line(*install.node, 0));
    }
    std::size_t widest = 0;
    for (const auto& each : lines) widest = std::max(widest, display_width(each.text));
    std::vector<std::string> texts;
    for (auto& [text, node] : lines) {
        if (paths && node != nullptr) {
            text.append(widest + 2 - display_width(text), ' ') += store.prefix(*node).string();
        }
        texts.push_back(std::move(text));
    }
    if (texts.empty()) return {};
    if (terminal.is_tty && !paths && !dependencies) return columns(texts, terminal.width);
    return join(texts, "\n") + '\n';
}

std::string Listing::grouped(const std::vector<store::Install>& installs) const {
    std::map<std::pair<std::string, std::string>, std::vector<store::Install>> groups;
    for (const auto& install : installs) {
        const auto& arch = install.node->arch;
        groups[{fmt::format("{}-{}-{}", arch.platform, arch.os, arch.target),
                std::string(trim(spec::format(*install.node, "{compilers}")))}]
            .push_back(install);
    }
    const std::size_t rule_width = std::min<std::size_t>(65, terminal.prose_width());
    std::vector<std::string> sections;
    for (const auto& [key, members] : groups) {
        auto heading = fmt::format(
            "-- {} / {} ", terminal.paint(Style::magenta, key.first),
            terminal.paint(Style::green, key.second.empty() ? "no compilers" : key.second));
        heading.append(rule_width - std::min(rule_width, display_width(heading)), '-');
        sections.push_back(heading + '\n' + plain(members));
    }
    return join(sections, "\n");
}

std::vector<spec::NodePtr> nodes_to_list(const std::vector<store::Install>& installs,
                                         bool dependencies) {
    std::set<std::string_view> seen;
    std::vector<spec::NodePtr> listed;
    for (const auto& install : installs) {
        auto nodes = dependencies ? spec::postorder({install.node}) : std::vector{install.node};
        std::ranges::reverse(nodes);
        for (const auto& node : nodes) {
            if (seen.insert(node->hash).second) listed.push_back(node);
        }
    }
    return listed;
}

}  // namespace weft::cli

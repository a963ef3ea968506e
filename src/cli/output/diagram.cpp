#include "cli/output/diagram.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "cli/output/json.hpp"
#include "spec/format.hpp"

namespace weft::cli {
namespace {

class Outline {
public:
    Outline(const Diagram& diagram, const Terminal& terminal)
        : diagram_(diagram), terminal_(terminal), hangs_by_(diagram.boxes.size()) {
        std::vector<bool> placed(diagram.boxes.size());
        std::vector<std::size_t> queue = diagram.roots;
        for (const std::size_t root : queue) placed[root] = true;
        for (std::size_t next = 0; next < queue.size(); ++next) {
            for (const Diagram::Arrow& arrow : diagram.boxes[queue[next]].arrows) {
                if (placed[arrow.to]) continue;
                placed[arrow.to] = true;
                hangs_by_[arrow.to] = &arrow;
                queue.push_back(arrow.to);
            }
        }
    }

    std::string str() {
        for (const std::size_t root : diagram_.roots) add(root, "", "");
        return table(rows_);
    }

private:
    void add(std::size_t index, const std::string& branch, const std::string& indent) {
        const Diagram::Box& box = diagram_.boxes[index];
        std::vector<std::size_t> below;
        std::vector<std::string_view> elsewhere;
        for (const Diagram::Arrow& arrow : box.arrows) {
            if (hangs_by_[arrow.to] == &arrow) {
                below.push_back(arrow.to);
            } else {
                elsewhere.emplace_back(diagram_.boxes[arrow.to].nickname);
            }
        }
        std::vector<std::string>& row = rows_.emplace_back(1, branch + box.label);
        if (hangs_by_[index] != nullptr && !hangs_by_[index]->virtuals.empty()) {
            row[0] += " " + terminal_.paint(Style::cyan, "[" + hangs_by_[index]->virtuals + "]");
        }
        if (!elsewhere.empty()) {
            row.push_back(terminal_.paint(Style::dim, "-> " + join(elsewhere, ", ")));
        }
        for (const std::size_t child : below) {
            const bool is_last = child == below.back();
            add(child, indent + (is_last ? "`- " : "|- "), indent + (is_last ? "   " : "|  "));
        }
    }

    const Diagram& diagram_;
    const Terminal& terminal_;
    std::vector<const Diagram::Arrow*> hangs_by_;
    std::vector<std::vector<std::string>> rows_;
};

std::string colours_of(spec::DepTypes types) {
    constexpr auto palette = std::to_array<std::pair<spec::DepTypes, std::string_view>>({
        {spec::dep::build, "dodgerblue"},
        {spec::dep::link, "crimson"},
        {spec::dep::run, "goldenrod"},
        {spec::dep::test, "gray"},
    });
    std::vector<std::string_view> colours;
    for (const auto& [type, colour] : palette) {
        if ((types & type) != 0) colours.push_back(colour);
    }
    return join(colours, ":");
}

}  // namespace

std::string draw_text(const Diagram& diagram, const Terminal& terminal) {
    return Outline(diagram, terminal).str();
}

std::string dot_string(std::string_view text) {
    return '"' + replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\"") + '"';
}

std::string draw_dot(const Diagram& diagram, bool show_types) {
    std::string text = "digraph G {\n  node [shape=box, style=rounded]\n";
    for (const Diagram::Box& box : diagram.boxes) {
        text += fmt::format("  {} [label={}]\n", dot_string(box.id), dot_string(box.label));
    }
    for (const Diagram::Box& box : diagram.boxes) {
        for (const Diagram::Arrow& arrow : box.arrows) {
            std::vector<std::string> attributes;
            if (!arrow.virtuals.empty())
                attributes.push_back("label=" + dot_string(arrow.virtuals));
            if (show_types) attributes.push_back("color=" + dot_string(colours_of(arrow.types)));
            text += fmt::format("  {} -> {}{}\n", dot_string(box.id),
                                dot_string(diagram.boxes[arrow.to].id),
                                attributes.empty() ? "" : " [" + join(attributes, ", ") + "]");
        }
    }
    return text + "}\n";
}

std::string diagram_json(const Diagram& diagram) {
    auto roots = Json::array();
    auto nodes = Json::array();
    auto edges = Json::array();
    for (const std::size_t root : diagram.roots) roots.push_back(diagram.boxes[root].id);
    for (const Diagram::Box& box : diagram.boxes) {
        Json node{{"id", box.id}, {"name", box.node ? box.node->name : box.label}};
        if (box.node) {
            node["version"] = box.node->version.str();
            node["spec"] = spec::format(*box.node, spec::display_format);
        }
        if (box.availability) node["state"] = state_name(*box.availability);
        nodes.push_back(std::move(node));
        for (const Diagram::Arrow& arrow : box.arrows) {
            edges.push_back({{"from", box.id},
                             {"to", diagram.boxes[arrow.to].id},
                             {"types", spec::deptype_names(arrow.types)},
                             {"virtuals", split(arrow.virtuals, ',')}});
        }
    }
    return json_text({{"roots", roots}, {"nodes", nodes}, {"edges", edges}}) + '\n';
}

}  // namespace weft::cli

#include "cli/output/picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "spec/format.hpp"

namespace weft::cli {
namespace {

// Outlines and darkness tell these apart where there is no colour.
struct Look {
    std::string_view words;
    std::string_view style;
    std::string_view fill;
    std::string_view outline;
    std::string_view ink;
};

// In the order of Availability.
constexpr auto looks = std::to_array<Look>({
    {"to be built", "rounded", "#b8430f", "#7c2d0a", "#ffffff"},
    {"in a binary cache", "solid", "#cfe4fb", "#1f62ad", "#10304f"},
    {"installed", "rounded", "#d2f0da", "#23783f", "#12381f"},
    {"installed upstream", "rounded,dashed", "#ecf8ef", "#23783f", "#12381f"},
    {"external", "dashed", "#eef0f3", "#59636e", "#2b323a"},
    {"not needed", "rounded,dotted", "#ffffff", "#818b98", "#6b7480"},
});
constexpr Look unsolved_look{"", "rounded", "#eef0f3", "#59636e", "#2b323a"};

// Text is placed by this machine's font, so it must be one whose widths all machines share.
constexpr std::string_view picture_settings = R"(
graph [fontname="Arial,Helvetica,sans-serif", fontsize=12, fontcolor="#2b323a"]
graph [pad=0.3, nodesep=0.25, ranksep=0.45]
node [fontname="Arial,Helvetica,sans-serif", shape=box, margin="0.14,0.06", penwidth=1.4]
edge [color="#6b7480", arrowsize=0.7, penwidth=1.1]
)";

const Look& look_of(std::optional<Availability> availability) {
    return availability ? looks.at(static_cast<std::size_t>(*availability)) : unsolved_look;
}

bool outlasts_build(const Diagram::Arrow& arrow) {
    return (arrow.types & (spec::dep::link | spec::dep::run)) != 0;
}

using ArrowLists = std::vector<std::vector<Diagram::Arrow>>;

// Whether other arrows lead where this one does. A solid arrow is implied only by solid ones.
bool is_implied(const ArrowLists& arrows, std::size_t from, const Diagram::Arrow& arrow) {
    std::vector<bool> seen(arrows.size());
    seen[from] = true;
    for (std::vector<std::size_t> open{from}; !open.empty();) {
        const std::size_t box = open.back();
        open.pop_back();
        for (const Diagram::Arrow& other : arrows[box]) {
            if (&other == &arrow || seen[other.to]) continue;
            if (outlasts_build(arrow) && !outlasts_build(other)) continue;
            if (other.to == arrow.to) return true;
            seen[other.to] = true;
            open.push_back(other.to);
        }
    }
    return false;
}

// One at a time, since in a cycle, which --static has, two arrows can each imply the other.
ArrowLists arrows_to_draw(const Diagram& diagram) {
    ArrowLists arrows;
    arrows.reserve(diagram.boxes.size());
    for (const Diagram::Box& box : diagram.boxes) arrows.push_back(box.arrows);
    for (std::size_t from = 0; from < arrows.size(); ++from) {
        auto& own = arrows[from];
        for (auto arrow = own.begin(); arrow != own.end();)
            arrow = is_implied(arrows, from, *arrow) ? own.erase(arrow) : arrow + 1;
    }
    return arrows;
}

// Graphviz reads entities, and escapes such as \N, in tooltips as well as in labels.
std::string as_markup(std::string_view text) {
    std::string markup = replace_all(replace_all(text, "\\", "\\\\"), "&", "&amp;");
    return replace_all(replace_all(markup, "<", "&lt;"), ">", "&gt;");
}

std::string label_markup(const Diagram::Box& box, const std::set<std::string_view>& virtuals,
                         bool is_root) {
    const std::string& name = box.node ? box.node->name : box.label;
    std::string below = box.node ? box.label.substr(name.size() + 1) : "";
    if (!virtuals.empty()) below += (below.empty() ? "" : " · ") + join(virtuals, ", ");
    std::string rows = fmt::format(R"(<tr><td><font point-size="{}"><b>{}</b></font></td></tr>)",
                                   is_root ? 20 : 14, as_markup(name));
    if (!below.empty())
        rows +=
            fmt::format(R"(<tr><td><font point-size="11">{}</font></td></tr>)", as_markup(below));
    return fmt::format(R"(<<table border="0" cellspacing="0" cellpadding="1">{}</table>>)", rows);
}

std::string tooltip_text(const Diagram& diagram, const Diagram::Box& box) {
    std::vector<std::string> lines{box.label};
    if (box.node) {
        lines = {spec::format(*box.node, spec::display_format),
                 fmt::format("/{}: {}", box.id, look_of(box.availability).words)};
    }
    std::vector<std::string_view> names;
    names.reserve(box.arrows.size());
    for (const Diagram::Arrow& arrow : box.arrows)
        names.emplace_back(diagram.boxes[arrow.to].nickname);
    if (!names.empty()) lines.push_back("depends on " + join(names, ", "));
    // Escaped, it must stay within the 16 kB that dot allows a string.
    return fmt::format("{:.2500}", join(lines, "\n"));
}

std::string box_statements(const Diagram& diagram) {
    std::vector<std::set<std::string_view>> provided(diagram.boxes.size());
    for (const Diagram::Box& box : diagram.boxes) {
        for (const Diagram::Arrow& arrow : box.arrows) {
            for (const auto name : split(arrow.virtuals, ',')) provided[arrow.to].insert(name);
        }
    }
    std::string text;
    for (std::size_t i = 0; i < diagram.boxes.size(); ++i) {
        const Diagram::Box& box = diagram.boxes[i];
        const Look& look = look_of(box.availability);
        const bool is_root = std::ranges::count(diagram.roots, i) > 0;
        text += fmt::format(
            R"({} [label={}, tooltip={}, class="{}", style="filled,{}", fillcolor="{}", color="{}", fontcolor="{}"])"
            "\n",
            dot_string(box.id), label_markup(box, provided[i], is_root),
            dot_string(as_markup(tooltip_text(diagram, box))),
            box.availability ? state_name(*box.availability) : "", look.style, look.fill,
            look.outline, look.ink);
    }
    return text;
}

std::string arrow_statements(const Diagram& diagram, const ArrowLists& arrows) {
    std::string text;
    for (std::size_t i = 0; i < arrows.size(); ++i) {
        for (const Diagram::Arrow& arrow : arrows[i]) {
            const Diagram::Box& to = diagram.boxes[arrow.to];
            const auto tooltip = fmt::format("{} → {}: {}", diagram.boxes[i].nickname, to.nickname,
                                             join(spec::deptype_names(arrow.types), ", "));
            text +=
                fmt::format("{} -> {} [style={}, tooltip={}]\n", dot_string(diagram.boxes[i].id),
                            dot_string(to.id), outlasts_build(arrow) ? "solid" : "dashed",
                            dot_string(as_markup(tooltip)));
        }
    }
    return text;
}

// Of what the picture has. It is the graph's label, since nodes would disturb the layout.
std::string legend_markup(const Diagram& diagram, const ArrowLists& arrows) {
    std::map<Availability, int> counts;
    for (const Diagram::Box& box : diagram.boxes) {
        if (box.availability) ++counts[*box.availability];
    }
    std::set<bool, std::greater<>> arrow_kinds;
    for (const auto& own : arrows) {
        for (const Diagram::Arrow& arrow : own) arrow_kinds.insert(outlasts_build(arrow));
    }

    std::string box_keys;
    for (const auto& [availability, count] : counts) {
        const Look& look = look_of(availability);
        box_keys += fmt::format(
            R"(<td><table style="{}" bgcolor="{}" color="{}" cellspacing="0" cellpadding="7">)"
            R"(<tr><td border="0"><font color="{}">{} {}</font></td></tr></table></td>)",
            look.style, look.fill, look.outline, look.ink, count, look.words);
    }
    std::string arrow_keys;
    for (const bool is_solid : arrow_kinds) {
        arrow_keys += fmt::format(
            R"(<td><table border="0" cellspacing="0" cellpadding="0"><tr>)"
            R"(<td width="36" border="1" sides="b" style="{}" color="#6b7480"></td>)"
            R"(<td rowspan="2" cellpadding="4">{}</td></tr><tr><td></td></tr></table></td>)",
            is_solid ? "solid" : "dashed", is_solid ? "links or runs" : "only builds or tests");
    }
    std::string rows = R"(<tr><td height="18"></td></tr>)";
    for (const std::string& keys : {box_keys, arrow_keys}) {
        if (keys.empty()) continue;
        rows += fmt::format(
            R"(<tr><td><table border="0" cellpadding="3"><tr>{}</tr></table></td></tr>)", keys);
    }
    return fmt::format(R"(<<table border="0" cellspacing="0" cellpadding="0">{}</table>>)", rows);
}

}  // namespace

std::filesystem::path find_dot() {
    if (const auto dot = which("dot")) return *dot;
    throw Error(
        "--svg needs Graphviz's dot, which is not in PATH",
        "install the package graphviz, or take the output of --dot to a machine that has it");
}

std::string draw_svg(const Diagram& diagram, const std::filesystem::path& dot) {
    const ArrowLists arrows = arrows_to_draw(diagram);
    const std::string source = fmt::format(
        "digraph dependencies {{\n{}label={}\n{}{}}}\n", picture_settings,
        legend_markup(diagram, arrows), box_statements(diagram), arrow_statements(diagram, arrows));
    Captured drawn = capture({.argv = {dot.string(), "-Tsvg"}}, {.input = source});
    if (drawn.status.ok()) return std::move(drawn.out);
    throw Error(std::string(
        trim(fmt::format("{} ended with {}\n{}", dot.string(), drawn.status.str(), drawn.err))));
}

}  // namespace weft::cli

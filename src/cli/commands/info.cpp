#include <fmt/core.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/output/recipe_json.hpp"
#include "cli/recipe_queries.hpp"
#include "config/packages.hpp"
#include "recipe/site_versions.hpp"

namespace weft::cli {
namespace {

constexpr std::size_t indent = 4;

using Cells = std::vector<std::string>;
using Rows = std::vector<Cells>;

struct Sections {
    bool all = false;
    bool maintainers = false;
    bool repo = false;
    bool tags = false;
    bool detectable = false;
    bool virtuals = false;
    bool no_versions = false;
    bool no_variants = false;
    bool no_dependencies = false;
    bool by_when = false;
};

// One recipe, without what cannot apply to the spec that was asked for.
class Page {
public:
    Page(const recipe::Recipe& recipe, const config::Packages& packages, const spec::Spec& wanted,
         const Sections& show)
        : recipe_(recipe), packages_(packages), wanted_(wanted), show_(show) {}

    void print() const {
        const auto& about = recipe_.about;
        fmt::print("{}   {}\n", title(about.build_class.empty() ? "Package" : about.build_class),
                   recipe_.name);
        section("Description", wrapped(about.description, indent, terminal_.width));
        line("Homepage", about.homepage);
        if (show_.all || show_.maintainers) {
            line("Maintainers",
                 about.maintainers.empty() ? "" : "@" + join(about.maintainers, " @"));
        }
        if (show_.all || show_.repo) line("Namespace", recipe_.repo);
        if (show_.all || show_.detectable) {
            line("Externally Detectable",
                 std::ranges::count(recipe_.tags, "detectable") > 0 ? "True" : "False");
        }
        if (show_.all || show_.tags) line("Tags", join(recipe_.tags, "  "));
        if (show_.all || !show_.no_versions) versions();
        if (show_.all || !show_.no_variants) section("Variants", variants());
        if (show_.all || !show_.no_dependencies) section("Dependencies", dependencies());
        if (show_.all || show_.virtuals) section("Virtual Packages", virtuals());
        Rows licenses;
        for (const auto& each : about.licenses)
            add(licenses, std::string(each.identifier), each.when);
        section("Licenses", fitted_table(licenses));
    }

private:
    [[nodiscard]] std::string title(std::string_view text) const {
        return terminal_.paint(Style::blue, fmt::format("{}:", text));
    }

    // `line`, or if the terminal is too narrow for it, its cells one below the other.
    [[nodiscard]] std::string fitted(std::string_view line, const Cells& cells,
                                     std::size_t margin = indent) const {
        if (display_width(line) <= terminal_.prose_width()) return fmt::format("{}\n", line);
        std::string text;
        for (const std::string& cell : cells)
            text += wrapped(cell, text.empty() ? margin : margin + indent, terminal_.width);
        return text;
    }

    [[nodiscard]] std::string fitted_table(const Rows& rows) const {
        std::string aligned = table(rows, indent);
        const auto lines = split_lines(aligned);
        if (lines.size() != rows.size()) return aligned;  // a cell has several
        std::string text;
        for (std::size_t at = 0; at < rows.size(); ++at) text += fitted(lines[at], rows[at]);
        return text;
    }

    void line(std::string_view name, std::string_view text) const {
        const Cells cells{title(name), std::string(text.empty() ? "None" : text)};
        fmt::print("\n{}", fitted(join(cells, " "), cells, 0));
    }

    void section(std::string_view name, const std::string& body) const {
        fmt::print("\n{}\n{}", title(name), body.empty() ? "    None\n" : body);
    }

    [[nodiscard]] bool can_hold(recipe::SpecId when) const {
        return recipe_.specs[when].intersects(wanted_);
    }

    [[nodiscard]] std::string condition(recipe::SpecId when) const {
        if (when == recipe::always) return "";
        return terminal_.paint(Style::dim, fmt::format("when {}", recipe_.specs.text(when)));
    }

    [[nodiscard]] std::string condition_line(recipe::SpecId when) const {
        if (when == recipe::always) return "";
        return fitted("      " + condition(when), {condition(when)}, indent + 2);
    }

    void add(Rows& rows, std::string text, recipe::SpecId when) const {
        if (!can_hold(when)) return;
        rows.push_back({std::move(text)});
        if (when != recipe::always) rows.back().push_back(condition(when));
    }

    void versions() const {
        auto matching = recipe::Recipe{.versions = recipe::site_versions(recipe_, packages_)};
        std::erase_if(matching.versions, [&](const recipe::VersionDef& each) {
            return !wanted_.versions.contains(spec::Version::parse(each.version));
        });
        Rows preferred;
        Rows safe;
        Rows deprecated;
        const auto* best = preferred_version(matching);
        for (const auto& each : matching.versions) {
            auto& rows = each.deprecated ? deprecated : safe;
            rows.push_back(
                {terminal_.paint(Style::cyan, each.version), std::string(trim(each.source_id))});
            if (!each.place.file.ends_with(".py")) {
                rows.back().push_back(terminal_.paint(
                    Style::dim, fmt::format("from {}:{}", each.place.file, each.place.line)));
            }
            if (&each == best) preferred.push_back(rows.back());
        }
        section("Preferred version", fitted_table(preferred));
        section("Safe versions", fitted_table(safe));
        section("Deprecated versions", fitted_table(deprecated));
    }

    [[nodiscard]] std::string values(const recipe::VariantDef& variant) const {
        if (variant.open) return "";
        std::vector<std::string_view> texts;
        for (const auto& value : variant.values) {
            if (can_hold(value.when)) texts.push_back(value.text);
        }
        std::ranges::sort(texts);
        return join(texts, ", ");
    }

    [[nodiscard]] std::string variants() const {
        auto sorted = recipe_.variants;
        if (show_.by_when) std::ranges::stable_sort(sorted, {}, &recipe::VariantDef::when);
        std::string text;
        for (const auto& variant : sorted) {
            if (!can_hold(variant.when)) continue;
            const auto head = fmt::format("{} [{}]", variant.name, join(variant.defaults, ","));
            const auto choices = values(variant);
            const bool fits =
                std::max<std::size_t>(head.size(), 30) + 6 + choices.size() <= terminal_.width;
            if (fits && !choices.empty()) {
                text += fmt::format("    {:<30}  {}\n", head, choices);
            } else {
                text +=
                    fitted("    " + head, {head}) + wrapped(choices, 3 * indent, terminal_.width);
            }
            text += condition_line(variant.when);
            text += wrapped(variant.description, 2 * indent, terminal_.width);
        }
        return text;
    }

    [[nodiscard]] std::string dependencies() const {
        auto sorted = recipe_.dependencies;
        std::ranges::stable_sort(sorted, {},
                                 [&](const auto& d) { return name_in(recipe_, d.spec); });
        if (show_.by_when) std::ranges::stable_sort(sorted, {}, &recipe::DependencyDef::when);
        struct Entry {
            Cells cells;
            Cells conditions;  // an empty one always holds
        };
        // A script reads one condition to an entry; a person is spared an entry for each GPU.
        const bool gathers = terminal_.is_tty && !show_.by_when;
        std::vector<Entry> entries;
        for (const auto& dependency : sorted) {
            if (!can_hold(dependency.when)) continue;
            const Cells cells{std::string(recipe_.specs.text(dependency.spec)),
                              join(spec::deptype_names(dependency.types), ", ")};
            const std::string when(
                dependency.when == recipe::always ? "" : recipe_.specs.text(dependency.when));
            const auto same = std::ranges::find_if(entries, [&](const Entry& each) {
                return each.cells == cells && (gathers || each.conditions.front() == when);
            });
            if (same == entries.end()) {
                entries.push_back({cells, {when}});
            } else if (std::ranges::count(same->conditions, when) == 0) {
                same->conditions.push_back(when);
            }
        }
        std::string text;
        for (const auto& [cells, conditions] : entries) {
            text += fitted(fmt::format("    {:<30}  {}", cells[0], cells[1]), cells);
            if (std::ranges::any_of(conditions, &std::string::empty)) continue;
            const auto when = terminal_.paint(Style::dim, "when " + join(conditions, " or "));
            text += fitted("      " + when, {when}, indent + 2);
        }
        return text;
    }

    [[nodiscard]] std::string virtuals() const {
        Rows rows;
        for (const auto& provides : recipe_.provides) {
            std::vector<std::string_view> texts;
            for (const auto id : provides.virtuals) texts.push_back(recipe_.specs.text(id));
            add(rows, join(texts, ", "), provides.when);
        }
        return fitted_table(rows);
    }

    const recipe::Recipe& recipe_;
    const config::Packages& packages_;
    const spec::Spec& wanted_;
    const Sections& show_;
    Terminal terminal_ = Terminal::of(1);
};

int run_info(Arguments& args, Context& context) {
    Sections show;
    bool json = false;
    bool by_name = false;
    std::vector<std::string> words;
    args.example("weft info openmpi");
    args.example("weft info --no-versions openmpi@5 fabrics=ucx");
    args.flag("-a,--all", show.all, "show every section");
    args.flag("--by-name", by_name, "sort variants and dependencies by name (the default)");
    args.flag("--by-when", show.by_when, "sort them by their condition");
    args.flag("--detectable", show.detectable, "show whether it can be found on the host");
    args.flag("--maintainers", show.maintainers, "show who looks after the recipe");
    args.flag("--namespace", show.repo, "show which repository it is from");
    args.flag("--tags", show.tags, "show its tags");
    args.flag("--virtuals", show.virtuals, "show what it provides");
    args.flag("--no-dependencies", show.no_dependencies, "leave out the dependencies");
    args.flag("--no-variants", show.no_variants, "leave out the variants");
    args.flag("--no-versions", show.no_versions, "leave out the versions");
    args.flag("--json", json, "print every directive, as one line of JSON a package");
    args.exclusive({"--by-name", "--by-when"});
    args.positional("SPEC", words, "a package; constraints hide what cannot apply",
                    Presence::required);
    args.parse();

    const auto& index = context.index();
    const auto& packages = context.configured_packages();
    std::string_view between;
    for (const auto& wanted : spec::Spec::parse_arguments(words)) {
        const auto& recipe = index.get(wanted.name, wanted.repo);
        if (json) {
            fmt::print("{}\n", directives_json(recipe));
        } else {
            fmt::print("{}", std::exchange(between, "\n"));
            Page(recipe, packages, wanted, show).print();
        }
    }
    return 0;
}

}  // namespace

extern const Command info_command{"info", "show a package's versions, variants and dependencies",
                                  run_info};

}  // namespace weft::cli

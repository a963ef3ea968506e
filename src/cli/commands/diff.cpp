// Each graph is flattened into facts, under the names that Spack gives them, and the sets compared.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/output/json.hpp"
#include "cli/solving/solving.hpp"
#include "spec/format.hpp"

namespace weft::cli {
namespace {

using Fact = std::pair<std::string, std::string>;  // an attribute, and "PACKAGE VALUE"
using Facts = std::set<Fact>;

constexpr auto attributes = std::to_array<std::string_view>(
    {"all", "depends_on", "external", "hash", "namespace", "node", "node_flag", "node_os",
     "node_platform", "node_target", "package_hash", "variant_value", "version", "virtual_node",
     "virtual_on_edge", "virtual_on_incoming_edges"});

void add_own_facts(Facts& facts, const spec::Node& node) {
    const auto add = [&](const char* attribute, const std::string& value) {
        if (!value.empty()) facts.emplace(attribute, node.name + " " + value);
    };
    facts.emplace("node", node.name);
    if (node.external) facts.emplace("external", node.name);
    add("namespace", node.repo);
    add("version", node.version.str());
    add("node_platform", node.arch.platform);
    add("node_os", node.arch.os);
    add("node_target", node.arch.target);
    add("hash", node.hash);
    add("package_hash", node.package_hash);
    for (const spec::Flag& flag : node.flags) add("node_flag", flag.kind + " " + flag.value);
    for (const std::string& patch : node.patches) add("variant_value", "patches " + patch);
    for (const spec::Variant& variant : node.variants) {
        for (std::string value : variant.values) {
            if (variant.kind == spec::Variant::Kind::boolean)
                value = value == "true" ? "True" : "False";
            add("variant_value", variant.name + " " + value);
        }
    }
}

Facts facts_of(const spec::Node& root, const std::vector<std::string>& ignored) {
    const auto is_ignored = [&](const std::string& name) {
        return std::ranges::count(ignored, name) > 0;
    };
    Facts facts;
    std::set seen{&root};
    for (std::vector pending{&root}; !pending.empty();) {
        const spec::Node& node = *pending.back();
        pending.pop_back();
        add_own_facts(facts, node);
        for (const spec::Dependency& edge : node.dependencies) {
            const std::string& child = edge.node->name;
            if (is_ignored(child) || std::ranges::any_of(edge.virtuals, is_ignored)) continue;
            for (const std::string_view type : spec::deptype_names(edge.types)) {
                facts.emplace("depends_on", fmt::format("{} {} {}", node.name, child, type));
            }
            for (const std::string& name : edge.virtuals) {
                facts.emplace("virtual_node", name);
                facts.emplace("virtual_on_edge", fmt::format("{} {} {}", node.name, child, name));
                facts.emplace("virtual_on_incoming_edges", fmt::format("{} {}", child, name));
            }
            if (seen.insert(edge.node.get()).second) pending.push_back(edge.node.get());
        }
    }
    return facts;
}

Facts without(Facts facts, const Facts& others) {
    std::erase_if(facts, [&](const Fact& fact) { return others.contains(fact); });
    return facts;
}

std::string name_of(const spec::Node& node) {
    return spec::format(node, "{name}{@version}{/hash}");
}

// In order of attribute and package, so that a value and its replacement are neighbours.
void print_changes(const Facts& removed, const Facts& added,
                   const std::vector<std::string>& shown) {
    struct Change {
        std::string_view attribute, subject;
        bool is_added;
        std::string_view text;

        auto operator<=>(const Change&) const = default;
    };
    std::set<Change> changes;
    for (const Facts* facts : {&removed, &added}) {
        for (const auto& [attribute, text] : *facts) {
            if (std::ranges::count(shown, attribute) + std::ranges::count(shown, "all") == 0)
                continue;
            const std::string_view subject = std::string_view(text).substr(0, text.rfind(' '));
            changes.insert({attribute, subject, facts == &added, text});
        }
    }

    const Terminal terminal = Terminal::of(1);
    std::string_view heading;
    for (const Change& change : changes) {
        if (std::exchange(heading, change.attribute) != change.attribute) {
            fmt::print("{}\n", terminal.paint(Style::blue, fmt::format("@@ {} @@", heading)));
        }
        const std::string line = fmt::format("{}  {}", change.is_added ? '+' : '-', change.text);
        fmt::print("{}\n", terminal.paint(change.is_added ? Style::green : Style::red, line));
    }
    if (changes.empty()) fmt::print("No differences\n");
}

// Each file, and each spec between the files, as one word.
std::vector<std::string> operands_in(const std::vector<std::string>& words) {
    std::vector<std::string> operands;
    for (auto first = words.begin();;) {
        const auto file = std::find_if(first, words.end(), is_spec_file);
        for (const spec::Spec& each : spec::Spec::parse_arguments({first, file})) {
            operands.push_back(each.str());
        }
        if (file == words.end()) return operands;
        operands.push_back(*file);
        first = file + 1;
    }
}

spec::NodePtr resolve(const std::string& operand, bool take_first, const SolveOptions& options,
                      Context& context) {
    if (!is_spec_file(operand)) {
        const spec::Spec wanted = spec::Spec::parse(operand);
        if (!wanted.hash.empty() || !context.store().matching(wanted).empty()) {
            return take_first ? nearest_installs(context, wanted).front().node
                              : nearest_install(context, wanted, ", or add --first").node;
        }
        info(operand + " is not installed: comparing what would be");
    }
    return concretize(context, {operand}, options).front();
}

int run_diff(Arguments& args, Context& context) {
    bool json = false;
    bool take_first = false;
    std::vector<std::string> shown;
    std::vector<std::string> ignored;
    SolveOptions options;
    std::vector<std::string> words;
    args.example("weft diff openmpi fabrics=ucx openmpi fabrics=ofi");
    args.flag("--json", json, "print what they share and where they differ, as JSON");
    args.flag("--first", take_first, "where several installs match, take the first");
    args.option("-a,--attribute", "NAME", shown,
                "show only this, such as version or variant_value");
    args.option("--ignore", "PACKAGE", ignored, "leave out a dependency, and what only it needs");
    add_solve_options(args, options);
    args.positional("SPEC", words, "two installs, spec.json files or specs to solve");
    args.parse();
    for (const std::string& name : shown) {
        if (std::ranges::count(attributes, name) > 0) continue;
        throw args.misuse(
            fmt::format("the attribute '{}' is none of {}", name, join(attributes, ", ")));
    }
    if (shown.empty()) shown = {"all"};
    const std::vector<std::string> operands = operands_in(words);
    if (operands.size() != 2) {
        throw args.misuse(fmt::format("diff takes two specs, and got {}", operands.size()));
    }

    const spec::NodePtr a = resolve(operands[0], take_first, options, context);
    const spec::NodePtr b = resolve(operands[1], take_first, options, context);
    const Facts of_a = facts_of(*a, ignored);
    const Facts of_b = facts_of(*b, ignored);
    const Facts removed = without(of_a, of_b);
    const Facts added = without(of_b, of_a);
    if (json) {
        print_json({{"a_name", name_of(*a)},
                    {"a_not_b", removed},
                    {"b_name", name_of(*b)},
                    {"b_not_a", added},
                    {"intersect", without(of_a, removed)}});
        return 0;
    }
    const Terminal terminal = Terminal::of(1);
    fmt::print("{}\n{}\n", terminal.paint(Style::red, "--- " + name_of(*a)),
               terminal.paint(Style::green, "+++ " + name_of(*b)));
    print_changes(removed, added, shown);
    return 0;
}

}  // namespace

extern const Command diff_command{"diff", "compare two installs or specs", run_diff};

}  // namespace weft::cli

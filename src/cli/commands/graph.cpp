#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/installs/installed.hpp"
#include "cli/output/diagram.hpp"
#include "cli/output/picture.hpp"
#include "cli/solving/concretizing.hpp"
#include "cli/solving/solving.hpp"
#include "cli/words.hpp"
#include "env/environment.hpp"
#include "recipe/index.hpp"

namespace weft::cli {
namespace {

// Gives each id one box, in the order they are met.
class Boxes {
public:
    explicit Boxes(Diagram& diagram) : diagram_(diagram) {}

    std::size_t operator[](const std::string& id) {
        const auto [place, is_new] = places_.try_emplace(id, diagram_.boxes.size());
        if (is_new) diagram_.boxes.push_back({id, id, id});
        return place->second;
    }

    void add_root(const std::string& id) {
        const std::size_t place = (*this)[id];
        if (std::ranges::count(diagram_.roots, place) == 0) diagram_.roots.push_back(place);
    }

private:
    Diagram& diagram_;
    std::map<std::string, std::size_t> places_;
};

Diagram concrete_diagram(const std::vector<spec::NodePtr>& roots, spec::DepTypes types) {
    const auto label_of = [](const spec::Node& node) {
        return node.name + "@" + node.version.str();
    };
    const std::vector<spec::NodePtr> nodes = spec::postorder(roots, types);
    std::map<std::string, std::set<std::string_view>> hashes_called;
    for (const spec::NodePtr& node : nodes) {
        hashes_called[node->name].insert(node->hash);
        hashes_called[label_of(*node)].insert(node->hash);
    }

    Diagram diagram;
    Boxes boxes(diagram);
    for (const spec::NodePtr& root : roots) boxes.add_root(root->hash);
    for (const spec::NodePtr& node : nodes) {
        Diagram::Box box{
            .id = node->hash, .label = label_of(*node), .nickname = node->name, .node = node};
        if (hashes_called[box.label].size() > 1) box.label += "/" + node->hash.substr(0, 7);
        if (hashes_called[node->name].size() > 1) box.nickname = box.label;
        for (const spec::Dependency& edge : node->dependencies) {
            if ((edge.types & types) == 0) continue;
            box.arrows.push_back({boxes[edge.node->hash], edge.types, join(edge.virtuals, ",")});
        }
        const std::size_t place = boxes[node->hash];
        diagram.boxes[place] = std::move(box);
    }
    return diagram;
}

// Every dependency under any condition. A virtual stands for each of its providers.
Diagram static_diagram(const std::vector<spec::Spec>& roots, spec::DepTypes types,
                       const recipe::Index& index) {
    Diagram diagram;
    Boxes boxes(diagram);
    for (const spec::Spec& root : roots) {
        const std::vector<std::string_view> providers = index.providers(root.name);
        for (const std::string_view name : providers) boxes.add_root(std::string(name));
        if (providers.empty()) boxes.add_root(std::string(index.get(root.name).name));
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the loop adds boxes
    for (std::size_t next = 0; next < diagram.boxes.size(); ++next) {
        const recipe::Recipe* recipe = index.find(diagram.boxes[next].id);
        if (recipe == nullptr) continue;
        std::map<std::string, std::pair<spec::DepTypes, std::set<std::string>>> reached;
        for (const recipe::DependencyDef& dependency : recipe->dependencies) {
            if ((dependency.types & types) == 0) continue;
            const std::string& name = recipe->specs[dependency.spec].name;
            const std::vector<std::string_view> providers = index.providers(name);
            if (providers.empty()) reached[name].first |= dependency.types;
            for (const std::string_view provider : providers) {
                auto& [all_types, virtuals] = reached[std::string(provider)];
                all_types |= dependency.types;
                virtuals.insert(name);
            }
        }
        for (const auto& [name, how] : reached) {
            const std::size_t to = boxes[name];
            diagram.boxes[next].arrows.push_back({to, how.first, join(how.second, ",")});
        }
    }
    return diagram;
}

// Those that match, but for any that is drawn below another.
std::vector<spec::NodePtr> installed_roots(const std::vector<std::string>& words,
                                           spec::DepTypes types, Context& context) {
    std::vector<spec::NodePtr> roots = nodes_of(installs_named(context, words));
    if (roots.empty()) throw Error("nothing is installed");
    std::set<std::string> below;
    for (const spec::NodePtr& node : spec::postorder(roots, types)) {
        for (const spec::Dependency& edge : node->dependencies) {
            if ((edge.types & types) != 0) below.insert(edge.node->hash);
        }
    }
    std::erase_if(roots, [&](const spec::NodePtr& root) { return below.contains(root->hash); });
    return roots;
}

// Without words, the environment's.
std::vector<spec::Spec> unsolved_roots(const std::vector<std::string>& words, Context& context) {
    if (!words.empty()) return spec::Spec::parse_arguments(words);
    std::vector<spec::Spec> roots;
    for (const env::Group& group : groups_in(context)) {
        for (const env::Wanted& wanted : group.specs) roots.push_back(wanted.spec);
    }
    return roots;
}

// Likewise. What the environment has not locked is solved, but the lock is not written.
std::vector<spec::NodePtr> solved_roots(const std::vector<std::string>& words, Context& context,
                                        const SolveOptions& options) {
    if (!words.empty()) return concretize(context, words, options);
    auto lock = env::Lock::read(context.required_environment().lock_file());
    return env::nodes_of(completed(context, groups_in(context), std::move(lock), options).all());
}

int run_graph(Arguments& args, Context& context) {
    bool ascii = false;
    bool dot = false;
    bool svg = false;
    bool is_static = false;
    bool colour = false;
    bool installed = false;
    std::string deptypes = "all";
    SolveOptions options;
    std::vector<std::string> words;
    args.example("weft graph --svg openmpi > openmpi.svg");
    args.example("weft graph --dot openmpi | dot -Tpdf -o openmpi.pdf");
    args.flag("-a,--ascii", ascii, "draw in text (default); -> marks what is drawn elsewhere");
    args.flag("-d,--dot", dot, "write for Graphviz");
    args.flag("--svg", svg,
              "draw with Graphviz what is installed, cached, external or to be built");
    args.flag("--json", options.json, "print the nodes, with those states, and the edges");
    args.flag("-s,--static", is_static, "every possible dependency, unsolved; by default as --dot");
    args.flag("-c,--color", colour, "with --dot, colour each edge by its dependency types");
    args.flag("-i,--installed", installed, "draw the installs that match, or all");
    args.option("--deptype", "TYPES", deptypes, "follow only these, such as link,run");
    args.exclusive({"--ascii", "--dot", "--svg", "--json"});
    args.exclusive({"--static", "--installed"});
    add_solve_options(args, options);
    args.positional("SPEC", words, "what to draw; in an environment, by default its specs");
    args.parse();
    dot = dot || (is_static && !ascii && !svg && !options.json);
    if (colour && !dot) throw args.misuse("--color needs --dot");
    if (words.empty() && !installed && context.environment() == nullptr)
        throw args.misuse("name a package to draw");

    const spec::DepTypes types = parse_types(deptypes, args);
    const auto graphviz = svg ? find_dot() : std::filesystem::path();
    Diagram diagram;
    if (is_static) {
        diagram = static_diagram(unsolved_roots(words, context), types, context.index());
    } else {
        const auto roots = installed ? installed_roots(words, types, context)
                                     : solved_roots(words, context, options);
        diagram = concrete_diagram(roots, types);
        if (svg || options.json) {
            const auto availability = availability_below(roots, context);
            for (Diagram::Box& box : diagram.boxes) box.availability = availability.at(box.id);
        }
    }
    if (words.empty() && diagram.roots.empty()) throw Error("the environment has no specs to draw");

    if (svg) {
        fmt::print("{}", draw_svg(diagram, graphviz));
    } else if (options.json) {
        fmt::print("{}", diagram_json(diagram));
    } else {
        fmt::print("{}", dot ? draw_dot(diagram, colour) : draw_text(diagram, Terminal::of(1)));
    }
    return 0;
}

}  // namespace

extern const Command graph_command{"graph", "draw a package's dependencies", run_graph};

}  // namespace weft::cli

#include "modules/clashes.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/text.hpp"

namespace weft::modules {
namespace {

using Rivals = std::vector<spec::NodePtr>;

// One thing that can be said of an install.
struct Trait {
    std::string shown;       // "^lib@2"
    std::string projection;  // "lib{^lib.version}"
};

using Traits = std::map<std::string, Trait>;  // by what it speaks of; a node's own sort first

void add_traits(const spec::Node& node, const std::string& subject, Traits& traits) {
    const bool own = subject.empty();
    const std::string path = own ? "" : subject + '.';
    const std::string lead = own ? "" : subject + ' ';
    const auto add = [&](const std::string& field, std::string shown, const std::string& label) {
        traits[path.empty() ? ' ' + field : path + field] = {
            std::move(shown), fmt::format("{}{{{}{}}}", label, path, field)};
    };
    add("version", subject + '@' + node.version.str(), own ? "" : node.name);
    add("target", lead + "target=" + node.arch.target, "");
    add("compiler_flags", lead + spec::format(node, "{compiler_flags}"), "");
    for (const spec::Variant& variant : node.variants)
        add("variants." + variant.name + ".value", lead + variant.str(), variant.name + '-');
}

Traits traits_of(const spec::NodePtr& node) {
    Traits traits;
    add_traits(*node, "", traits);
    for (const spec::NodePtr& below : spec::postorder({node})) {
        if (node->find(below->name) == below.get() && below != node)
            add_traits(*below, '^' + below->name, traits);
    }
    return traits;
}

struct Difference {
    std::vector<std::vector<std::string>> shown;  // for each rival
    std::string projection;                       // of a trait in which all differ
};

Difference difference_of(const Rivals& rivals) {
    std::vector<Traits> traits;
    std::set<std::string> topics;
    for (const spec::NodePtr& node : rivals) {
        for (const auto& entry : traits.emplace_back(traits_of(node))) topics.insert(entry.first);
    }
    Difference difference{.shown = std::vector<std::vector<std::string>>(rivals.size())};
    for (const std::string& topic : topics) {
        std::set<std::string> said;
        for (Traits& each : traits) said.insert(each[topic].shown);
        // Of a dependency that some lack, the version says enough.
        if (said.size() == 1 ||
            (said.contains("") && topic.starts_with('^') && !topic.ends_with(".version"))) {
            continue;
        }
        for (std::size_t i = 0; i < rivals.size(); ++i) {
            if (const std::string& shown = traits[i][topic].shown; !shown.empty())
                difference.shown[i].push_back(shown);
        }
        if (difference.projection.empty() && said.size() == rivals.size() && !said.contains(""))
            difference.projection = traits.front()[topic].projection;
    }
    return difference;
}

std::string rival_line(const spec::Node& node, std::vector<std::string> differences) {
    constexpr std::size_t most = 6;
    if (differences.size() > most) {
        differences.resize(most);
        differences.emplace_back("...");
    }
    return "\n    " + std::string(trim(spec::format(node, spec::short_format) + "  " +
                                       join(differences, " ")));
}

std::string advice_for(const spec::Node& node, const Difference& difference, const Naming& naming) {
    const Settings& settings = naming.settings();
    return fmt::format(
        "under modules:{}:{}, add `projections: {{{}: '{}-{}'}}`, raise `hash_length`, or "
        "`exclude` "
        "all but one",
        settings.set, name_of(settings.kind), node.name,
        naming.matcher().first(node, settings.projections)->text,
        difference.projection.empty() ? "{hash:7}" : difference.projection);
}

}  // namespace

void refuse_clashes(const std::vector<store::Install>& installs, Naming& naming) {
    std::map<std::string, Rivals> by_file;
    for (const store::Install& install : installs)
        by_file[naming.place(install).file].push_back(install.node);

    std::string report;
    std::string advice;
    for (const auto& [file, rivals] : by_file) {
        if (const auto inside = by_file.lower_bound(file + '/');
            inside != by_file.end() && inside->first.starts_with(file + '/')) {
            report += fmt::format("\n  {}{}{}", file, rival_line(*rivals.front(), {"as a file"}),
                                  rival_line(*inside->second.front(), {"as a folder"}));
        }
        if (rivals.size() == 1) continue;
        const Difference difference = difference_of(rivals);
        report += "\n  " + file;
        for (std::size_t i = 0; i < rivals.size(); ++i)
            report += rival_line(*rivals[i], difference.shown[i]);
        if (advice.empty()) advice = advice_for(*rivals.front(), difference, naming);
    }
    if (report.empty()) return;
    throw Error("no module was changed, because installs would share these names:" + report,
                advice.empty() ? "give one of them another projection" : advice);
}

}  // namespace weft::modules

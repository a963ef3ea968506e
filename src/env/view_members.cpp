#include "env/view_members.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "base/terminal.hpp"
#include "spec/format.hpp"
#include "spec/path_format.hpp"
#include "store/layout.hpp"

namespace weft::env {
namespace {

// What a view must know of a recipe. It was noted at the end of the build.
struct Traits {
    bool has_hook = false;
    bool is_runtime = false;
    std::string extendee;  // a hash
};

Traits traits_of(const spec::NodePtr& node, const store::Store& store, const Recorder& record) {
    const auto noted = [](const std::string& text) {
        const auto document = nlohmann::json::parse(text, nullptr, false);
        return document.contains("view") ? document["view"] : nlohmann::json();
    };
    const auto file = store.metadata(*node) / store::run_environment_file;
    auto traits = noted(read_file_if_exists(file).value_or(""));
    try {
        if (!traits.is_object()) traits = noted(record(node));
    } catch (const Error& error) {
        warn(fmt::format("{} is linked without its recipe: {}", node->name, error.what()));
    }
    if (!traits.is_object()) return {};
    return {traits.value("hook", false), traits.value("runtime", false),
            traits.value("extendee", "")};
}

// An extension lies where the package that it extends does.
fs::path projected(const ViewSettings& view, const spec::Node& node, const Traits& traits,
                   const spec::Provides& provides) {
    const spec::Node* placed = &node;
    for (const auto& edge : node.dependencies) {
        if (edge.node->hash == traits.extendee) placed = edge.node.get();
    }
    for (const auto& [when, pattern] : view.projections) {
        if (!placed->satisfies(when, provides)) continue;
        fs::path folder;
        for (const std::string& written : spec::folders_of(pattern)) {
            const std::string part = spec::as_file_name(spec::format(*placed, written));
            if (part == "..") {
                throw Error(fmt::format("the projection '{}' leads out of the view", pattern));
            }
            if (!part.empty() && part != ".") folder /= part;
        }
        return folder;
    }
    return {};
}

void refuse_namesakes(const std::vector<Member>& members) {
    std::map<std::pair<fs::path, std::string>, const spec::Node*> seen;
    for (const Member& member : members) {
        const auto [other, is_new] =
            seen.try_emplace({member.folder, member.node->name}, member.node.get());
        if (is_new) continue;
        throw Error(fmt::format("{} and {} would lie in the same folder",
                                spec::format(*other->second, spec::short_format),
                                spec::format(*member.node, spec::short_format)),
                    "keep one with `concretizer:unify: true` or the view's `exclude`, or part them "
                    "with `projections: {all: '{name}-{version}-{hash:7}'}`");
    }
}

}  // namespace

Membership members_of(const ViewSettings& view, const std::vector<spec::NodePtr>& roots,
                      const store::Store& store, const Recorder& record,
                      const spec::Provides& provides) {
    auto nodes = spec::postorder({roots.rbegin(), roots.rend()}, view.follow);
    std::ranges::reverse(nodes);

    std::erase_if(nodes, [&](const spec::NodePtr& node) {
        const auto matches = [&](const spec::Spec& wanted) {
            return node->satisfies(wanted, provides);
        };
        return (!view.select.empty() && std::ranges::none_of(view.select, matches)) ||
               std::ranges::any_of(view.exclude, matches);
    });
    auto built = nodes;
    std::erase_if(built, [&](const auto& node) { return node->external || !store.has(*node); });
    record.prepare(built);

    Membership result;
    std::map<std::string, const spec::Node*> newest_runtimes;
    for (const auto& node : nodes) {
        if (!store.has(*node)) {
            result.is_complete = false;
        } else if (node->external) {
            result.externals.push_back(node);
        } else {
            const Traits traits = traits_of(node, store, record);
            result.members.push_back({node, store.prefix(*node),
                                      projected(view, *node, traits, provides), traits.has_hook});
            if (!traits.is_runtime) continue;
            const spec::Node*& newest = newest_runtimes[node->name];
            if (newest == nullptr || newest->version.key() < node->version.key()) {
                newest = node.get();
            }
        }
    }
    // A compiler's newest runtime serves what its older ones built.
    std::erase_if(result.members, [&](const Member& member) {
        const auto newest = newest_runtimes.find(member.node->name);
        return newest != newest_runtimes.end() && newest->second != member.node.get();
    });
    refuse_namesakes(result.members);
    return result;
}

}  // namespace weft::env

#include "cli/installs/installed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"
#include "spec/format.hpp"

namespace weft::cli {
namespace {

Error no_match(const store::Store& store, const spec::Spec& wanted) {
    const auto message = fmt::format("no installed package matches {}", wanted.str());
    if (auto namesakes = store.named(wanted.name); !namesakes.empty()) {
        sort_installs(namesakes);
        return Error(message + "; these are installed:" + listed(namesakes));
    }
    const auto installs = store.all();
    std::vector<std::string_view> names;
    for (const auto& install : installs) {
        if (names.empty() || names.back() != install.node->name)
            names.push_back(install.node->name);
    }
    const auto guess = wanted.name.empty() ? "" : did_you_mean(wanted.name, names);
    return Error(message, guess.empty() ? "`weft find -l` lists what is installed" : guess);
}

// The direct dependencies of `node` that some other of `installs` does not have: what tells apart
// two builds that look the same.
std::string telling_dependencies(const spec::Node& node,
                                 const std::vector<store::Install>& installs) {
    std::string text;
    for (const auto& edge : node.dependencies) {
        const auto lacks_it = [&](const store::Install& other) {
            return other.node->name == node.name && other.node->version == node.version &&
                   other.node->variants == node.variants &&
                   std::ranges::none_of(other.node->dependencies, [&](const auto& theirs) {
                       return theirs.node->hash == edge.node->hash;
                   });
        };
        if (std::ranges::any_of(installs, lacks_it)) {
            text += " ^" + spec::format(*edge.node, spec::short_format);
        }
    }
    return text;
}

}  // namespace

void sort_installs(std::vector<store::Install>& installs) {
    std::ranges::sort(installs, {}, [](const store::Install& install) {
        return std::tie(install.node->name, install.node->version.key(), install.node->hash);
    });
    const auto same = [](const auto& a, const auto& b) { return a.node->hash == b.node->hash; };
    installs.erase(std::unique(installs.begin(), installs.end(), same), installs.end());
}

std::vector<store::Install> some_installs(const store::Store& store, const spec::Spec& wanted) {
    auto installs = store.matching(wanted);
    if (installs.empty()) throw no_match(store, wanted);
    sort_installs(installs);
    return installs;
}

store::Install one_install(const store::Store& store, const spec::Spec& wanted,
                           const std::string& advice) {
    return only_install(some_installs(store, wanted), wanted, advice);
}

store::Install only_install(const std::vector<store::Install>& matches, const spec::Spec& wanted,
                            const std::string& advice) {
    if (matches.size() == 1) return matches.front();
    throw Error(fmt::format("{} matches {} installed packages:{}", wanted.str(), matches.size(),
                            listed(matches)),
                fmt::format("name one by its hash, as in /{}{}",
                            matches.front().node->hash.substr(0, 7), advice));
}

std::string listed(const std::vector<store::Install>& installs) {
    std::string text;
    for (const auto& install : installs) {
        text += "\n  " +
                spec::format(*install.node, "{hash:7} {name}{@version}{compiler_flags}{variants}") +
                telling_dependencies(*install.node, installs);
    }
    return text;
}

std::vector<spec::NodePtr> nodes_of(const std::vector<store::Install>& installs) {
    std::vector<spec::NodePtr> nodes;
    nodes.reserve(installs.size());
    for (const auto& install : installs) nodes.push_back(install.node);
    return nodes;
}

}  // namespace weft::cli

#include "cli/installs/installed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"
#include "spec/format.hpp"
#include "store/locks.hpp"
#include "store/unfinished.hpp"

namespace weft::cli {
namespace {

std::string local_time_text(std::time_t time) {
    std::tm local{};
    std::array<char, 64> text{};
    if (localtime_r(&time, &local) != nullptr)
        std::strftime(text.data(), text.size(), "%F %T", &local);
    return text.data();
}

// Whatever it is making: what is missing may be waiting for that. Empty if none is at work.
std::string weft_at_work(const store::Store& store) {
    try {
        for (const std::string& hash : store::unfinished_hashes(store.root())) {
            if (!store::is_being_made(store.root(), hash)) continue;
            return store::who_makes(store, {.hash = hash}) + " has not finished yet";
        }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it was only for a hint
    }
    return {};
}

Error no_match(const store::Store& store, const spec::Spec& wanted) {
    const auto message = fmt::format("no installed package matches {}", wanted.str());
    const std::string at_work = weft_at_work(store);
    if (auto namesakes = store.named(wanted.name); !namesakes.empty()) {
        sort_installs(namesakes);
        return Error(message + "; these are installed:" + listed(namesakes), at_work);
    }
    const auto installs = store.all();
    std::vector<std::string_view> names;
    for (const auto& install : installs) {
        if (names.empty() || names.back() != install.node->name)
            names.push_back(install.node->name);
    }
    const auto guess = wanted.name.empty() ? "" : did_you_mean(wanted.name, names);
    if (!at_work.empty()) return Error(message, guess.empty() ? at_work : guess + " " + at_work);
    return Error(message, guess.empty() ? "`weft find -l` lists what is installed" : guess);
}

// The direct dependencies of `node` that one of its twins does not have: what tells them apart.
std::string telling_dependencies(const spec::Node& node,
                                 const std::vector<const spec::Node*>& twins) {
    std::string text;
    for (const auto& edge : node.dependencies) {
        const auto lacks_it = [&](const spec::Node* twin) {
            return std::ranges::none_of(twin->dependencies, [&](const auto& theirs) {
                return theirs.node->hash == edge.node->hash;
            });
        };
        if (std::ranges::any_of(twins, lacks_it)) {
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

std::string listed(const std::vector<store::Install>& installs, std::string_view external_note) {
    const auto build_of = [](const spec::Node& node) {
        return spec::format(node, "{name}{@version}{variants}");
    };
    std::map<std::string, std::vector<const spec::Node*>> twins;
    for (const auto& install : installs)
        twins[build_of(*install.node)].push_back(install.node.get());

    std::vector<std::string> looks;
    std::map<std::string, int> times_seen;
    looks.reserve(installs.size());
    for (const auto& install : installs) {
        const spec::Node& node = *install.node;
        looks.push_back(spec::format(node, "{name}{@version}{compiler_flags}{variants}") +
                        telling_dependencies(node, twins[build_of(node)]));
        if (node.external) looks.back() += fmt::format(" ({})", external_note);
        ++times_seen[looks.back()];
    }
    std::string text;
    for (std::size_t at = 0; at < installs.size(); ++at) {
        text += fmt::format("\n  {:.7} {}", installs[at].node->hash, looks[at]);
        if (installs[at].time != 0 && times_seen[looks[at]] > 1)
            text += fmt::format(" (installed {})", local_time_text(installs[at].time));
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

#include "store/verify.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/context/context.hpp"
#include "cli/environments/in_environment.hpp"
#include "cli/installs/installed.hpp"
#include "cli/installs/installing.hpp"
#include "cli/output/json.hpp"

namespace weft::cli {
namespace {

using State = store::Verdict::State;

struct Checked {
    store::Install install;
    store::Verdict verdict;
};

const char* word_for(store::Damage::Kind kind) {
    return std::array{"missing", "changed", "added", "unreadable"}.at(
        static_cast<std::size_t>(kind));
}

std::vector<Checked> verify_all(const store::Store& store,
                                const std::vector<store::Install>& installs) {
    constexpr int most_readers = 16;
    std::vector<Checked> results(installs.size());
    in_parallel(installs.size(), usable_cpus(most_readers), [&](std::size_t i) {
        results[i] = {installs[i], store::verify(store, installs[i].node)};
    });
    return results;
}

void print_verdicts_as_json(const store::Store& store, const std::vector<Checked>& results) {
    constexpr std::array states{"whole", "damaged", "no manifest", "changing"};
    auto list = Json::array();
    for (const auto& [install, verdict] : results) {
        auto files = Json::object();
        for (const auto& [kind, name] : verdict.damage) files[name] = word_for(kind);
        list.push_back({{"name", install.node->name},
                        {"hash", install.node->hash},
                        {"prefix", store.prefix(*install.node)},
                        {"state", states.at(static_cast<std::size_t>(verdict.state))},
                        {"files", files}});
    }
    print_json(list);
}

void print_damage(const store::Store& store, const std::vector<Checked>& results) {
    for (const auto& [install, verdict] : results) {
        if (verdict.damage.empty()) continue;
        const spec::Node& node = *install.node;
        fmt::print("{} {}@{} {}\n", node.hash.substr(0, 7), node.name, node.version.str(),
                   store.prefix(node).string());
        for (const auto& [kind, name] : verdict.damage)
            fmt::print("  {:<10} {}\n", word_for(kind), name);
    }
    std::fflush(stdout);
}

void summarise_verdicts(const std::vector<Checked>& results) {
    const auto count = [&](State state) {
        return std::ranges::count(results, state,
                                  [](const Checked& each) { return each.verdict.state; });
    };
    std::string text =
        fmt::format("checked {}: {} whole", plural(results.size(), "install"), count(State::whole));
    for (const auto& [state, words] : {std::pair{State::damaged, "damaged"},
                                       {State::no_manifest, "with no manifest to check"},
                                       {State::changing, "being changed by another weft"}}) {
        if (count(state) > 0) text += fmt::format(", {} {}", count(state), words);
    }
    info(text);
}

// A file that is closed to this user may well be whole, and one that was added is someone's work.
bool needs_repair(const Checked& each, bool is_named) {
    using enum store::Damage::Kind;
    return !each.install.is_upstream &&
           std::ranges::any_of(each.verdict.damage, [&](const store::Damage& damage) {
               return damage.kind != unreadable && (is_named || damage.kind != added);
           });
}

void repair(Context& context, std::vector<Checked>& results, bool are_named,
            build::InstallOptions options) {
    std::vector<spec::NodePtr> roots;
    for (Checked& each : results) {
        if (!needs_repair(each, are_named)) continue;
        if (!context.store().has(*each.install.node)) {
            store::restore_receipt(context.store(), each.install);
            each.verdict = store::verify(context.store(), each.install.node);
            if (!needs_repair(each, are_named)) continue;
        }
        roots.push_back(each.install.node);
        if (!each.install.is_explicit) options.implicit.insert(each.install.node->hash);
    }
    if (roots.empty()) return;
    options.overwrite = options.repairs = true;
    install_roots(context, roots, context.configured_packages(), {}, std::move(options));
    for (Checked& each : results) {
        if (needs_repair(each, are_named))
            each.verdict = store::verify(context.store(), each.install.node);
    }
}

int run_verify(Arguments& args, Context& context) {
    std::vector<std::string> words;
    bool local = false;
    bool json = false;
    bool mend = false;
    build::InstallOptions options{.local = {.jobs = 0}};
    args.example("weft verify --repair openmpi");
    args.flag(
        "-a,--all", [] {}, "every install that matches, as is always done");
    args.flag("-l,--local", local, "pass over those of upstreams");
    args.flag("-j,--json", json, "print each install's state");
    args.flag("--repair", mend, "install what is damaged again, from a binary cache if one has it");
    args.flag(
        "--no-cache",
        [&] {
            options.binaries.for_roots = options.binaries.for_dependencies = build::CacheUse::never;
        },
        "repair from source");
    args.exclusive({"--json", "--repair"});
    args.positional("INSTALLED_SPEC", words, "by default, all; in an environment, all of that");
    args.parse();
    if (!words.empty()) args.refuse_absent(words.front());
    if (!words.empty() && words.front() == "manifest") words.erase(words.begin());  // as in Spack

    auto installs = words.empty() ? visible_installs(context) : std::vector<store::Install>();
    for (const spec::Spec& wanted : spec::Spec::parse_arguments(words))
        std::ranges::move(some_installs(context, wanted), std::back_inserter(installs));
    sort_installs(installs);
    std::erase_if(installs, [&](const store::Install& each) {
        return each.node->external || (local && each.is_upstream);
    });

    auto results = verify_all(context.store(), installs);
    json ? print_verdicts_as_json(context.store(), results)
         : print_damage(context.store(), results);
    if (mend) repair(context, results, !words.empty(), std::move(options));
    if (!json) summarise_verdicts(results);
    const bool is_damaged = std::ranges::any_of(
        results, [](const Checked& each) { return each.verdict.state == State::damaged; });
    if (is_damaged && !json && !mend)
        info("--repair installs them again, and undoes every edit in them");
    return is_damaged ? 1 : 0;
}

}  // namespace

extern const Command verify_command{"verify", "check installed files, and repair them", run_verify};

}  // namespace weft::cli

#include "cli/installs/gathering.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <algorithm>
#include <list>
#include <set>

#include "base/layout.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cli/context/context.hpp"
#include "cli/context/virtuals.hpp"
#include "cli/context/workers.hpp"
#include "cli/environments/in_environment.hpp"
#include "config/mirrors.hpp"
#include "config/settings.hpp"
#include "config/source_archive.hpp"
#include "env/environment.hpp"
#include "env/lock.hpp"
#include "source/fetcher.hpp"
#include "source/wire.hpp"

namespace weft::cli {
namespace {

constexpr std::size_t max_fetchers = 8;

// A lock that lags behind its manifest would make a mirror look whole when it is not.
std::vector<spec::NodePtr> whole_lock(Context& context, const env::Environment& environment) {
    const auto locked = env::read_lock(environment.lock_file());
    const env::RootFinder finder(locked);
    for (const auto& group : groups_in(context)) {
        for (const auto& wanted : group.specs) {
            if (finder.find(group, wanted) != nullptr) continue;
            throw Error(wanted.origin, wanted.spec.str() + " is not in the lock file",
                        "run `weft concretize` first");
        }
    }
    return env::nodes_of(locked);
}

// Nothing unless every spec in `words` has a match.
std::vector<spec::NodePtr> matches_in_lock(const env::Environment& environment,
                                           const std::vector<std::string>& words,
                                           const spec::Provides& provides) {
    if (std::ranges::any_of(words, is_spec_file)) return {};
    const auto nodes = spec::postorder(env::nodes_of(env::read_lock(environment.lock_file())));
    std::vector<spec::NodePtr> matches;
    for (const auto& wanted : spec::Spec::parse_arguments(words)) {
        const auto before = matches.size();
        std::ranges::copy_if(nodes, std::back_inserter(matches),
                             [&](const auto& node) { return node->satisfies(wanted, provides); });
        if (matches.size() == before) return {};
    }
    return matches;
}

// Each once, though several builds of a version use it.
std::vector<source::Source> distinct_sources(Context& context,
                                             const std::vector<spec::NodePtr>& nodes,
                                             Gathered& gathered) {
    if (nodes.empty()) return {};
    auto answers = recipe_worker(context).sources(nodes);
    std::vector<source::Source> sources;
    std::set<std::string> seen;
    for (const auto& node : nodes) {
        auto& answer = answers.at(node->hash);
        if (const auto* failure = std::get_if<build::RecipeFailed>(&answer)) {
            gathered.lacks.push_back(
                {node->name + '-' + node->version.str(), {failure->message, "", true}});
            continue;
        }
        for (auto& each : std::get<0>(answer)) {
            each.destination.clear();
            source::Job alone{{each}};
            alone.sources.front().origin.clear();  // two directives may give one file
            if (seen.insert(source::encode(alone)).second) sources.push_back(each);
        }
    }
    return sources;
}

struct Fetching {
    Fetching(const std::filesystem::path& program, const source::Job& job)
        : name(job.sources.front().name), fetcher(program, job) {}

    std::string name;
    source::Fetcher fetcher;
};

void follow_fetching(Fetching& fetching, source::Purpose purpose, Gathered& gathered) {
    const bool is_quiet = purpose == source::Purpose::verify;
    for (auto& event : fetching.fetcher.read()) {
        if (const auto* warning = std::get_if<source::Warning>(&event)) {
            if (!is_quiet) warn(warning->message);
        } else if (auto* failure = std::get_if<source::Failure>(&event)) {
            gathered.lacks.push_back({fetching.name, std::move(*failure)});
        } else if (auto* fetched = std::get_if<source::Fetched>(&event)) {
            if (fetched->was_there) {
                ++gathered.were_there;
                continue;
            }
            if (!is_quiet) info(fmt::format("{} from {}", fetched->name, fetched->from));
            gathered.fetched.push_back(std::move(*fetched));
        }
    }
}

}  // namespace

source::Job fetching_job(Context& context) {
    source::Job job;
    job.timeout_seconds = context.settings().connect_timeout;
    job.places.cache = context.settings().source_cache;
    job.places.offline = context.offline();
    const config::SourceArchive archive = config::read_source_archive(context.scopes());
    job.places.suites = {archive.suites, archive.components, archive.url,
                         context.settings().misc_cache / "source-archive"};
    for (const auto& mirror : context.mirrors()) {
        if (mirror.source && !mirror.fetch.url.empty())
            job.places.mirrors.push_back(mirror.fetch.url);
    }
    return job;
}

std::vector<spec::NodePtr> nodes_to_gather(Context& context, const std::vector<std::string>& words,
                                           bool with_dependencies, const SolveOptions& options) {
    std::vector<spec::NodePtr> nodes;
    if (words.empty()) {
        nodes = whole_lock(context, context.required_environment());
    } else {
        if (const auto* environment = context.environment())
            nodes = matches_in_lock(*environment, words, provides_in(context));
        if (nodes.empty()) nodes = concretize(context, words, options);
    }
    if (with_dependencies || words.empty()) nodes = spec::postorder(nodes);
    std::erase_if(nodes, [](const spec::NodePtr& node) { return node->external.has_value(); });
    return nodes;
}

Gathered gather(Context& context, const std::vector<spec::NodePtr>& nodes, const source::Job& job) {
    Gathered gathered;
    const auto sources = distinct_sources(context, nodes, gathered);
    std::list<Fetching> running;
    for (auto next = sources.begin(); next != sources.end() || !running.empty();) {
        for (; next != sources.end() && running.size() < max_fetchers; ++next) {
            source::Job one = job;
            one.sources = {*next};
            running.emplace_back(context.layout().source_program(), one);
        }
        std::vector<pollfd> watched;
        watched.reserve(running.size());
        for (const auto& each : running) watched.push_back({each.fetcher.poll_fd(), POLLIN, 0});
        ::poll(watched.data(), watched.size(), -1);
        for (auto& each : running) follow_fetching(each, job.purpose, gathered);
        running.remove_if([](const Fetching& each) { return each.fetcher.done(); });
    }
    std::ranges::stable_sort(gathered.lacks, {}, &Gathered::Lack::name);
    return gathered;
}

int report_gathered(const Gathered& gathered, const std::string& folder) {
    for (const auto& lack : gathered.lacks) print_error(lack.failure.message, lack.failure.hint);
    info(fmt::format("{}: {} added, {} already there, {} failed", folder, gathered.fetched.size(),
                     gathered.were_there, gathered.lacks.size()));
    return gathered.lacks.empty() ? 0 : 1;
}

}  // namespace weft::cli

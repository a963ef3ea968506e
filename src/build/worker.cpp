#include "build/worker.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <unordered_set>

#include "base/file.hpp"
#include "base/text.hpp"
#include "build/environment.hpp"
#include "build/plan.hpp"
#include "build/recipe_record.hpp"
#include "config/packages.hpp"
#include "recipe/index.hpp"
#include "recipe/quote.hpp"
#include "spec/json.hpp"

namespace weft::build {
namespace {

using nlohmann::json;

constexpr int protocol_version = 1;
constexpr int events_fd = 102;

// The nodes that no other of them depends on, whose graphs hold all the rest.
std::vector<spec::NodePtr> topmost(std::vector<spec::NodePtr> nodes) {
    std::unordered_set<std::string> below;
    for (const auto& node : spec::postorder(nodes)) {
        for (const auto& edge : node->dependencies) below.insert(edge.node->hash);
    }
    std::erase_if(nodes, [&](const auto& node) { return below.contains(node->hash); });
    return nodes;
}

// What the settings lay over the node's recipe; null if nothing.
json site_part(const spec::Node& node, const config::Packages& packages) {
    json part;
    const config::Package* settings = packages.find(node.name);
    if (settings == nullptr) return part;
    for (const auto& [name, value] : settings->attributes)
        part["attributes"][name] = json::parse(value);
    for (const auto& source : settings->sources) {
        if (source.version != node.version) continue;
        part["source"] = json::parse(source.fetch);
        part["source"]["origin"] = source.origin.str();
    }
    return part;
}

json job_for(const std::vector<spec::NodePtr>& nodes, const recipe::Index& recipes,
             const config::Packages& packages, const store::Store& store) {
    json job{{"version", protocol_version},
             {"store", store.root().string()},
             {"prefixes", json::object()},
             {"patch_owners", json::object()}};
    for (const auto& root : topmost(nodes))
        job["specs"].push_back(json::parse(spec::to_json(root)));
    for (const auto& node : spec::postorder(nodes)) {
        if (!node->external) job["prefixes"][node->hash] = store.prefix(*node).string();
        if (auto part = site_part(*node, packages); !part.is_null())
            job["site"][node->hash] = std::move(part);
    }
    for (const auto& node : nodes) {
        job["hashes"].push_back(node->hash);
        if (!node->patches.empty())
            job["patch_owners"][node->name] = recipes.patch_owners(node->name);
    }
    return job;
}

// What every job that sets up a build's environment has.
json build_part(const config::BuildRules& rules, int jobs, bool dirty) {
    return {{"jobs", jobs},
            {"dirty", dirty},
            {"keep_werror", rules.keep_werror},
            {"shared_linking", rules.shared_linking},
            {"bind", rules.bind},
            {"missing_libraries", rules.missing_libraries},
            {"language", rules.language},
            {"license_dir", rules.license_dir.string()}};
}

json stage_part(const recipe::Python& python, const fs::path& stage) {
    return {{"stage", stage.string()}, {"wrapper", python.layout().compiler_wrapper().string()}};
}

weft::Command command_for(const recipe::Python& python, std::string_view name, const fs::path& job,
                          bool dirty) {
    Environ variables = dirty ? current_environ() : clean_environment(current_environ());
    // A Python from a site's module may not start without it. The worker drops it before it builds.
    if (const auto path = get_env("LD_LIBRARY_PATH")) variables["LD_LIBRARY_PATH"] = *path;
    return python.command(name, {job.string()}, std::move(variables));
}

weft::Command command_in_stage(const recipe::Python& python, std::string_view name, json job,
                               const fs::path& stage, const Fd& events) {
    job.update(stage_part(python, stage));
    job["events"] = events_fd;
    write_file(stage / "job.json", job.dump());

    auto command = command_for(python, name, stage / "job.json", job.value("dirty", false));
    command.cwd = stage;
    command.fds.push_back({events.get(), events_fd});
    return command;
}

std::string ask(const recipe::Python& python, std::string_view name, const json& job) {
    auto answer = capture(command_for(python, name, "/dev/stdin", false), {.input = job.dump()});
    if (!answer.status.ok() || !json::accept(answer.out)) {
        throw Error(fmt::format("the Python worker `{}` failed with {}\n{}", name,
                                answer.status.str(), trim(answer.err)));
    }
    return std::move(answer.out);
}

RecipeFailed to_failure(const json& error) {
    const Origin where{error.value("file", ""), error.value("line", 0)};
    const auto message = error.value("message", "the recipe failed");
    return {where.file.empty()
                ? message
                : fmt::format("{}\n  at {}{}", message, where.str(), recipe::quoted_line(where)),
            error.value("command", false)};
}

source::Source to_source(const json& source, const spec::Node& node) {
    return {.name = source.at("name"),
            .package = node.name,
            .urls = source.value("urls", std::vector<std::string>()),
            .checksum = source.value("checksum", ""),
            .extension = source.value("extension", ""),
            .expand = source.value("expand", true),
            .strip = source.value("strip", true),
            .manual = source.value("manual", ""),
            .origin = source.value("origin", ""),
            .git = source.value("git", ""),
            .commit = source.value("commit", ""),
            .tag = source.value("tag", ""),
            .branch = source.value("branch", ""),
            .submodules = source.value("submodules", std::vector<std::string>()),
            .submodules_delete = source.value("submodules_delete", std::vector<std::string>()),
            .sparse_paths = source.value("sparse_paths", std::vector<std::string>()),
            .history = source.value("history", false),
            .destination = source.at("folder").get<std::string>()};
}

}  // namespace

std::map<std::string, Worker::Sources> Worker::sources(
    const std::vector<spec::NodePtr>& nodes) const {
    const auto answer =
        json::parse(ask(recipes_.python(), "sources", job_for(nodes, recipes_, packages_, store_)));
    std::map<std::string, Sources> result;
    for (const auto& node : nodes) {
        const auto& entry = answer.at("nodes").at(node->hash);
        if (entry.contains("error")) {
            result[node->hash] = to_failure(entry["error"]);
            continue;
        }
        std::vector<source::Source> sources;
        for (const auto& source : entry.at("sources")) sources.push_back(to_source(source, *node));
        result[node->hash] = std::move(sources);
    }
    return result;
}

std::string Worker::run_environments(const std::vector<spec::NodePtr>& nodes) const {
    return ask(recipes_.python(), "runenv", job_for(nodes, recipes_, packages_, store_));
}

std::vector<spec::NodePtr> Worker::withheld(std::vector<spec::NodePtr> nodes, Form form) const {
    if (nodes.empty()) return nodes;
    auto job = job_for(nodes, recipes_, packages_, store_);
    job["form"] = form == Form::source ? "source" : "binary";
    const auto hashes =
        json::parse(ask(recipes_.python(), "withheld", job)).get<std::unordered_set<std::string>>();
    std::erase_if(nodes, [&](const auto& node) { return !hashes.contains(node->hash); });
    return nodes;
}

void Worker::add_to_view(const std::vector<spec::NodePtr>& nodes, const std::string& view) const {
    auto job = job_for(nodes, recipes_, packages_, store_);
    job["view"] = json::parse(view);
    ask(recipes_.python(), "view", job);
}

Environ Worker::build_environment(const spec::NodePtr& node, const fs::path& stage,
                                  const BuildSettings& settings) const {
    auto job = job_for({node}, recipes_, packages_, store_);
    job.update(build_part(rules_, settings.jobs, settings.dirty));
    job.update(stage_part(recipes_.python(), stage));
    const auto answer =
        capture(command_for(recipes_.python(), "buildenv", "/dev/stdin", settings.dirty),
                {.input = job.dump()});
    if (!answer.status.ok())
        throw Error(fmt::format("cannot set up the build of {}\n{}", node->name, trim(answer.err)));
    Environ variables;
    for (const auto entry : split(answer.out, '\0')) {
        if (const auto pair = split_once(entry, '=')) variables.emplace(pair->first, pair->second);
    }
    return variables;
}

weft::Command Worker::build(const spec::NodePtr& node, const fs::path& stage,
                            const BuildSettings& settings, const Fd& events) const {
    auto job = job_for({node}, recipes_, packages_, store_);
    job.update(build_part(rules_, settings.jobs, settings.dirty));
    job["tests"] = settings.run_tests;
    job["patch"] = !settings.skip_patch;
    job["stop"] = {{"before", settings.stop.before}, {"after", settings.stop.after}};
    write_recipe_record(stage, *node, recipes_);
    return command_in_stage(recipes_.python(), "build", std::move(job), stage, events);
}

weft::Command Worker::unpack(const spec::NodePtr& node, const fs::path& stage, bool patch,
                             const Fd& events) const {
    auto job = job_for({node}, recipes_, packages_, store_);
    job["patch"] = patch;
    job["has_dependencies"] = missing_dependencies(node, store_).empty();
    return command_in_stage(recipes_.python(), "unpack", std::move(job), stage, events);
}

weft::Command Worker::test(const spec::NodePtr& node, const fs::path& stage,
                           const TestSettings& settings, const Fd& events) const {
    auto job = job_for({node}, recipes_, packages_, store_);
    job.update(build_part(rules_, settings.jobs, settings.dirty));
    job["fail_fast"] = settings.fail_fast;
    return command_in_stage(recipes_.python(), "test", std::move(job), stage, events);
}

spec::NodePtr Worker::node_in(const fs::path& stage) {
    const fs::path file = stage / "job.json";
    const auto job = json::parse(read_file_if_exists(file).value_or(""), nullptr, false);
    if (!job.is_object() || job.value("version", 0) != protocol_version) return nullptr;
    return spec::from_json(job.at("specs").at(0).dump(), file);
}

std::vector<BuildEvent> Worker::read_events(std::string_view lines) {
    std::vector<BuildEvent> events;
    for (const auto line : split_lines(lines)) {
        const auto event = json::parse(line, nullptr, false);
        if (!event.is_object()) continue;
        const auto kind = event.value("event", "");
        if (kind == "phase") events.emplace_back(PhaseBegan{event.value("name", "")});
        if (kind == "stop") events.emplace_back(BuildStopped{event.value("where", "")});
        if (kind == "error") events.emplace_back(to_failure(event));
        if (kind == "warning") events.emplace_back(BuildWarned{event.value("message", "")});
        if (kind == "part") {
            events.emplace_back(PartEnded{event.value("name", ""), event.value("status", ""),
                                          event.value("message", "")});
        }
    }
    return events;
}

std::vector<std::string> recipes_with_tests(const recipe::Index& recipes,
                                            const std::vector<std::string>& names) {
    return json::parse(ask(recipes.python(), "tested", names));
}

}  // namespace weft::build

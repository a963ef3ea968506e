#include "build/binaries.hpp"

#include <fmt/core.h>

#include <map>

#include "base/terminal.hpp"
#include "base/text.hpp"
#include "build/develop.hpp"
#include "build/stage.hpp"
#include "cache/supply.hpp"
#include "store/replacing.hpp"

namespace weft::build {
namespace {

class Unpacking final : public Task {
public:
    explicit Unpacking(std::unique_ptr<cache::Service::Call> call) : call_(std::move(call)) {}

    [[nodiscard]] int poll_fd() const override { return call_->poll_fd(); }

    News advance() override {
        cache::Report report = call_->advance();
        News news{.phases = std::move(report.phases),
                  .bytes = report.bytes,
                  .total_bytes = report.total_bytes,
                  .warnings = std::move(report.warnings),
                  .done = report.done};
        if (const auto& error = report.error) {
            news.failure = Failure{error->what(), error->hint()};
            if (error->hint().empty()) news.failure->hint = "--no-cache builds it from source";
        }
        return news;
    }

private:
    std::unique_ptr<cache::Service::Call> call_;
};

}  // namespace

Binaries::Binaries(BinaryOptions options, const std::vector<spec::NodePtr>& roots,
                   std::set<std::string> from_source,
                   std::vector<std::filesystem::path> stage_roots)
    : options_(std::move(options)),
      changeable_(changeable_nodes(roots)),
      from_source_(std::move(from_source)),
      stage_roots_(std::move(stage_roots)) {
    for (const spec::NodePtr& root : roots) roots_.insert(root->hash);
}

CacheUse Binaries::use_for(const spec::Node& node) const {
    const CacheUse use =
        roots_.contains(node.hash) ? options_.for_roots : options_.for_dependencies;
    if (!options_.supply || !may_be_shared(node)) return CacheUse::never;
    return use == CacheUse::if_there && from_source_.contains(node.hash) ? CacheUse::never : use;
}

Plan Binaries::plan(const std::function<Plan(const Cached&)>& make) {
    const auto is_known = [&](const spec::Node& node) {
        return supply_ != nullptr && supply_->was_looked_for(node);
    };
    const auto may_be_cached = [&](const spec::Node& node) {
        const CacheUse use = use_for(node);
        return use == CacheUse::only ||
               (use == CacheUse::if_there && (!is_known(node) || supply_->offers(node)));
    };
    while (true) {
        Plan plan = make({may_be_cached, options_.with_build_dependencies});
        std::vector<spec::NodePtr> unknown;
        for (const Step& step : plan) {
            if (step.action == Step::Action::unpack && !is_known(*step.node))
                unknown.push_back(step.node);
        }
        if (unknown.empty()) {
            account_for_absences(plan);
            return plan;
        }
        if (supply_ == nullptr) supply_ = &options_.supply();
        supply_->look_for(unknown, options_.for_roots == CacheUse::only ||
                                       options_.for_dependencies == CacheUse::only);
    }
}

// One line for each cause, since one missing key stops a hundred packages.
void Binaries::account_for_absences(const Plan& plan) const {
    std::map<std::string, std::vector<std::string>> by_cause;
    std::string hint;
    bool is_fatal = false;
    for (const Step& step : plan) {
        const spec::Node& node = *step.node;
        if (!step.fills_prefix() || use_for(node) == CacheUse::never || supply_->offers(node))
            continue;
        const bool is_required = step.action == Step::Action::unpack;
        const Error* obstacle = supply_->obstacle(node);
        if (obstacle == nullptr && !is_required) continue;
        is_fatal |= is_required;
        by_cause[obstacle != nullptr ? obstacle->what() : "from any mirror: none has that hash"]
            .push_back(node.name + '/' + node.hash.substr(0, 7));
        if (obstacle != nullptr && hint.empty()) hint = obstacle->hint();
    }
    std::vector<std::string> lines;
    lines.reserve(by_cause.size());
    for (const auto& [cause, names] : by_cause)
        lines.push_back(fmt::format("cannot install {} {}", join(names, ", "), cause));
    if (is_fatal)
        throw Error(join(lines, "\n"), hint.empty() ? "see `weft buildcache list -l`" : hint);
    for (const std::string& line : lines) warn(line);
    if (!lines.empty()) info("building from source instead" + (hint.empty() ? "" : "; " + hint));
}

std::unique_ptr<Task> Binaries::unpack(const spec::NodePtr& node, const store::Store& store) {
    if (scratch_.empty()) scratch_ = choose_stage_root(stage_roots_);
    if (store.has(*node)) store.replacement(*node).set_aside();
    store.make_prefix(*node);
    return std::make_unique<Unpacking>(supply_->unpack(node, store, scratch_));
}

}  // namespace weft::build

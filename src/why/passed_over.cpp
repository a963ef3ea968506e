#include "why/passed_over.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "solve/condense.hpp"
#include "solve/request.hpp"
#include "why/why_not.hpp"

namespace weft::why {
namespace {

using solve::about;
using spec::Node;
using spec::Spec;

constexpr int most_solves = 4;
constexpr std::size_t most_reasons = 3;
constexpr std::string_view how_to_insist = "use `require` to insist";

// The built-in defaults stand in no file.
bool is_configured(const Origin& origin) {
    return origin.line > 0;
}

// The switches that are on in `copy`, and that its replacement has off with nobody asking.
std::string features_lost(const Graph& graph, const Node& node, const Node& copy) {
    const std::vector<solve::Cause> demands = graph.demands(node);
    Spec lost;
    for (const spec::Variant& variant : copy.variants) {
        const spec::Variant* now = node.variant(variant.name);
        if (now != nullptr && variant.str().starts_with('+') && now->values != variant.values &&
            std::ranges::none_of(demands, [&](auto& d) { return asks_for(d, node, variant.name); }))
            lost.variants.push_back(variant);
    }
    return lost.empty() ? "" : "the new build lacks its " + lost.str();
}

class Review {
public:
    Review(const solve::Problem& problem, const solve::Solution& solution)
        : problem_(problem), settings_(problem.packages), solution_(solution) {}

    std::vector<Notice> run() {
        // Dependencies first, so that what follows from one loss is not reported as another.
        for (const spec::NodePtr& node : spec::postorder(solution_.roots)) {
            review_preferences(*node);
            if (!is_new(*node)) continue;
            review_copies(*node);
            review_switches(*node);
            for (const spec::Dependency& edge : node->dependencies) {
                for (const std::string& name : edge.virtuals) {
                    if (virtuals_.insert(name).second) review_provider(name, *edge.node);
                }
            }
        }
        return std::move(notices_);
    }

private:
    const Graph& graph() {
        if (!graph_) graph_.emplace(site_.emplace(problem_), solution_);
        return *graph_;
    }

    [[nodiscard]] bool is_new(const Node& node) const {
        const auto is_in = [&](const auto& list) {
            return list && std::ranges::count(list(node.name), node.hash, &Node::hash) > 0;
        };
        return !node.external && !is_in(problem_.installed) &&
               (problem_.concretizer.reuse == config::Concretizer::Reuse::none ||
                !is_in(problem_.cached));
    }

    bool is_solved(const Node& node) {
        return std::ranges::count(graph().solved(), node.hash, &Node::hash) > 0;
    }

    bool is_asked_for(const Node& node) {
        return std::ranges::any_of(graph().demands(node), &solve::Cause::is_asked);
    }

    // Adds `notice` with the reasons that a solve finds, unless the request is among them.
    void inquire(Notice notice, const std::function<Verdict()>& attempt) {
        const Verdict verdict =
            solves_++ < most_solves ? attempt() : Verdict{.outcome = Verdict::Outcome::gave_up};
        if (std::ranges::any_of(verdict.causes, &solve::Cause::is_asked)) return;
        if (verdict.loss) {
            const auto blamed = std::span(verdict.loss->blamed);
            const auto named = blamed.first(std::min(blamed.size(), most_reasons));
            notice.reasons = {{fmt::format("it {}{}{}", verdict.loss->words,
                                           named.empty() ? "" : ": ", join(named, ", "))}};
        } else if (verdict.outcome == Verdict::Outcome::tie) {
            notice.reasons = {{"the two tie on every criterion"}};
        }
        for (const solve::Line& line : condense(verdict.causes, problem_.catalog)) {
            notice.reasons.push_back({line.text, line.origin});
            if (!line.rejected.empty()) notice.reasons.push_back({line.rejected.front()});
        }
        if (notice.reasons.empty() || notice.reasons.size() > most_reasons + 1) {
            notice.reasons.resize(std::min(notice.reasons.size(), most_reasons));
            notice.reasons.push_back({"see `weft why-not`"});
        }
        if (verdict.outcome == Verdict::Outcome::impossible && notice.advice == how_to_insist)
            notice.advice.clear();
        notices_.push_back(std::move(notice));
    }

    // One line for a setting, however many packages it speaks of.
    void lose(const Node& node, const Spec& wish, const Origin& origin, bool for_all) {
        if (node.external && for_all) return;
        const std::string key = origin.str() + wish.str();
        if (settings_seen_.contains(key) || !is_solved(node)) return;
        if (for_all && graph().package(node.name).is_runtime) return;
        const Spec wanted = about(node.name, wish);
        const auto obstacle = obstacle_to_change(graph(), node, wish);
        // A target or a compiler that is asked of one package spreads to the others.
        const auto overrides = [&](const Spec& root) {
            bool any = false;
            solve::for_each_node(root, [&](const Spec& asked) {
                any =
                    any || (!wish.arch.target.empty() && !asked.arch.target.empty()) ||
                    (!wish.edges.empty() && std::ranges::any_of(asked.edges, &spec::Edge::direct));
            });
            return any;
        };
        if (std::ranges::any_of(site_->roots(), overrides) || (obstacle && obstacle->is_asked))
            return;
        settings_seen_.insert(key);

        Notice notice{{wanted.str() + " is preferred", origin}, "passed over"};
        if (!obstacle || !obstacle->is_required) notice.advice = how_to_insist;
        if (obstacle) {
            notice.reasons = {obstacle->remark};
        } else if (!graph().is_built(node)) {
            notice.reasons = {{copy_label(node) + " saves a build"}};
        } else {
            return inquire(notice, [&] { return try_out(graph(), {wanted}, Effort::brief); });
        }
        notices_.push_back(std::move(notice));
    }

    void review_preferences(const Node& node) {
        const config::Package& all = settings_.all;
        const config::Package* own = settings_.find(node.name);
        if (own != nullptr && !own->versions.empty() && !own->versions[0].contains(node.version))
            lose(node, {.versions = own->versions[0]}, own->versions_origin, false);

        const config::Package& varied = own != nullptr && own->variants ? *own : all;
        const Spec values = varied.variants.value_or(Spec());
        for (const spec::Variant& wish : values.variants) {
            const Spec wanted{.variants = {wish}};
            if (node.variant(wish.name) != nullptr && !meets(node, wanted) && can_be(node, wanted))
                lose(node, wanted, varied.variants_origin, &varied == &all);
        }
        if (!all.targets.empty() && !spec::target_in(node.arch.target, all.targets[0]))
            lose(node, {.arch = {.target = all.targets[0]}}, all.targets_origin, true);

        const auto prefers = [](const config::Requirement& each) {
            return each.kind == config::Requirement::Kind::prefer;
        };
        const config::Package& ruled =
            own != nullptr && std::ranges::any_of(own->requirements, prefers) ? *own : all;
        for (const config::Requirement& rule : ruled.requirements) {
            if (!prefers(rule) || !is_configured(rule.origin) || !node.satisfies(rule.when))
                continue;
            Spec wish = solve::expand_toolchains(rule.alternatives.front(), problem_.toolchains);
            // `all: prefer: %gcc` is not lost on what is never compiled.
            const bool is_moot = !wish.edges.empty() && &ruled == &all &&
                                 std::ranges::none_of(node.dependencies, [](const auto& edge) {
                                     return std::ranges::any_of(edge.virtuals, solve::is_language);
                                 });
            if (is_moot || (!wish.name.empty() && wish.name != node.name)) continue;
            if (!node.satisfies(wish) && can_be(node, wish))
                lose(node, wish, rule.origin, &ruled == &all);
        }
    }

    [[nodiscard]] bool can_be(const Node& node, const Spec& wish) const {
        const recipe::Recipe* recipe = problem_.catalog.find(node.name);
        return recipe != nullptr && std::ranges::none_of(wish.variants, [&](const auto& variant) {
                   return solve::variant_error(problem_.catalog, *recipe, variant).has_value();
               });
    }

    void review_provider(const std::string& name, const Node& chosen) {
        std::optional<std::pair<std::string, Origin>> wish;
        if (const auto listed = settings_.provider_origins.find(name);
            listed != settings_.provider_origins.end())
            wish = {Spec::parse(settings_.providers.at(name).front()).name, listed->second};
        if (const config::Package* own = settings_.find(name);
            own != nullptr && !own->requirements.empty()) {
            const config::Requirement& rule = own->requirements.front();
            const std::string& first = rule.alternatives.front().name;
            if (rule.kind == config::Requirement::Kind::prefer && is_configured(rule.origin) &&
                rule.when.empty() && !first.empty())
                wish = {first, rule.origin};
        }
        const std::vector<std::string_view> providers = problem_.catalog.providers(name);
        if (wish && wish->first != chosen.name && std::ranges::count(providers, wish->first) > 0) {
            if (is_asked_for(chosen)) return;
            Notice notice{{fmt::format("{} is preferred for {}", wish->first, name), wish->second},
                          "passed over for " + chosen.name};
            const solve::Supposition supposed{about(wish->first), name};
            notice.advice = how_to_insist;
            inquire(notice, [&] { return try_out(graph(), supposed, Effort::brief); });
        } else if (!wish && !solve::is_language(name) && is_new(chosen)) {
            for (const std::string_view other : providers) {
                if (other != chosen.name && has_externals(other) &&
                    rival_external(name, other, chosen))
                    return;
            }
        }
    }

    [[nodiscard]] bool has_externals(std::string_view name) const {
        const config::Package* own = settings_.find(name);
        return own != nullptr &&
               !std::ranges::all_of(own->externals, &config::External::found_automatically);
    }

    bool rival_external(const std::string& name, std::string_view other, const Node& chosen) {
        // A compiler is configured to compile, whatever else it provides.
        const solve::Package& package = graph().package(other);
        if (package.is_compiler || package.recipe == nullptr || is_asked_for(chosen)) return false;
        for (const spec::NodePtr& copy : site_->externals().named(other)) {
            if (!solve::can_provide(*package.recipe, name, copy.get())) continue;
            Notice notice{{copy_label(*copy) + " is passed over for " + chosen.name}};
            inquire(notice, [&] { return try_copy(graph(), *copy, Effort::brief); });
            return true;
        }
        return false;
    }

    void review_copies(const Node& node) {
        const bool may_reuse = problem_.concretizer.reuse != config::Concretizer::Reuse::none &&
                               std::ranges::count(solution_.roots, node.hash, &Node::hash) == 0;
        const bool is_external = has_externals(node.name);
        if (!is_external && (!may_reuse || problem_.installed(node.name).empty())) return;

        solve::Package& package = graph().package(node.name);
        if (package.is_runtime || node.name == solve::wrapper_package ||
            graph().find(node.name)->hash != node.hash)
            return;
        std::vector<spec::NodePtr> copies;
        if (is_external) copies = site_->externals().named(node.name);
        for (const spec::NodePtr& copy : site_->candidates(package)) {
            if (may_reuse && !copy->external) copies.push_back(copy);
        }
        if (copies.empty()) return;
        const spec::NodePtr copy = closest_first(graph(), node, copies).front();
        const auto obstacle = obstacle_to_copy(graph(), node, *copy);
        rebuilt_.insert(node.name);
        if (obstacle && (obstacle->is_asked || rebuilt_.contains(obstacle->below))) return;

        Notice notice{{copy_label(*copy) + " is passed over"}};
        notice.advice = features_lost(graph(), node, *copy);
        if (!obstacle)
            return inquire(notice, [&] { return try_copy(graph(), *copy, Effort::brief); });
        notice.reasons = {obstacle->remark};
        notices_.push_back(std::move(notice));
    }

    // An optional dependency that is on by default, and off because it may not be built.
    void review_switches(const Node& node) {
        if (!has_bans_) return;
        const recipe::Recipe* recipe = problem_.catalog.find(node.name, node.repo);
        if (recipe == nullptr) return;
        for (const recipe::VariantDef& variant : recipe->variants) {
            const spec::Variant* own = node.variant(variant.name);
            if (own == nullptr || !own->str().starts_with('~') ||
                std::ranges::count(variant.defaults, "true") == 0)
                continue;
            const Spec on = Spec::parse("+" + own->name);
            const auto needs_banned = [&](const recipe::DependencyDef& directive) {
                return recipe->specs[directive.when].satisfies(on) &&
                       is_banned(recipe->specs[directive.spec].name);
            };
            if (std::ranges::none_of(recipe->dependencies, needs_banned) ||
                graph().definition(node, own->name) != &variant ||
                graph().default_of(node, own->name)->values == own->values ||
                obstacle_to_change(graph(), node, on))
                continue;
            Notice notice{{fmt::format("{} is built without its default {}", node.name, on.str())}};
            inquire(notice,
                    [&] { return try_out(graph(), {about(node.name, on)}, Effort::brief); });
        }
    }

    static bool bans(const config::Package& settings) {
        return settings.buildable == false && is_configured(settings.buildable_origin);
    }

    [[nodiscard]] bool is_banned(std::string_view name) const {
        std::vector<std::string_view> names = problem_.catalog.providers(name);
        names.push_back(name);
        return bans(settings_.all) || std::ranges::any_of(names, [&](std::string_view each) {
                   const config::Package* own = settings_.find(each);
                   return own != nullptr && bans(*own);
               });
    }

    const solve::Problem& problem_;
    const config::Packages& settings_;
    const solve::Solution& solution_;
    const bool has_bans_ =
        bans(settings_.all) ||
        std::ranges::any_of(settings_.named, [](const auto& entry) { return bans(entry.second); });
    std::optional<solve::Site> site_;
    std::optional<Graph> graph_;
    std::set<std::string> virtuals_, settings_seen_, rebuilt_;
    int solves_ = 0;
    std::vector<Notice> notices_;
};

}  // namespace

std::vector<Notice> passed_over(const solve::Problem& problem, const solve::Solution& solution) {
    return Review(problem, solution).run();
}

}  // namespace weft::why

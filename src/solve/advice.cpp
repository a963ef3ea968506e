#include "solve/advice.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "solve/request.hpp"
#include "spec/target.hpp"

namespace weft::solve {
namespace {

constexpr std::size_t most_changes = 3;
constexpr int most_steps = 3;  // in one change
constexpr int most_trials = 10;
// Advice is not worth a wait: a trial that is itself a hard problem is given up.
constexpr std::size_t trial_patience = 3'000'000;

// One thing to try. It is worded afterwards, since the solution may say what to write instead.
struct Edit {
    std::function<void(Change&)> apply;
    std::function<std::string(const std::vector<spec::NodePtr>& solved)> word;
};

Edit worded(std::string text, std::function<void(Change&)> apply) {
    return {std::move(apply), [text = std::move(text)](const auto& /*solved*/) { return text; }};
}

spec::Spec& node_at(Change& change, const Cause::Place& place) {
    spec::Spec& root = change.roots[place.root];
    return place.edge ? root.edges[*place.edge].spec : root;
}

void remove_part(spec::Spec& node, const spec::Spec& part) {
    if (!part.versions.is_any()) node.versions = {};
    if (!part.flags.empty()) node.flags.clear();
    if (part.arch != spec::Arch{}) node.arch = {};
    if (!part.hash.empty() || !part.repo.empty()) node.hash = node.repo = "";
    for (const spec::Variant& variant : part.variants) std::erase(node.variants, variant);
    for (const spec::Edge& edge : part.edges) {
        std::erase_if(node.edges, [&](const spec::Edge& each) {
            return each.direct && each.spec == edge.spec && each.virtuals == edge.virtuals;
        });
    }
}

// What the solution has in place of a version that was given up.
std::optional<spec::Spec> replacement(spec::Spec part, const spec::Node& root) {
    const spec::Node* node = root.find(part.name);
    spec::Spec& versioned = part.edges.empty() ? part : part.edges.front().spec;
    if (node != nullptr) node = node->find(versioned.name);
    if (node == nullptr || node->name != versioned.name || versioned.versions.is_any())
        return std::nullopt;
    versioned = {.name = node->name, .versions = spec::VersionSet::parse(node->version.str())};
    return part;
}

class Adviser {
public:
    explicit Adviser(const Problem& problem) : problem_(problem) {}

    std::vector<Change> advise(const std::vector<Cause>& causes) {
        Change unchanged{{}, {}, problem_.packages, problem_.concretizer};
        for (const spec::Spec& root : problem_.roots)
            unchanged.roots.push_back(expand_toolchains(root, problem_.toolchains));
        const std::vector<Edit> edits = edits_for(causes, unchanged);
        std::vector<Change> changes;
        for (const int steps : {1, most_steps}) {
            if (!changes.empty()) break;
            trials_ = 0;
            for (const Edit& edit : edits) {
                if (changes.size() == (steps == 1 ? most_changes : 1)) break;
                auto change = attempt(unchanged, {edit}, steps);
                if (change && std::ranges::count(changes, change->text, &Change::text) == 0)
                    changes.push_back(std::move(*change));
            }
        }
        return changes;
    }

private:
    // Applies the last of `edits`. If that is not enough, goes on with the next obstacle.
    std::optional<Change> attempt(Change change, std::vector<Edit> edits, int steps) {
        if (++trials_ > most_trials) return std::nullopt;
        edits.back().apply(change);
        const Solution solution = trial(change, std::ssize(edits) < steps);
        if (!solution.roots.empty()) {
            std::vector<std::string> words;
            words.reserve(edits.size());
            for (const Edit& edit : edits) words.push_back(edit.word(solution.roots));
            change.text = join(words, " and ");
            return change;
        }
        for (Edit& next : edits_for(solution.causes, change)) {
            edits.push_back(std::move(next));
            if (auto whole = attempt(change, edits, steps)) return whole;
            edits.pop_back();
        }
        return std::nullopt;
    }

    [[nodiscard]] Solution trial(const Change& change, bool explains) const {
        Problem problem = problem_.under(change.packages, change.concretizer);
        problem.commit_of = nullptr;
        problem.explains = explains;
        problem.patience = trial_patience;
        Solution all;
        const std::ptrdiff_t together = change.concretizer.unify ? std::ssize(change.roots) : 1;
        for (auto first = change.roots.begin(); first != change.roots.end(); first += together) {
            problem.roots.assign(first, first + together);
            try {
                Solution part = solve(problem);
                if (part.roots.empty()) return first == change.roots.begin() ? part : Solution();
                all.roots.insert(all.roots.end(), part.roots.begin(), part.roots.end());
            } catch (const Error&) {
                return {};  // the change has brought some other mistake to light
            }
        }
        return all;
    }

    // Flags and settings that only permit something come first, then the request from its end.
    [[nodiscard]] std::vector<Edit> edits_for(const std::vector<Cause>& causes,
                                              const Change& now) const {
        std::vector<Edit> edits;
        const auto may_be_retired = [&](const Cause& cause) { return rules_out_deprecated(cause); };
        if (!now.concretizer.allow_deprecated && std::ranges::any_of(causes, may_be_retired)) {
            edits.push_back(worded("add --deprecated", [](Change& change) {
                change.concretizer.allow_deprecated = true;
            }));
        }
        add_target_edit(causes, now.concretizer, edits);
        for (const Cause& cause : causes) add_sticky_edit(cause, edits);
        // NOLINTNEXTLINE(modernize-loop-convert): clang 14 cannot compile libstdc++'s views
        for (auto cause = causes.rbegin(); cause != causes.rend(); ++cause) {
            if (cause->kind == Cause::Kind::request && cause->origin.file != locked_label)
                add_request_edits(*cause, causes, edits);
        }
        for (const Cause& cause : causes) add_setting_edit(cause, edits);
        for (const Cause& cause : causes) {
            const Cause::Place place = cause.place;
            const auto is_here = [&](const Cause& other) {
                return other.is_asked() && other.place == place;
            };
            if (cause.kind != Cause::Kind::mention || std::ranges::count_if(causes, is_here) > 1)
                continue;
            const spec::Spec whole{.edges = {now.roots[place.root].edges[place.edge.value_or(0)]}};
            edits.push_back(worded("drop " + whole.str(), [place](Change& change) {
                auto& edges = change.roots[place.root].edges;
                edges.erase(edges.begin() + static_cast<long>(place.edge.value_or(0)));
            }));
        }
        if (now.roots.size() > 1 && now.concretizer.unify && !causes.empty()) {
            edits.push_back(worded("solve them apart, with `unify: false` in concretizer.yaml",
                                   [](Change& change) { change.concretizer.unify = false; }));
        }
        return edits;
    }

    // A cause about some versions of a package may leave others that are only deprecated.
    [[nodiscard]] bool rules_out_deprecated(const Cause& cause) const {
        if (cause.kind == Cause::Kind::deprecated) return true;
        const spec::Spec& subject = cause.subject;
        if (subject.versions.is_any() || !problem_.catalog.providers(subject.name).empty())
            return false;
        const recipe::Recipe* recipe = problem_.catalog.find(subject.name);
        return recipe != nullptr && std::ranges::any_of(recipe->versions, [&](const auto& each) {
                   return each.deprecated &&
                          !subject.versions.contains(spec::Version::parse(each.version));
               });
    }

    // For a target that the settings leave out. Not for another family, which no compiler here
    // builds for.
    void add_target_edit(const std::vector<Cause>& causes, const config::Concretizer& now,
                         std::vector<Edit>& edits) const {
        const spec::Target* host = spec::find_target(problem_.host.target);
        bool is_foreign = false;
        bool is_specific = false;
        const auto note = [&](const spec::Spec& node) {
            if (node.arch.target.empty()) return;
            std::vector<const spec::Target*> meant;
            for (const spec::Target& each : spec::all_targets()) {
                if (&each.family() == &host->family() &&
                    spec::target_in(each.name, node.arch.target))
                    meant.push_back(&each);
            }
            if (meant.empty()) return;
            is_foreign |=
                std::ranges::none_of(meant, [&](auto* each) { return host->runs(*each); });
            is_specific |=
                std::ranges::none_of(meant, [](auto* each) { return each->vendor == "generic"; });
        };
        for (const Cause& cause : causes) {
            for (const spec::Spec& object : cause.objects) for_each_node(object, note);
        }
        if (is_foreign && now.host_compatible) {
            edits.push_back(
                worded("set `concretizer:targets:host_compatible:false` to build for another CPU",
                       [](Change& change) { change.concretizer.host_compatible = false; }));
        } else if (is_specific && now.generic_targets) {
            edits.push_back(
                worded("set `concretizer:targets:granularity:microarchitectures`",
                       [](Change& change) { change.concretizer.generic_targets = false; }));
        }
    }

    // Whether the variant of `part` may be absent here, which its other value would not mend.
    [[nodiscard]] bool may_be_absent(const spec::Spec& part,
                                     const std::vector<Cause>& causes) const {
        return std::ranges::any_of(causes, [&](const Cause& cause) {
            if (cause.kind != Cause::Kind::variant || cause.subject.name != part.name) return false;
            const auto definitions =
                definitions_of(*problem_.catalog.find(part.name, part.repo), part.variants[0].name);
            return std::ranges::count(definitions, recipe::always, &recipe::VariantDef::when) == 0;
        });
    }

    static void add_sticky_edit(const Cause& cause, std::vector<Edit>& edits) {
        if (cause.kind != Cause::Kind::sticky || cause.objects.empty()) return;
        const spec::Spec wanted = about(cause.subject.name, cause.objects.front());
        edits.push_back(worded("ask for " + wanted.str(), [wanted](Change& change) {
            auto root = std::ranges::find(change.roots, wanted.name, &spec::Spec::name);
            if (root == change.roots.end()) {
                change.roots.front().edges.push_back({wanted});
            } else if (root->intersects(wanted)) {
                root->constrain(wanted);
            }
        }));
    }

    void add_request_edits(const Cause& cause, const std::vector<Cause>& causes,
                           std::vector<Edit>& edits) const {
        const Cause::Place place = cause.place;
        const spec::Spec& object = cause.objects.front();
        const spec::Spec& part = place.edge ? object.edges.front().spec : object;
        const auto typed = [place](spec::Spec spec) {
            if (!place.edge && spec.versions.is_any()) spec.name.clear();
            return (place.edge ? "^" : "") + spec.str();
        };
        const auto replace_by = [&](const spec::Spec& other) {
            edits.push_back(worded(fmt::format("change {} to {}", typed(part), typed(other)),
                                   [place, part, other](Change& change) {
                                       remove_part(node_at(change, place), part);
                                       node_at(change, place).constrain(other);
                                   }));
        };
        if (!part.variants.empty() && part.variants[0].kind == spec::Variant::Kind::boolean &&
            !may_be_absent(part, causes)) {
            spec::Spec opposite = part;
            std::string& value = opposite.variants[0].values.at(0);
            value = value == "true" ? "false" : "true";
            return replace_by(opposite);
        }
        if (const auto meant = version_meant(part))
            replace_by({.name = part.name, .versions = *meant});
        edits.push_back(
            {[place, part](Change& change) { remove_part(node_at(change, place), part); },
             [=](const std::vector<spec::NodePtr>& solved) {
                 if (const auto other = replacement(part, *solved[place.root]))
                     return fmt::format("change {} to {}", typed(part), typed(*other));
                 return fmt::format("drop {}{}", about("", part).str(),
                                    place.edge ? " from ^" + part.name : "");
             }});
    }

    // The version that is a slip of the finger away from one that the recipe does not have.
    [[nodiscard]] std::optional<spec::VersionSet> version_meant(const spec::Spec& part) const {
        const auto typo = part.versions.single();
        if (!typo || !problem_.catalog.providers(part.name).empty()) return std::nullopt;
        std::vector<std::string_view> known;
        for (const recipe::VersionDef& each :
             problem_.catalog.find(part.name, part.repo)->versions) {
            if (part.versions.contains(spec::Version::parse(each.version))) return std::nullopt;
            if (!each.deprecated) known.push_back(each.version);
        }
        const auto near = nearest(typo->str(), known, known.size());
        return near.size() == 1 ? std::optional(spec::VersionSet::parse(near[0])) : std::nullopt;
    }

    static void add_setting_edit(const Cause& cause, std::vector<Edit>& edits) {
        const std::string& name = cause.subject.name;
        if (cause.kind == Cause::Kind::not_buildable) {
            edits.push_back(
                worded(fmt::format("set `buildable: true` for {}", name),
                       [name](Change& change) { change.packages.named[name].buildable = true; }));
        } else if (cause.kind == Cause::Kind::compiler_mixing) {
            edits.push_back(worded("set `compiler_mixing: true`", [](Change& change) {
                change.concretizer.compiler_mixing = true;
            }));
        } else if (cause.kind == Cause::Kind::requirement && cause.configured) {
            const auto is_it = [cause](const config::Requirement& each) {
                return each.origin.str() == cause.origin.str() && each.message == cause.message &&
                       each.kind != config::Requirement::Kind::prefer &&
                       about(cause.subject.name, each.when) == cause.subject;
            };
            edits.push_back(
                worded(fmt::format("remove the requirement on {}", name), [=](Change& change) {
                    if (std::erase_if(change.packages.named[name].requirements, is_it) == 0)
                        std::erase_if(change.packages.all.requirements, is_it);
                }));
        }
    }

    const Problem& problem_;
    int trials_ = 0;
};

}  // namespace

std::vector<Change> advise(const Problem& problem, const std::vector<Cause>& causes) {
    return Adviser(problem).advise(causes);
}

}  // namespace weft::solve

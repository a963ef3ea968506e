// Encodes the problem again with a switch on every constraint, and asks which switches are to
// blame. A problem may have many explanations, so the plainest kinds are looked for first.
#include "solve/explain.hpp"

#include <algorithm>

#include "solve/rejections.hpp"
#include "solve/search.hpp"

namespace weft::solve {
namespace {

using CauseKind = Cause::Kind;

// To prove that `^name` has no way into the graph can take a tour of the repository, whose stops
// mean nothing to the user. Past this much work, or this many causes, they are summed up as one.
constexpr std::size_t longest_tour = 600'000;
constexpr std::size_t most_causes = 12;
// With most constraints off, a model may wander through the whole repository before it proves to be
// a real one. Past this much work it is taken to be.
constexpr std::size_t longest_check = 200'000;
constexpr std::size_t no_limit = 0;

using Kinds = bool (*)(CauseKind);

class Inquiry {
public:
    Inquiry(Site& site, const Encoder* failed)
        : encoder_(site, Encoder::Purpose::explain), search_(encoder_) {
        if (failed != nullptr) encoder_.catch_up_with(*failed);
    }

    // Those of the switches of some kinds that cannot hold together, if that much work shows any.
    std::optional<Lits> clash(Kinds counts, std::size_t patience) {
        auto core = clash_among([&] { return switches_of(counts); }, patience);
        // Switches are made breadth first, so a clash among the early ones is near the request.
        const Lits all = switches_of(counts);
        for (std::ptrdiff_t count = 32; core && count < std::ssize(all); count *= 2) {
            if (auto nearer = obvious_clash(Lits(all.begin(), all.begin() + count))) return nearer;
        }
        return core;
    }

    // The same with no recipe read.
    std::optional<Lits> obvious_clash(Kinds counts) { return obvious_clash(switches_of(counts)); }

    // The solver's own rules stay on until the rest is settled: refining never ends on a model with
    // a cycle, which can also hold up nodes that no root leads to.
    std::vector<Cause> minimal(Lits suspects) {
        const auto with_rules = [&](const Lits& on) {
            Lits all = switches_of([](CauseKind kind) { return kind == CauseKind::rule; });
            all.insert(all.begin(), on.begin(), on.end());
            return all;
        };
        const Lits rules = with_rules({});
        std::erase_if(suspects, [&](Lit on) { return std::ranges::count(rules, on) > 0; });
        Lits needed = sift({}, std::move(suspects), [&](const Lits& rest) {
            const auto core = obvious_clash(with_rules(rest));
            return core ? core : clash_among([&] { return with_rules(rest); }, longest_check);
        });
        if (auto core = obvious_clash(with_rules(needed))) {
            std::erase_if(*core, [&](Lit on) { return std::ranges::count(needed, on) > 0; });
            needed = sift(needed, *core, [&](const Lits& rest) {
                const auto plain = obvious_clash(rest);
                return plain ? plain : clash_among([&] { return rest; }, longest_check / 10);
            });
        }
        std::vector<Cause> causes;
        for (const Encoder::Switch& each : encoder_.switches()) {
            if (std::ranges::count(needed, each.on) > 0)
                causes.emplace_back(each.describe()).kind = each.kind;
        }
        return causes;
    }

private:
    // Drops the latest first, so that of two explanations the one nearer the request survives.
    static Lits sift(Lits needed, Lits suspects, const auto& clash_of) {
        while (!suspects.empty()) {
            const Lit dropped = suspects.back();
            suspects.pop_back();
            Lits rest = needed;
            rest.insert(rest.end(), suspects.begin(), suspects.end());
            if (const std::optional<Lits> core = clash_of(rest)) {
                std::erase_if(suspects, [&](Lit on) { return std::ranges::count(*core, on) == 0; });
            } else {
                needed.push_back(dropped);
            }
        }
        return needed;
    }

    [[nodiscard]] Lits switches_of(Kinds counts) const {
        Lits on;
        for (const Encoder::Switch& each : encoder_.switches()) {
            // What is assumed first is blamed first.
            const bool is_summary = each.kind == CauseKind::no_other_way;
            if (counts(each.kind)) on.insert(is_summary ? on.begin() : on.end(), each.on);
        }
        return on;
    }

    std::optional<Lits> obvious_clash(const Lits& on) {
        Formula& formula = encoder_.formula();
        formula.allow(no_limit);
        return formula.solve(on) ? std::nullopt : std::optional(formula.core(on));
    }

    // Refining adds switches, so `on` is asked again each time.
    std::optional<Lits> clash_among(const std::function<Lits()>& on, std::size_t patience) {
        search_.forget();
        encoder_.formula().allow(patience);
        try {
            Search::Outcome outcome = Search::Outcome::refined;
            while (outcome == Search::Outcome::refined) outcome = search_.attempt(on());
            if (outcome == Search::Outcome::refuted) return search_.core();
        } catch (const OutOfPatience&) {
            return std::nullopt;
        }
        return std::nullopt;
    }

    Encoder encoder_;
    Search search_;
};

bool is_a_slip(CauseKind kind) {
    return kind == CauseKind::request || kind == CauseKind::mention ||
           kind == CauseKind::no_version || kind == CauseKind::deprecated;
}

// These clash only along a chain of dependencies from the root.
bool forces(CauseKind kind) {
    return kind != CauseKind::mention && kind != CauseKind::only_when &&
           kind != CauseKind::no_other_way;
}

bool is_written(CauseKind kind) {
    return kind != CauseKind::no_other_way;
}

bool is_any(CauseKind /*kind*/) {
    return true;
}

std::vector<Cause> find_causes(Site& site, Encoder& failed) {
    const bool can_sum_up = std::ranges::any_of(site.roots(), [](const spec::Spec& root) {
        return !std::ranges::all_of(root.edges, &spec::Edge::direct);
    });
    const bool is_tour = can_sum_up && failed.formula().size().work > longest_tour;
    Inquiry inquiry(site, is_tour ? nullptr : &failed);
    if (const auto clash = inquiry.obvious_clash(is_a_slip)) return inquiry.minimal(*clash);
    if (const auto clash = inquiry.clash(forces, longest_check)) return inquiry.minimal(*clash);

    std::vector<Cause> brief = inquiry.minimal(inquiry.clash(is_any, no_limit).value_or(Lits()));
    const auto is_summary = [](const Cause& cause) {
        return cause.kind == CauseKind::no_other_way;
    };
    const auto says_more = [&](const Cause& cause) {
        return !cause.is_asked() && !is_summary(cause);
    };
    if (is_tour || std::ranges::none_of(brief, is_summary) || std::ranges::any_of(brief, says_more))
        return brief;
    const auto whole = inquiry.clash(is_written, longest_tour);
    if (!whole || whole->size() > most_causes) return brief;
    std::vector<Cause> causes = inquiry.minimal(*whole);
    return std::ranges::any_of(causes, says_more) ? causes : brief;
}

// What the request asks for, then what is said of each package as the causes so far lead to it.
void put_in_chain_order(std::vector<Cause>& causes, Site& site) {
    std::vector<std::string> reached;
    const auto reach = [&](const std::string& name) {
        if (!name.empty() && std::ranges::count(reached, name) == 0) reached.push_back(name);
    };
    for (const spec::Spec& root : site.roots()) reach(root.name);
    auto rest = std::stable_partition(causes.begin(), causes.end(), [](const Cause& cause) {
        return cause.is_asked() || cause.kind == CauseKind::supposition;
    });
    // NOLINTNEXTLINE(modernize-loop-convert): reaching appends to it
    for (std::size_t i = 0; i < reached.size(); ++i) {
        const Package& package = site.package(reached[i]);
        const auto end = std::stable_partition(rest, causes.end(), [&](const Cause& cause) {
            return cause.subject.name == package.name && cause.kind != CauseKind::no_other_way;
        });
        for (; rest != end; ++rest) {
            for (const spec::Spec& object : rest->objects) reach(object.name);
        }
        for (const Provider& provider : package.providers) reach(provider.package->name);
    }
    std::stable_partition(rest, causes.end(), [](const Cause& cause) {
        return cause.kind != CauseKind::rule && cause.kind != CauseKind::no_other_way;
    });
}

}  // namespace

std::vector<Cause> explain(Site& site, Encoder& failed) {
    std::vector<Cause> causes = find_causes(site, failed);
    put_in_chain_order(causes, site);
    note_rejections(causes, site);
    return causes;
}

}  // namespace weft::solve

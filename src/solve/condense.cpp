#include "solve/condense.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/text.hpp"

namespace weft::solve {
namespace {

// Each place in a cause that may have versions, with the package whose versions they are.
std::vector<std::pair<spec::Spec*, std::string>> versioned_parts(Cause& cause) {
    std::vector<std::pair<spec::Spec*, std::string>> parts;
    const auto add = [&](const auto& self, spec::Spec& node) -> void {
        parts.emplace_back(&node, node.name.empty() ? cause.subject.name : node.name);
        for (spec::Edge& edge : node.edges) self(self, edge.spec);
    };
    add(add, cause.subject);
    for (spec::Spec& object : cause.objects) add(add, object);
    return parts;
}

std::string text_without_versions(Cause cause) {
    for (const auto& [part, package] : versioned_parts(cause)) part->versions = {};
    return cause.text();
}

// "1.2,1.3,1.4" is "1.2:1.4" if the recipe has no other version between them.
spec::VersionSet as_ranges(const std::vector<spec::VersionSet>& sets,
                           const recipe::Recipe* recipe) {
    if (std::ranges::any_of(sets, &spec::VersionSet::is_any)) return {};
    std::vector<std::string> texts;
    texts.reserve(sets.size());
    for (const spec::VersionSet& each : sets) texts.push_back(each.str());
    spec::VersionSet all = spec::VersionSet::parse(join(texts, ","));
    if (recipe == nullptr || all.is_any() || all.parts().size() < 2) return all;

    const auto is_in = [&](const recipe::VersionDef& each) {
        return all.contains(spec::Version::parse(each.version));
    };
    const auto oldest = recipe->versions.rbegin();
    const auto end = recipe->versions.rend();
    std::vector<std::string> runs;
    for (auto first = oldest; (first = std::find_if(first, end, is_in)) != end;) {
        const auto past = std::find_if_not(first, end, is_in);
        if (first == oldest && past == end) return {};
        const bool from_start = first == oldest && all.str().starts_with(':');
        const bool to_end = past == end && all.str().ends_with(':');
        runs.push_back(fmt::format("{}:{}", from_start ? "" : first->version,
                                   to_end ? "" : std::prev(past)->version));
        first = past;
    }
    return runs.empty() ? all : spec::VersionSet::parse(join(runs, ","));
}

// Whether a reader can see what is wrong with all of these versions.
bool clashes(const spec::Spec& wanted, std::vector<Cause> causes) {
    for (Cause& cause : causes) {
        for (const auto& [part, package] : versioned_parts(cause)) {
            if (package == wanted.name && !part->versions.intersects(wanted.versions)) return true;
        }
    }
    return false;
}

bool any_overlap(const std::vector<spec::VersionSet>& sets) {
    for (auto first = sets.begin(); first != sets.end(); ++first) {
        const auto meets = [&](const spec::VersionSet& other) { return first->intersects(other); };
        if (std::any_of(first + 1, sets.end(), meets)) return true;
    }
    return false;
}

// Nothing if the one sentence would claim more than the causes do.
std::optional<Cause> merged(std::vector<Cause> alike, const std::vector<Cause>& all,
                            const recipe::Catalog& catalog) {
    Cause whole = alike.front();
    const auto parts = versioned_parts(whole);
    std::vector<std::vector<spec::VersionSet>> sets(parts.size());
    for (Cause& each : alike) {
        for (std::size_t i = 0; const auto& [part, package] : versioned_parts(each))
            sets[i++].push_back(part->versions);
    }
    // "a@1 needs b@1" and "a@2 needs b@2" give "a@1:2 needs b@1:2". No such thing holds of
    // conflicts.
    const bool has_result =
        whole.kind == Cause::Kind::dependency || whole.kind == Cause::Kind::provision;
    // Two requirements do not offer a choice, as two conflicts make a wider one.
    const bool objects_add_up =
        whole.kind == Cause::Kind::conflict || whole.kind == Cause::Kind::no_version;
    Cause subject{whole.subject};
    const std::size_t in_subject = versioned_parts(subject).size();
    int conditions = 0;
    bool conditions_overlap = false;  // then both results hold at once, which may be the clash
    bool results_differ = false;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (std::ranges::count(sets[i], sets[i].front()) == std::ssize(sets[i])) continue;
        if (has_result && parts[i].first == whole.objects.data()) {
            results_differ = true;
        } else if (i >= in_subject && !objects_add_up) {
            return std::nullopt;
        } else {
            ++conditions;
            conditions_overlap = any_overlap(sets[i]);
        }
        const bool is_virtual = !catalog.providers(parts[i].second).empty();
        parts[i].first->versions =
            as_ranges(sets[i], is_virtual ? nullptr : catalog.find(parts[i].second));
    }
    if (conditions > 1 || (results_differ && (conditions == 0 || conditions_overlap)))
        return std::nullopt;
    if (results_differ && whole.objects.front().versions.is_any()) return std::nullopt;
    if (results_differ && whole.kind == Cause::Kind::dependency &&
        !clashes(whole.objects.front(), all)) {
        whole.message = "each version needs its own part of that range";
    }
    return whole;
}

std::vector<Cause> merge_versions(std::vector<Cause> causes, const std::vector<Cause>& all,
                                  const recipe::Catalog& catalog) {
    std::vector<Cause> result;
    for (auto first = causes.begin(); first != causes.end();) {
        const std::string gist = text_without_versions(*first);
        const auto past = std::stable_partition(first, causes.end(), [&](const Cause& other) {
            return text_without_versions(other) == gist;
        });
        if (auto whole = merged({first, past}, all, catalog)) {
            result.push_back(std::move(*whole));
        } else {
            result.insert(result.end(), first, past);
        }
        first = past;
    }
    return result;
}

// The parts of the request that matter, put together again.
std::string request_text(std::span<const Cause> asked, std::string_view verb) {
    std::map<std::size_t, std::map<std::optional<std::size_t>, spec::Spec>> roots;
    for (const Cause& cause : asked) {
        const spec::Spec& object = cause.objects.front();
        const spec::Spec& part = cause.place.edge ? object.edges.front().spec : object;
        auto [node, is_new] = roots[cause.place.root].try_emplace(cause.place.edge, object);
        if (!is_new) (cause.place.edge ? node->second.edges[0].spec : node->second).constrain(part);
    }
    std::vector<std::string> texts;
    for (const auto& [root, nodes] : roots) {
        std::vector<std::string> words;
        for (const auto& [edge, node] : nodes) words.push_back(node.str());
        texts.push_back(join(words, " "));
    }
    return fmt::format("{} {}", verb, join(texts, " and "));
}

}  // namespace

std::vector<Line> condense(std::vector<Cause> causes, const recipe::Catalog& catalog) {
    std::vector<Line> lines;
    const auto others = std::stable_partition(causes.begin(), causes.end(),
                                              [](const Cause& cause) { return cause.is_asked(); });
    for (auto first = causes.begin(); first != others;) {
        const std::string place = first->origin.str();
        const auto past = std::stable_partition(
            first, others, [&](const Cause& cause) { return cause.origin.str() == place; });
        lines.push_back({request_text({first, past}, first->verb), first->origin});
        first = past;
    }
    // Alone, it clashes with what no recipe says.
    if (causes.size() == 1 && causes[0].kind == Cause::Kind::mention) {
        lines.push_back({fmt::format(
            "{} is no direct dependency, and nothing that is linked or run can depend on it",
            causes[0].objects[0].edges[0].spec.name)});
    }
    causes = merge_versions({others, causes.end()}, causes, catalog);

    const auto predicate = [](Cause cause) {
        cause.subject = {};
        return cause.text();
    };
    for (auto first = causes.begin(); first != causes.end();) {
        const std::string said = predicate(*first);
        // A chain of dependencies reads better one link at a time.
        const bool shares = first->rejected.empty();
        const auto past = std::stable_partition(first + 1, causes.end(), [&](const Cause& other) {
            return shares && other.kind != Cause::Kind::dependency && other.rejected.empty() &&
                   !other.subject.empty() && predicate(other) == said;
        });
        std::vector<std::string> subjects;
        for (auto each = first; each != past; ++each) subjects.push_back(each->subject.str());
        lines.push_back({subjects.size() == 1
                             ? first->text()
                             : fmt::format("each of {} {}", join(subjects, ", "), said),
                         first->origin, first->rejected});
        first = past;
    }
    return lines;
}

}  // namespace weft::solve

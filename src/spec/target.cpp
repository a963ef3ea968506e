#include "spec/target.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "base/error.hpp"
#include "spec/lexical.hpp"
#include "spec/tuning.hpp"
#include "spec/version_key.hpp"

namespace weft::spec {
namespace {

struct Lineage {
    std::uint8_t count;
    std::array<std::uint8_t, 32> rows;  // of the ancestors, in `targets`
};

struct FeatureAlias {
    std::string_view name, any_of, families;
};

struct ArmVendor {
    std::string_view code, name;
};

#include "target_table.inc"

std::size_t row_of(const Target& target) {
    return static_cast<std::size_t>(&target - targets.data());
}

std::span<const std::uint8_t> ancestor_rows(const Target& target) {
    const auto& lineage = lineages.at(row_of(target));
    return {lineage.rows.data(), lineage.count};
}

bool lists(std::string_view words, std::string_view wanted) {
    bool found = false;
    lexical::each_piece(words, ' ', [&](std::string_view word) { found |= word == wanted; });
    return found && !wanted.empty();
}

// The table compares versions as tuples of numbers, so that 9.0 is older than 9.0.1. Letters count
// as 0, as they do for Spack.
std::vector<unsigned> numbers(std::string_view version) {
    std::vector<unsigned> out;
    for (const auto component : version_key::release(version)) {
        std::from_chars(component.data(), component.data() + component.size(), out.emplace_back());
    }
    return out;
}

const Tuning* find_tuning(const Target& target, std::string_view compiler, const Version& version) {
    const auto have = numbers(join(version.components(), "."));
    for (const auto& tuning : tunings_of(target)) {
        if (tuning.compiler != compiler || tuning.flags.empty()) continue;
        if (!tuning.oldest.empty() && have < numbers(tuning.oldest)) continue;
        if (tuning.newest.empty() || have <= numbers(tuning.newest)) return &tuning;
    }
    return nullptr;
}

bool knows(const Target& target, std::string_view compiler) {
    return std::ranges::any_of(tunings_of(target.family()),
                               [&](const Tuning& tuning) { return tuning.compiler == compiler; });
}

// A target that the table lacks is related only to itself.
bool at_most(std::string_view older, std::string_view newer) {
    if (older == newer) return true;
    const auto* a = find_target(older);
    const auto* b = find_target(newer);
    return a != nullptr && b != nullptr && b->runs(*a);
}

// An empty limit is no limit. One target is the range from itself to itself.
struct Range {
    std::string_view low, high;

    static Range parse(std::string_view text) {
        if (text == "*") return {};
        const auto colon = text.find(':');
        if (colon == std::string_view::npos) return {text, text};
        return {text.substr(0, colon), text.substr(colon + 1)};
    }
    [[nodiscard]] bool contains(std::string_view name) const {
        return (low.empty() || at_most(low, name)) && (high.empty() || at_most(name, high));
    }
    [[nodiscard]] std::string str() const {
        if (low == high) return low.empty() ? "*" : std::string(low);
        return std::string(low) + ':' + std::string(high);
    }
};

void intersect(const Range& a, const Range& b, std::vector<std::string>& out) {
    const auto add = [&](std::string text) {
        if (std::ranges::find(out, text) == out.end()) out.push_back(std::move(text));
    };
    const Range tighter{a.low.empty() || at_most(a.low, b.low) ? b.low : a.low,
                        a.high.empty() || at_most(b.high, a.high) ? b.high : a.high};
    const auto within = [&](const Range& range) {
        return (range.low.empty() || at_most(range.low, tighter.low)) &&
               (range.high.empty() || at_most(tighter.high, range.high));
    };
    if (within(a) && within(b)) {
        const bool open = tighter.low.empty() || tighter.high.empty();
        if (open || at_most(tighter.low, tighter.high)) add(tighter.str());
        return;
    }
    // The order is partial: neither of x86_64_v3 and nehalem is the tighter limit.
    for (const auto& target : targets) {
        if (a.contains(target.name) && b.contains(target.name)) add(std::string(target.name));
    }
}

}  // namespace

bool Target::has_feature(std::string_view feature) const {
    if (lists(features, feature)) return true;
    const auto* alias = std::ranges::find(feature_aliases, feature, &FeatureAlias::name);
    if (alias == feature_aliases.end()) return false;
    bool found = lists(alias->families, family().name);
    lexical::each_piece(alias->any_of, ' ', [&](auto other) { found |= lists(features, other); });
    return found;
}

const Target& Target::family() const {
    for (const auto row : ancestor_rows(*this)) {
        if (targets[row].parents.empty()) return targets[row];
    }
    return *this;
}

const Target& Target::generic() const {
    if (vendor == "generic") return *this;
    const Target* best = &family();
    for (const auto row : ancestor_rows(*this)) {
        if (targets[row].vendor == "generic" && lineages[row].count > ancestor_rows(*best).size()) {
            best = &targets[row];
        }
    }
    return *best;
}

std::vector<const Target*> Target::ancestors() const {
    std::vector<const Target*> out;
    for (const auto row : ancestor_rows(*this)) out.push_back(&targets[row]);
    return out;
}

bool Target::runs(const Target& other) const {
    const auto rows = ancestor_rows(*this);
    return this == &other || std::ranges::find(rows, row_of(other)) != rows.end();
}

bool Target::supported_by(std::string_view compiler, const Version& version) const {
    return !knows(*this, compiler) || find_tuning(*this, compiler, version) != nullptr;
}

std::string Target::flags(std::string_view compiler, const Version& version) const {
    if (!knows(*this, compiler)) return {};
    if (const auto* tuning = find_tuning(*this, compiler, version)) {
        return std::string(tuning->flags);
    }
    throw Error(std::string(compiler) + '@' + version.str() + " cannot build for the target " +
                    std::string(name),
                "use a newer compiler, or an older target");
}

std::span<const Tuning> tunings_of(const Target& target) {
    return {std::ranges::lower_bound(tunings, row_of(target), {}, &Tuning::row),
            std::ranges::upper_bound(tunings, row_of(target), {}, &Tuning::row)};
}

std::span<const Target> all_targets() {
    return targets;
}

const Target* find_target(std::string_view name) {
    const auto* found = std::ranges::find(targets, name, &Target::name);
    return found == targets.end() ? nullptr : found;
}

bool target_in(std::string_view name, std::string_view ranges) {
    bool found = false;
    lexical::each_piece(ranges, ',',
                        [&](auto text) { found |= Range::parse(text).contains(name); });
    return found;
}

std::string target_intersection(std::string_view a, std::string_view b) {
    if (a == b) return std::string(a);
    std::vector<std::string> common;
    lexical::each_piece(a, ',', [&](auto x) {
        lexical::each_piece(b, ',',
                            [&](auto y) { intersect(Range::parse(x), Range::parse(y), common); });
    });
    return join(common, ",");
}

std::string_view arm_vendor(std::string_view code) {
    const auto* found = std::ranges::find(arm_vendors, code, &ArmVendor::code);
    return found == arm_vendors.end() ? code : found->name;
}

}  // namespace weft::spec

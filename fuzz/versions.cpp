// Each of the input's first lines is read as a version, and as a set of them.
#include <vector>

#include "base/text.hpp"
#include "harness.hpp"
#include "spec/version.hpp"

namespace weft::fuzz {
namespace {

using spec::Version;
using spec::VersionSet;

void check_order(const Version& a, const Version& b) {
    require((a < b) + (a == b) + (b < a) == 1, "versions are in one order");
    if (a.is_git() || b.is_git() || a.str().empty() || b < a) return;
    const auto range = VersionSet::parse(a.str() + ':' + b.str());
    require(range.contains(a) && range.contains(b), "a range holds its limits");
}

void check_sets(const VersionSet& a, const VersionSet& b, const std::vector<Version>& versions) {
    const VersionSet common = a.intersection(b);
    require(a.intersects(b) == b.intersects(a), "intersecting is mutual");
    require(a.intersects(b) == !common.is_empty(), "sets intersect if they share something");
    for (const Version& version : versions) {
        // A ref that names no version stands for it at any version, and so has no one place.
        if (version.is_git()) continue;
        require(common.contains(version) == (a.contains(version) && b.contains(version)),
                "an intersection holds what both hold");
        require(!a.satisfies(b) || !a.contains(version) || b.contains(version),
                "a subset holds nothing more");
    }
}

}  // namespace

void versions(std::string_view input) {
    constexpr std::size_t most_lines = 4;
    std::vector<Version> singles;
    std::vector<VersionSet> sets;
    auto lines = split(input, '\n');
    lines.resize(std::min(lines.size(), most_lines));
    for (const auto line : lines) {
        if (const auto version = accepted([&] { return Version::parse(line); })) {
            require(Version::parse(version->str()) == *version, "a printed version reads back");
            require(VersionSet(*version).contains(*version), "a version is in its own set");
            static_cast<void>(version->components());
            singles.push_back(*version);
        }
        if (const auto set = accepted([&] { return VersionSet::parse(line); })) {
            require(VersionSet::parse(set->str()) == *set, "a printed set reads back");
            sets.push_back(*set);
        }
    }
    for (const Version& a : singles) {
        for (const Version& b : singles) check_order(a, b);
    }
    for (const VersionSet& a : sets) {
        for (const VersionSet& b : sets) check_sets(a, b, singles);
    }
}

}  // namespace weft::fuzz

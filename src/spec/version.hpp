// Versions and sets of them, in Spack's order.
//
// A version carries a key whose bytes sort as the version does, so that the solver's thousands of
// comparisons are each one memcmp.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::spec {

class Version {
public:
    Version() = default;
    // "1.2.3", "2.0rc1", "develop", or a git ref: "git.main=1.2", "git.v1", a 40-digit commit.
    // A ref that names no version sorts as develop does.
    static Version parse(std::string_view text);

    [[nodiscard]] const std::string& str() const { return text_; }
    [[nodiscard]] const std::string& key() const { return key_; }
    [[nodiscard]] bool is_develop() const;  // has a component such as develop, main or master
    [[nodiscard]] bool is_prerelease() const;
    // "1", "2" and "b" for 1.2b-rc1: views into str(), without the prerelease.
    [[nodiscard]] std::vector<std::string_view> components() const;
    [[nodiscard]] bool is_git() const;
    [[nodiscard]] std::string_view git_ref() const;           // empty unless is_git()
    [[nodiscard]] std::optional<Version> stands_for() const;  // the 1.2 of git.main=1.2

    friend bool operator==(const Version& a, const Version& b) { return a.key_ == b.key_; }
    friend auto operator<=>(const Version& a, const Version& b) { return a.key_ <=> b.key_; }

private:
    std::string text_;
    std::string key_;
};

// What follows an `@`: a union of ranges ("1.2:1.4", "1.2") and exact versions ("=1.2").
class VersionSet {
public:
    VersionSet() = default;  // every version
    explicit VersionSet(const Version& exactly);
    static VersionSet parse(std::string_view text);

    [[nodiscard]] std::string str() const;
    [[nodiscard]] bool is_any() const;
    [[nodiscard]] bool is_empty() const;
    [[nodiscard]] bool contains(const Version& version) const;
    [[nodiscard]] bool satisfies(const VersionSet& other) const;  // is a subset of
    [[nodiscard]] bool intersects(const VersionSet& other) const;
    [[nodiscard]] VersionSet intersection(const VersionSet& other) const;
    [[nodiscard]] std::optional<Version> exact() const;   // 1.2 for "=1.2" and git refs
    [[nodiscard]] std::optional<Version> single() const;  // the same, and 1.2 for "1.2"
    [[nodiscard]] std::vector<VersionSet> parts() const;  // what commas separate, ascending

    friend bool operator==(const VersionSet& a, const VersionSet& b);

private:
    // The versions whose keys lie in [begin, end), and how the user spelled the two limits.
    struct Range {
        std::string begin, end;
        std::string first, last;
        bool exact = false;

        [[nodiscard]] bool covers(const Range& inner) const;
        [[nodiscard]] bool is_single() const;
    };
    static Range parse_range(std::string_view text);
    void add(Range range);
    void settle();

    std::vector<Range> ranges_;  // ascending and disjoint; none for the usual case, every version
    bool nothing_ = false;
};

}  // namespace weft::spec

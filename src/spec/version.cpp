#include "spec/version.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "spec/lexical.hpp"
#include "spec/version_key.hpp"

namespace weft::spec {
namespace {

using lexical::is_git_version;
using lexical::npos;

std::string_view ref_of(std::string_view git_version) {
    if (git_version.starts_with("git.")) git_version.remove_prefix(4);
    return git_version.substr(0, git_version.find('='));
}

// It becomes part of a mirror's paths, and recipes hand it to git. git itself allows no other.
bool is_ref(std::string_view text) {
    return !text.empty() && lexical::is(text[0], lexical::word) &&
           lexical::consists_of(text, lexical::path) && text.find("..") == npos;
}

// The plain version that `text` sorts as.
std::string_view plain(std::string_view text) {
    if (!is_git_version(text)) return text;
    const auto equals = text.find('=');
    return equals == npos ? "develop" : text.substr(equals + 1);
}

// A ref that names no version stands for that ref at any version.
bool ref_covers(std::string_view outer, std::string_view inner) {
    return is_git_version(outer) && outer.find('=') == npos && is_git_version(inner) &&
           ref_of(outer) == ref_of(inner);
}

}  // namespace

Version Version::parse(std::string_view text) {
    text = trim(text);
    Version version;
    version.text_ = text;
    version.key_ = version_key::of(plain(text));
    if (is_git_version(text)) {
        const auto ref = ref_of(text);
        if (!is_ref(ref) || plain(text).empty()) {
            throw Error("'" + version.text_ + "' is not a git version",
                        "write git.REF or git.REF=VERSION, as in git.main=1.2");
        }
        version.key_ += version_key::git_mark;
        version.key_ += ref;
    }
    return version;
}

bool Version::is_develop() const {
    return version_key::is_develop(plain(text_));
}

bool Version::is_prerelease() const {
    return version_key::is_prerelease(plain(text_));
}

std::vector<std::string_view> Version::components() const {
    return version_key::release(plain(text_));
}

bool Version::is_git() const {
    return is_git_version(text_);
}

std::string_view Version::git_ref() const {
    return is_git() ? ref_of(text_) : std::string_view();
}

std::optional<Version> Version::stands_for() const {
    if (text_.find('=') == npos) return std::nullopt;
    return parse(plain(text_));
}

bool VersionSet::Range::covers(const Range& inner) const {
    return (begin <= inner.begin && inner.end <= end) ||
           (exact && inner.exact && ref_covers(first, inner.first));
}

bool VersionSet::Range::is_single() const {
    if (first.empty() || last.empty()) return false;
    // A range's limits are plain versions. Alone, this one would be read as a git ref.
    if (!exact && is_git_version(first)) return false;
    return first == last || version_key::after(first) == end;
}

VersionSet::VersionSet(const Version& exactly)
    : ranges_{{exactly.key(), exactly.key() + version_key::just_above, exactly.str(), exactly.str(),
               true}} {}

VersionSet::Range VersionSet::parse_range(std::string_view text) {
    text = trim(text);
    if (text.empty() || text == "=") throw Error("a version is missing");

    const auto colon = text.find(':');
    if (colon == npos && (text[0] == '=' || is_git_version(text))) {
        const auto version = Version::parse(text.substr(text[0] == '=' ? 1 : 0));
        return {version.key(), version.key() + version_key::just_above, version.str(),
                version.str(), true};
    }
    const auto first = trim(text.substr(0, colon));
    const auto last = colon == npos ? first : trim(text.substr(colon + 1));
    Range range{first.empty() ? std::string() : version_key::of(first),
                last.empty() ? std::string(version_key::infinity) : version_key::after(last),
                std::string(first), std::string(last)};
    if (range.end < range.begin) {
        throw Error("the range " + std::string(text) + " is empty", "put the older version first");
    }
    return range;
}

VersionSet VersionSet::parse(std::string_view text) {
    VersionSet set;
    lexical::each_piece(text, ',', [&](std::string_view piece) { set.add(parse_range(piece)); });
    set.settle();
    return set;
}

// Ranges that touch are joined. An exact version is only ever swallowed: `:1.2,=1.3` stays two.
void VersionSet::add(Range range) {
    const auto joins = [&](const Range& old) {
        return old.exact || range.exact ? old.begin < range.end && range.begin < old.end
                                        : old.begin <= range.end && range.begin <= old.end;
    };
    std::erase_if(ranges_, [&](const Range& old) {
        if (!joins(old)) return false;
        if (range.exact) {
            range = old;
        } else if (!old.exact) {
            if (old.begin < range.begin) range.begin = old.begin, range.first = old.first;
            if (old.end > range.end) range.end = old.end, range.last = old.last;
        }
        return true;
    });
    const auto place = std::ranges::upper_bound(ranges_, range.begin, {}, &Range::begin);
    ranges_.insert(place, std::move(range));
}

// After the last add(): gives "no version" and "every version" their one form each.
void VersionSet::settle() {
    nothing_ = ranges_.empty();
    if (!nothing_ && ranges_[0].begin.empty() && ranges_[0].end == version_key::infinity) {
        ranges_.clear();
    }
}

std::string VersionSet::str() const {
    if (is_any()) return ":";
    std::string out;
    for (const auto& range : ranges_) {
        if (!out.empty()) out += ',';
        if (range.exact && !is_git_version(range.first)) out += '=';
        out += range.first;
        if (!range.is_single()) out.append(":").append(range.last);
    }
    return out;
}

bool VersionSet::is_any() const {
    return ranges_.empty() && !nothing_;
}

bool VersionSet::is_empty() const {
    return nothing_;
}

bool VersionSet::contains(const Version& version) const {
    const std::string_view key = version.key();
    for (const auto& range : ranges_) {
        if (key < range.end && range.begin <= key) return true;
        if (range.exact && ref_covers(range.first, version.str())) return true;
    }
    return is_any();
}

bool VersionSet::satisfies(const VersionSet& other) const {
    if (other.is_any()) return true;
    return !is_any() && std::ranges::all_of(ranges_, [&](const Range& inner) {
        return std::ranges::any_of(other.ranges_,
                                   [&](const Range& outer) { return outer.covers(inner); });
    });
}

bool VersionSet::intersects(const VersionSet& other) const {
    if (is_any() || other.is_any()) return !nothing_ && !other.nothing_;
    for (const auto& a : ranges_) {
        for (const auto& b : other.ranges_) {
            if ((a.begin < b.end && b.begin < a.end) || a.covers(b) || b.covers(a)) return true;
        }
    }
    return false;
}

VersionSet VersionSet::intersection(const VersionSet& other) const {
    if (other.is_any()) return *this;
    if (is_any()) return other;
    VersionSet common;
    for (const auto& a : ranges_) {
        for (const auto& b : other.ranges_) {
            if (b.covers(a)) {
                common.add(a);
            } else if (a.covers(b)) {
                common.add(b);
            } else if (a.begin < b.end && b.begin < a.end) {
                const auto& lower = a.begin < b.begin ? a : b;
                const auto& upper = a.begin < b.begin ? b : a;
                common.add({upper.begin, lower.end, upper.first, lower.last});
            }
        }
    }
    common.settle();
    return common;
}

std::optional<Version> VersionSet::exact() const {
    if (ranges_.size() != 1 || !ranges_[0].exact) return std::nullopt;
    return Version::parse(ranges_[0].first);
}

std::optional<Version> VersionSet::single() const {
    if (ranges_.size() != 1 || !ranges_[0].is_single()) return std::nullopt;
    return Version::parse(ranges_[0].first);
}

std::vector<VersionSet> VersionSet::parts() const {
    if (is_any()) return {*this};
    std::vector<VersionSet> parts(ranges_.size());
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i].ranges_ = {ranges_[i]};
    return parts;
}

bool operator==(const VersionSet& a, const VersionSet& b) {
    return a.nothing_ == b.nothing_ &&
           std::ranges::equal(a.ranges_, b.ranges_, [](const auto& x, const auto& y) {
               return x.begin == y.begin && x.end == y.end;
           });
}

}  // namespace weft::spec

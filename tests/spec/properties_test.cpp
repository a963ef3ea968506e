#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "base/error.hpp"
#include "spec/spec.hpp"

namespace weft::spec {
namespace {

using Texts = std::vector<std::string>;

const Texts versions{"1", "1.1", "1.1.4", "1.2rc1", "1.2", "2", "2.b", "199", "200", "main"};

std::string pick(const Texts& choices) {
    return *rc::gen::elementOf(choices);
}

int up_to(int most) {
    return *rc::gen::resize(100, rc::gen::inRange(0, most + 1));
}

std::string some_range() {
    const auto a = Version::parse(pick(versions));
    const auto b = Version::parse(pick(versions));
    return pick({a.str(), '=' + a.str(), a.str() + ':', ':' + a.str(),
                 std::min(a, b).str() + ':' + std::max(a, b).str()});
}

std::string some_attributes() {
    return pick({"", '@' + some_range()}) + pick({"", "", "+a", "~a"}) +
           pick({"", "", " x=p", " x=p,q", " x:=q"}) + pick({"", " cflags='-g -O'"}) +
           pick({"", "", " os=a", " target=zen:"}) + pick({"", "", " /ab"});
}

Spec some_spec() {
    auto text = pick({"", "app", "site.app"}) + some_attributes();
    for (const auto* name : {"gcc", "lib"}) {
        if (up_to(1) == 0) continue;
        text += pick({" %", " ^", " ^v=", " ^[deptypes=link]", " %%[when=+a]"}) + name;
        text += some_attributes();
    }
    return Spec::parse(text);
}

TEST(Properties, AListOfRangesIsTheirUnion) {
    EXPECT_TRUE(rc::check([] {
        const Texts ranges{some_range(), some_range(), some_range()};
        const auto all = VersionSet::parse(ranges[0] + ',' + ranges[1] + ',' + ranges[2]);
        RC_ASSERT(VersionSet::parse(all.str()) == all);
        for (const auto& text : versions) {
            const auto version = Version::parse(text);
            bool listed = false;
            for (const auto& range : ranges) listed |= VersionSet::parse(range).contains(version);
            RC_ASSERT(all.contains(version) == listed);
        }
    }));
}

TEST(Properties, AnIntersectionHoldsWhatBothHold) {
    EXPECT_TRUE(rc::check([] {
        const auto a = VersionSet::parse(some_range() + ',' + some_range());
        const auto b = VersionSet::parse(some_range());
        const auto common = a.intersection(b);
        RC_ASSERT(common.is_empty() != a.intersects(b));
        RC_ASSERT(a.satisfies(b) == (common == a));
        for (const auto& text : versions) {
            const auto version = Version::parse(text);
            RC_ASSERT(common.contains(version) == (a.contains(version) && b.contains(version)));
        }
    }));
}

TEST(Properties, PrintedSpecsReadBack) {
    EXPECT_TRUE(rc::check([] {
        const auto spec = some_spec();
        RC_ASSERT(Spec::parse(spec.str()) == spec);
    }));
}

TEST(Properties, AConstrainedSpecSatisfiesBoth) {
    EXPECT_TRUE(rc::check([] {
        const auto a = some_spec();
        const auto b = some_spec();
        RC_ASSERT(a.intersects(b) == b.intersects(a));
        auto both = a;
        if (!a.intersects(b)) {
            RC_ASSERT_THROWS_AS(both.constrain(b), Error);
            return;
        }
        const bool changed = both.constrain(b);
        RC_ASSERT(changed == (both != a));
        RC_ASSERT(both.satisfies(a) && both.satisfies(b));
        RC_ASSERT(!both.constrain(b));
    }));
}

TEST(Properties, AnyTextIsASpecOrAnError) {
    EXPECT_TRUE(rc::check([] {
        for (int round = 0; round < 50; ++round) {
            std::string text;
            for (int count = up_to(7); count > 0; --count) {
                text += pick({"a", "1", "git.", "when", "cflags", "@", ":", "=", ",", ".",
                              "-", "+", "^",    "%",    "[",      "]", "/", "*", "'", " "});
            }
            Spec spec;
            try {
                spec = Spec::parse(text);
            } catch (const Error&) {
                continue;
            }
            RC_LOG() << text << " prints as " << spec.str() << '\n';
            RC_ASSERT(Spec::parse(spec.str()) == spec);
        }
    }));
}

}  // namespace
}  // namespace weft::spec

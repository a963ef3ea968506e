#include "cache/relocate.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "base/error.hpp"
#include "base/file.hpp"

namespace weft::cache {
namespace {

using namespace std::string_literals;

PathMap moving(const std::string& from, const std::string& to) {
    PathMap places;
    places.add(from, to);
    return places;
}

std::string patched(std::string bytes, const PathMap& places) {
    for (const auto& [offset, text] : patch_for(bytes, places).edits)
        bytes.replace(offset, text.size(), text);
    return bytes;
}

TEST(Relocate, APathCountsOnlyWhereItIsWhole) {
    const PathMap places = moving("/opt/a", "/new");
    EXPECT_EQ(places.apply("/opt/a -L/opt/a/lib x=/opt/a:file:///opt/a"),
              "/new -L/new/lib x=/new:file:///new");
    EXPECT_EQ(places.apply("/opt/a2 /opt/a.old /mnt/opt/a"), "/opt/a2 /opt/a.old /mnt/opt/a");
}

TEST(Relocate, APrefixWithAHashIsKnownBetweenOtherWords) {
    const std::string prefix = "/opt/a-" + std::string(32, 'x');
    EXPECT_EQ(moving(prefix, "/new").apply("a/b" + prefix + "next"), "a/b/newnext");
}

TEST(Relocate, TheDeepestFolderWinsAndNothingMovesTwice) {
    PathMap places = moving("/opt", "/opt/sub");
    places.add("/opt/stays", "/opt/stays");
    EXPECT_EQ(places.apply("/opt/x /opt/stays/x"), "/opt/sub/x /opt/stays/x");
}

TEST(Relocate, AStringKeepsItsLength) {
    EXPECT_EQ(patched("\0/opt/long/share/data\0"s, moving("/opt/long", "/new")),
              "\0//////new/share/data\0"s);
}

TEST(Relocate, ATailThatOtherStringsMayShareStays) {
    EXPECT_EQ(patched("/opt/somewhere/zlib/1.3\0"s, moving("/opt/somewhere/zlib/1.3", "/new")),
              "/new\0somewhere/zlib/1.3\0"s);
    EXPECT_THROW(patched("/opt/zlib/1.3\0"s, moving("/opt/zlib/1.3", "/opt/zlib-x")), Error);
}

TEST(Relocate, AStringThatCannotGrowNamesTheCure) {
    try {
        patched("/opt/a/share/data\0"s, moving("/opt/a", "/opt/abc"));
        FAIL();
    } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("2 characters longer"));
        EXPECT_THAT(error.hint(), testing::HasSubstr("padded_length"));
    }
}

TEST(Relocate, ALongFirstLineGoesThroughSbang) {
    const std::string deep = "/" + std::string(130, 'd');
    const PathMap places = moving("/opt", deep);
    EXPECT_EQ(relocated_text("#!/opt/perl -w\nbody", places, "/s/sbang"),
              "#!/bin/sh /s/sbang\n#!" + deep + "/perl -w\nbody");
    EXPECT_EQ(relocated_text("#!/opt/lua\n", places, "/s/sbang"),
              "#!/bin/sh /s/sbang\n--!" + deep + "/lua\n");
}

TEST(Relocate, NoEditLiesOutsideADamagedProgram) {
    const std::string program = read_file("/bin/true");
    const PathMap places = moving("/lib64", "/l");
    EXPECT_TRUE(rc::check([&](const std::vector<std::pair<std::uint16_t, char>>& changes) {
        std::string bytes = program;
        for (const auto& [at, byte] : changes) bytes[at % 1024] = byte;
        for (const auto& [offset, text] : patch_for(bytes, places).edits)
            RC_ASSERT(offset + text.size() <= bytes.size());
    }));
}

}  // namespace
}  // namespace weft::cache

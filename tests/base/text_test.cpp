#include "base/text.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "base/digest.hpp"
#include "base/process.hpp"
#include "base/terminal.hpp"

namespace weft {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Digest, MatchesThePublishedVectors) {
    const std::vector<std::pair<Algorithm, std::string_view>> of_abc = {
        {Algorithm::md5, "900150983cd24fb0"},    {Algorithm::sha1, "a9993e364706816a"},
        {Algorithm::sha224, "23097d223405d822"}, {Algorithm::sha256, "ba7816bf8f01cfea"},
        {Algorithm::sha384, "cb00753f45a35e8b"}, {Algorithm::sha512, "ddaf35a193617aba"},
    };
    for (const auto& [algorithm, start] : of_abc) {
        const std::string digest = hex(Hasher(algorithm).update("a").update("bc").finish());
        EXPECT_EQ(digest.substr(0, 16), start);
        EXPECT_EQ(algorithm_of(digest), algorithm);
    }
    EXPECT_FALSE(algorithm_of("abc"));
    EXPECT_FALSE(algorithm_of(std::string(64, 'g')));
}

TEST(Digest, Base32IsRfc4648) {
    const std::vector<std::string_view> expected = {"",        "my",       "mzxq",      "mzxw6",
                                                    "mzxw6yq", "mzxw6ytb", "mzxw6ytboi"};
    for (std::size_t size = 0; size <= 6; ++size) {
        EXPECT_EQ(base32(std::string_view("foobar", size)), expected[size]);
    }
    EXPECT_EQ(base32("\xff\xff\xff\xff\xff"), "77777777");
}

TEST(Text, Splits) {
    EXPECT_THAT(split(":a::b", ':'), ElementsAre("", "a", "", "b"));
    EXPECT_THAT(split("", ':'), IsEmpty());
    EXPECT_THAT(split_words("  a\tb\n"), ElementsAre("a", "b"));
    EXPECT_THAT(split_lines("a\r\n\nb\n"), ElementsAre("a", "", "b"));
    EXPECT_EQ(trim(" \ta b\r\n"), "a b");
    EXPECT_EQ(replace_all("aXXbX", "X", "XY"), "aXYXYbXY");
    EXPECT_TRUE(rc::check("join undoes split", [](const std::string& text, char separator) {
        RC_ASSERT(join(split(text, separator), std::string(1, separator)) == text);
    }));
}

TEST(Text, QuotedWordsSurviveARealShell) {
    const std::vector<std::string> words{
        "", "plain", "a b", "it's", "$(id) `id` $X", "*", "~", "a\nb", "\\", "\"", "#", ";", "é"};
    std::string script = "printf '%s|'";
    for (const auto& word : words) script += " " + shell_quote(word);
    EXPECT_EQ(capture({.argv = {"sh", "-c", script}}).out, join(words, "|") + "|");
    EXPECT_EQ(shell_quote("/usr/lib64"), "/usr/lib64");
}

TEST(Text, SuggestsOnlyTheNearestNames) {
    const std::vector<std::string_view> names{"openmpi", "openmc", "mpich", "ucx", "ucc", "zlib"};
    EXPECT_THAT(nearest("opnempi", names), ElementsAre("openmpi"));
    EXPECT_THAT(nearest("OpenMPI", names), ElementsAre("openmpi"));
    EXPECT_EQ(did_you_mean("uc", names), "did you mean ucc or ucx?");
    EXPECT_EQ(did_you_mean("trilinos", names), "");
}

TEST(Terminal, LaysOutByVisibleWidth) {
    const Terminal coloured{.colour = true};
    const std::string red = coloured.paint(Style::red, "é");
    EXPECT_EQ(display_width(red), 1);
    EXPECT_EQ(Terminal{}.paint(Style::red, "x"), "x");
    EXPECT_EQ(truncate(coloured.paint(Style::red, "été"), 1), red);
    EXPECT_EQ(table({{red, "b", ""}, {"ccc", "d", "e"}}, 1), " " + red + "    b\n ccc  d  e\n");

    const std::vector<std::string> items{"a", "bbbb", "c", "dd", "e"};
    EXPECT_EQ(columns(items, 80), "a  bbbb  c  dd  e\n");
    EXPECT_EQ(columns(items, 11), "a     c   e\nbbbb  dd\n");
    EXPECT_EQ(columns(items, 2), "a\nbbbb\nc\ndd\ne\n");
}

TEST(Terminal, FormatsAmounts) {
    EXPECT_EQ(format_bytes(999), "999 B");
    EXPECT_EQ(format_bytes(999'999), "1.0 MB");
    EXPECT_EQ(format_duration(0.26), "0.3s");
    EXPECT_EQ(format_duration(59.7), "1m00s");
    EXPECT_EQ(format_duration(3720), "1h02m");
    EXPECT_EQ(progress_bar(1, 2, 8), "[===>  ]");
    EXPECT_EQ(progress_bar(0, 0, 5), "[===]");
}

}  // namespace
}  // namespace weft

#include "env/relocation.hpp"

#include <gtest/gtest.h>

namespace weft::env {
namespace {

TEST(Relocation, OnlyWholePrefixesMove) {
    const Relocation moved({{{}, "/s/a-1", ""}, {{}, "/s/a-1.1", "new"}, {{}, "/up/b", "b"}}, "/v");
    EXPECT_EQ(moved.of("-L/s/a-1/lib:/s/a-1.1/lib:/s/a-1.2/lib /up/b"),
              "-L/v/lib:/v/new/lib:/s/a-1.2/lib /v/b");
    EXPECT_EQ(Relocation({}, "/v").of("/s/a-1"), "/s/a-1");
}

TEST(Relocation, AProgramKeepsItsLength) {
    const Relocation moved({{{}, "/s/a-1", ""}, {{}, "/s/b", "long"}}, "/v");
    EXPECT_EQ(moved.in_place("/s/a-1/lib:/s/b/lib"), "/////v/lib:/s/b/lib");
}

}  // namespace
}  // namespace weft::env

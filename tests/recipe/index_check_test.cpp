#include "recipe/index_check.hpp"

#include <gtest/gtest.h>

namespace weft::recipe {
namespace {

// A recipe with one file, one spec and one conflict.
std::string section_with(std::uint32_t spec, const fb::Place& place) {
    flatbuffers::FlatBufferBuilder out;
    const auto texts = out.CreateVectorOfStrings({"only"});
    const auto conflicts =
        out.CreateVector(std::vector{fb::CreateConflict(out, spec, 0, 0, &place)});
    fb::RecipeBuilder recipe(out);
    recipe.add_files(texts);
    recipe.add_specs(texts);
    recipe.add_conflicts(conflicts);
    out.Finish(recipe.Finish());
    return {reinterpret_cast<const char*>(out.GetBufferPointer()), out.GetSize()};
}

TEST(IndexCheck, APositionMustBeInItsList) {
    EXPECT_NE(root_in<fb::Recipe>(section_with(0, {0, 7})), nullptr);
    EXPECT_EQ(root_in<fb::Recipe>(section_with(1, {0, 7})), nullptr);
    EXPECT_EQ(root_in<fb::Recipe>(section_with(0, {1, 7})), nullptr);
}

TEST(IndexCheck, AnOffsetMustBeInItsSection) {
    const std::string whole = section_with(0, {0, 7});
    for (std::size_t size = 0; size <= whole.find("only"); ++size)
        EXPECT_EQ(root_in<fb::Recipe>(whole.substr(0, size)), nullptr) << size;
}

}  // namespace
}  // namespace weft::recipe

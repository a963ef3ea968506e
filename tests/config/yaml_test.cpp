#include "config/yaml.hpp"

#include <gtest/gtest.h>

namespace weft::config {
namespace {

TEST(Yaml, WhatIsPrintedReadsBackTheSame) {
    const std::string letters = "a1 :#-,[]{}?&*!|>'\"%@`~\\\n\t";
    for (const char first : letters) {
        for (const char second : letters) {
            for (const std::string& text :
                 {std::string{first, second}, std::string{'a', first, second}}) {
                const Value scalar = Value::of(text);
                const Value tree = Value::map(
                    {Value::list({scalar, Value::map({Value(scalar).named("k")})}).named("list")});
                for (const bool flow : {false, true})
                    ASSERT_TRUE(parse_yaml(print_yaml(tree, flow), {}) == tree)
                        << print_yaml(tree, flow);
            }
        }
    }
}

TEST(Yaml, NumbersAndDatesStayAsWritten) {
    const Value read = parse_yaml("[1.10, 010, 1e3, 2021-03-04,\t'1.10', !!str 2]", {});
    EXPECT_EQ(print_yaml(read, true), R"([1.10, 010, 1e3, 2021-03-04, "1.10", "2"])");
}

}  // namespace
}  // namespace weft::config

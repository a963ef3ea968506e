#include "env/changes.hpp"

#include <gtest/gtest.h>

#include "base/error.hpp"
#include "base/process.hpp"
#include "env/shell.hpp"

namespace weft::env {
namespace {

using Kind = Change::Kind;
using Value = std::optional<std::string>;

TEST(Changes, EachOperation) {
    struct Case {
        Value before;
        Change change;
        Value after;
    };
    for (const auto& [before, change, after] : std::vector<Case>{
             {{}, {Kind::prepend_path, "V", "/a"}, "/a"},
             {"/b:/a", {Kind::prepend_path, "V", "/a"}, "/a:/b"},
             {"/a;/b", {Kind::append_path, "V", "/a", ";"}, "/b;/a"},
             {"/a:/b:/a", {Kind::remove_path, "V", "/a"}, "/b"},
             {"/a:/b:/a", {Kind::remove_first_path, "V", "/a"}, "/b:/a"},
             {"/a:/b:/a", {Kind::remove_last_path, "V", "/a"}, "/a:/b"},
             {"/a:/b:/a", {Kind::prune_duplicate_paths, "V"}, "/a:/b"},
             {"/usr/bin/:/usr/x:/lib:/b",
              {Kind::deprioritize_system_paths, "V"},
              "/usr/x:/b:/usr/bin/:/lib"},
             {"-g", {Kind::append_flags, "V", "-O", " "}, "-g -O"},
             {"-g -O", {Kind::remove_flags, "V", "-g", " "}, "-O"},
             {"x", {Kind::set, "V", ""}, ""},
             {"x", {Kind::unset, "V"}, {}},
             {{}, {Kind::prepend_path, "MANPATH", "/a"}, "/a:"},
             {"/a:", {Kind::prepend_path, "MANPATH", "/a"}, "/a:"},
         }) {
        const Lookup current = [value = before](const auto&) { return value; };
        EXPECT_EQ(evaluate({change}, current).at(change.name), after);
    }
}

TEST(Changes, AValueStaysTextInTheShell) {
    const std::string value = "it's $(echo no) `echo no` \"$HOME\" \\ *\n; ~ !";
    const auto script = assignments(Shell::sh, {{"V", value}, {"HOME", {}}});
    EXPECT_EQ(capture({.argv = {"sh", "-c", script + R"(printf %s "$V${HOME+set}")"}}).out, value);
    EXPECT_THROW(assignments(Shell::sh, {{"A;B", "x"}}), Error);
}

}  // namespace
}  // namespace weft::env

#include "config/edit.hpp"

#include <thread>

#include "config/scratch.hpp"
#include "config/solver_settings.hpp"

namespace weft::config {
namespace {

using Edit = Scratch;
using Cases = std::vector<std::pair<std::string, std::string>>;  // the file before, and after

TEST_F(Edit, AddingARepoKeepsTheLayout) {
    const Cases cases = {
        {"", "repos:\n  new: /n\n"},
        {"# mine", "# mine\nrepos:\n  new: /n\n"},
        {"repos:  # none yet\n", "repos:  # none yet\n  new: /n\n"},
        {"repos::\n    # ours\n    a: /a\n", "repos::\n    new: /n\n    # ours\n    a: /a\n"},
        {"\xEF\xBB\xBFrepos:\r\n  a: /a\r\n", "\xEF\xBB\xBFrepos:\r\n  new: /n\r\n  a: /a\r\n"},
        {"repos:: {\"a\": \"/a\"}\n", "repos:: {new: /n, \"a\": \"/a\"}\n"},
        {"repos: {}\n", "repos: {new: /n}\n"},
        {"repos:\n- /a\n", "repos:\n- /n\n- /a\n"},
        {"repos:\n  a: /a\n  new:\n    git: x\n", "repos:\n  new: /n\n  a: /a\n"},
    };
    for (const auto& [before, after] : cases) {
        write("high/repos.yaml", before);
        add_repo(root / "high", {.name = "new", .path = "/n"});
        EXPECT_EQ(read_file(root / "high/repos.yaml"), after);
    }
}

TEST_F(Edit, RemovingARepoKeepsTheLayout) {
    const Cases cases = {
        {"repos:\n  x:\n    git: g\n    paths:\n    - p\n\n  # b\n  b: /b\n",
         "repos:\n\n  # b\n  b: /b\n"},
        {"repos::\n  x: /x\n", "repos::\n"},
        {"repos: {x: '/it''s,}', b: /b}\n", "repos: {b: /b}\n"},
        {"repos: {a: /a, x: {git: \"g\\\"}\"}}\n", "repos: {a: /a}\n"},
        {"repos:\n- a\n- x\n- b\n", "repos:\n- a\n- b\n"},
    };
    for (const auto& [before, after] : cases) {
        write("high/repos.yaml", before);
        EXPECT_TRUE(remove_repo(root / "high", "x"));
        EXPECT_EQ(read_file(root / "high/repos.yaml"), after);
        EXPECT_FALSE(remove_repo(root / "high", "x"));
    }
}

TEST_F(Edit, AnyTextComesBackAsItWas) {
    for (const std::string text :
         {"1.10", "true", "null", "a: b", "# c", "[d]", "'\"", "é\n", "*x"}) {
        add_repo(root / "high", {.name = "r", .git = "g", .branch = text});
        EXPECT_EQ(read_repos(scopes).at(0).branch, text);
    }
}

TEST_F(Edit, ExternalsAreAppendedOnce) {
    const std::string old =
        "packages:\n  gcc:\n    externals:\n    - spec: gcc@9\n      prefix: /old\n";
    const Cases cases = {
        {old + "    # keep\n    buildable: no\n",
         old + "    - spec: gcc@12\n      prefix: /usr\n    # keep\n    buildable: no\n"},
        {"packages:\n  a: {}\n",
         "packages:\n  a: {}\n  gcc:\n    externals:\n      - spec: gcc@12\n        prefix: "
         "/usr\n"},
        {"{\"packages\": {\"gcc\": {\"version\": [1]}}}\n",
         "{\"packages\": {\"gcc\": {\"version\": [1], externals: [{spec: gcc@12, prefix: "
         "/usr}]}}}\n"},
    };
    for (const auto& [before, after] : cases) {
        write("high/packages.yaml", before);
        EXPECT_EQ(add_externals(root / "high", {{"gcc", "gcc@12", "/usr"}}).size(), 1U);
        EXPECT_EQ(add_externals(root / "high", {{"gcc", "gcc@12", "/usr"}}).size(), 0U);
        EXPECT_EQ(read_file(root / "high/packages.yaml"), after);
    }
}

TEST_F(Edit, WhatCannotBeChangedSafelyIsLeftAlone) {
    const std::string text = "packages:\n  a: &both\n    buildable: no\n  gcc: *both\n";
    write("high/packages.yaml", text);
    const auto add = [&](const Scopes&) { add_externals(root / "high", {{"gcc", "gcc@1", "/"}}); };
    EXPECT_THAT(failure(add), testing::HasSubstr("cannot change this file"));
    EXPECT_EQ(read_file(root / "high/packages.yaml"), text);
}

TEST_F(Edit, LinksAndPermissionsSurvive) {
    write("dotfiles/repos.yaml", "repos:\n");
    fs::permissions(root / "dotfiles/repos.yaml", fs::perms(0660));
    make_folders(root / "high");
    fs::create_symlink(root / "dotfiles/repos.yaml", root / "high/repos.yaml");
    add_repo(root / "high", {.name = "a", .path = "/a"});
    EXPECT_EQ(read_file(root / "dotfiles/repos.yaml"), "repos:\n  a: /a\n");
    EXPECT_EQ(fs::status(root / "dotfiles/repos.yaml").permissions(), fs::perms(0660));
}

TEST_F(Edit, NoneOfSeveralAtOnceIsLost) {
    {
        std::vector<std::jthread> writers;
        for (const char* name : {"a", "b", "c", "d", "e", "f"}) {
            writers.emplace_back(
                [=, this] { add_repo(root / "high", {.name = name, .path = "/r"}); });
        }
    }
    EXPECT_EQ(read_repos(scopes).size(), 7U);  // and the embedded one
}

}  // namespace
}  // namespace weft::config

#include "env/history.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "base/error.hpp"

namespace weft::env {
namespace {

using Kind = Change::Kind;
using Variables = std::map<std::string, std::string>;

// Each command reads the history afresh from the variables, as each run of weft does.
template <class Command>
void run(Variables& shell, Command command) {
    History history([&](const std::string& name) {
        return shell.contains(name) ? std::optional(shell[name]) : std::nullopt;
    });
    command(history);
    for (const auto& [name, value] : history.result()) {
        if (value) {
            shell[name] = *value;
        } else {
            shell.erase(name);
        }
    }
}

void load(Variables& shell, const std::string& owner, const std::vector<Change>& changes) {
    run(shell, [&](History& history) { history.apply(owner, changes); });
}

void unload(Variables& shell, const std::string& owner) {
    run(shell, [&](History& history) { history.take_back(owner); });
}

Change in_front(const std::string& path) {
    return {Kind::prepend_path, "P", path};
}

TEST(History, TheUsersEditsOutliveAnUnload) {
    for (const auto& [edited, left] : std::map<std::string, std::string>{
             {"/new:/b:/a:/a", "/a:/b:/a"},
             {"/me:/new:/b:/a:/a", "/me:/a:/b:/a"},
             {"/new:/b:/a:/a:/me", "/a:/b:/a:/me"},
             {"/new:/me:/b:/a:/a", "/me:/a:/b:/a"},
             {"/new:/a:/a", "/a:/a"},
             {"/b:/a:/a", "/a:/b:/a"},
             {"/other", "/other"},
             {"", ""},
         }) {
        Variables shell{{"P", "/a:/b:/a"}};
        load(shell, "x", {in_front("/b"), in_front("/new")});
        ASSERT_EQ(shell["P"], "/new:/b:/a:/a");
        shell["P"] = edited;
        unload(shell, "x");
        EXPECT_EQ(shell, (Variables{{"P", left}})) << edited;
    }
}

TEST(History, AnEditBetweenTwoLoadsKeepsItsPlace) {
    Variables shell{{"P", "/usr"}};
    load(shell, "x", {in_front("/shared"), in_front("/x")});
    shell["P"] = "/me:" + shell["P"];
    load(shell, "y", {in_front("/shared"), in_front("/y")});
    unload(shell, "x");
    EXPECT_EQ(shell["P"], "/y:/shared:/me:/usr");
    unload(shell, "y");
    EXPECT_EQ(shell, (Variables{{"P", "/me:/usr"}}));
}

TEST(History, UnloadingIsAsIfItWasNeverLoaded) {
    EXPECT_TRUE(rc::check([] {
        const auto text = rc::gen::element<std::string>("", "/a", "/b", "/a:/b:/a", ":", "%,\n");
        const auto name = rc::gen::element<std::string>("P", "MANPATH");
        const auto change = rc::gen::apply(
            [](int kind, const std::string& variable, const std::string& value) {
                return Change{static_cast<Kind>(kind), variable, value};
            },
            rc::gen::inRange(0, 11), name, text);
        const auto start = *rc::gen::resize(2, rc::gen::container<Variables>(name, text));
        const auto loads = *rc::gen::container<std::vector<std::vector<Change>>>(
            3, rc::gen::resize(4, rc::gen::container<std::vector<Change>>(change)));
        const auto gone = *rc::gen::inRange<std::size_t>(0, 3);

        Variables shell = start;
        Variables never = start;
        for (std::size_t i = 0; i < 3; ++i) {
            load(shell, std::to_string(i), loads[i]);
            if (i != gone) load(never, std::to_string(i), loads[i]);
        }
        unload(shell, std::to_string(gone));
        RC_ASSERT(shell == never);
        for (const char* owner : {"0", "1", "2"}) unload(shell, owner);
        RC_ASSERT(shell == start);
    }));
}

TEST(History, ALongOneIsCutIntoPieces) {
    Variables shell{{"P", std::string(9000, 'x')}};
    const Variables before = shell;
    load(shell, "x", {{Kind::unset, "P"}});
    EXPECT_EQ(shell.size(), 3);
    unload(shell, "x");
    EXPECT_EQ(shell, before);
}

TEST(History, ADamagedOrNewerOneIsRefused) {
    for (const char* word : {"2,0,", "1,1,x,", "1,1,x,0,", "1,1,x,1,99,P,,:,", "1,%zz,"}) {
        Variables shell{{"WEFT_UNDO_0", word}};
        EXPECT_THROW(unload(shell, "x"), Error) << word;
    }
}

}  // namespace
}  // namespace weft::env

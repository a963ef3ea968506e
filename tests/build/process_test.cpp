#include <gtest/gtest.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>

#include "base/error.hpp"
#include "base/file.hpp"
#include "build/jobserver.hpp"
#include "build/keeper.hpp"
#include "build/stage.hpp"

namespace weft::build {
namespace {

weft::Command shell(const std::string& script) {
    return {.argv = {"bash", "-c", script}, .env = current_environ()};
}

ExitStatus wait_for(Keeper& keeper) {
    pollfd watched{keeper.poll_fd(), POLLIN, 0};
    ::poll(&watched, 1, 60'000);
    return keeper.try_wait().value();
}

std::size_t free_slots(Jobserver& pool) {
    std::vector<Jobserver::Token> tokens;
    while (auto token = pool.try_take()) tokens.push_back(std::move(token));
    return tokens.size();
}

TEST(Jobserver, ATokenHasOneOwner) {
    Jobserver pool(3);
    auto token = pool.try_take();
    auto moved = std::move(token);
    EXPECT_EQ(free_slots(pool), 2);
    moved.reset();
    EXPECT_EQ(free_slots(pool), 3);
    EXPECT_THROW(Jobserver(Jobserver::max_jobs + 1), Error);
}

TEST(Jobserver, SlotsComeBackFromAMakeThatWasKilled) {
    const TempDir folder;
    write_file(folder.path() / "Makefile",
               "all: a b c\n"
               "a b:\n\t@touch $@.up; sleep 600\n"
               "c:\n\t@until [ -e a.up -a -e b.up ]; do sleep 0.01; done; kill -9 $$PPID\n");
    Jobserver pool(3);
    auto token = pool.try_take();
    auto command = shell("exec make -s");
    command.cwd = folder.path();
    pool.share_with(command);
    Keeper keeper(command);
    EXPECT_EQ(wait_for(keeper).signal, SIGKILL);
    EXPECT_EQ(free_slots(pool), 0);
    token.reset();
    EXPECT_EQ(free_slots(pool), 3);
}

TEST(Jobserver, AReservationTakesWhatIsFreeAndGivesItBack) {
    Jobserver pool(8);
    const auto other = pool.try_take();
    auto seat = pool.try_take();
    seat->ask(4, 8);
    EXPECT_EQ(seat->try_claim(), 7);
    EXPECT_EQ(free_slots(pool), 0);
    seat->release();
    EXPECT_EQ(free_slots(pool), 6);
    seat->ask(2, 3);
    EXPECT_EQ(seat->try_claim(), 3);
    seat.reset();
    EXPECT_EQ(free_slots(pool), 7);
}

TEST(Jobserver, NoNewBuildOvertakesOneThatWaits) {
    Jobserver pool(4);
    std::array seats{pool.try_take(), pool.try_take(), pool.try_take(), pool.try_take()};
    seats[0]->ask(3, 4);
    seats[1].reset();
    EXPECT_EQ(pool.try_take(), nullptr);
    EXPECT_EQ(seats[0]->try_claim(), std::nullopt);
    seats[2].reset();
    EXPECT_EQ(seats[0]->try_claim(), 3);
}

TEST(Jobserver, BuildsThatAllWaitAreServedInTurn) {
    Jobserver pool(4);
    std::array seats{pool.try_take(), pool.try_take(), pool.try_take(), pool.try_take()};
    for (const auto& seat : seats) seat->ask(2, 4);
    EXPECT_EQ(seats[1]->try_claim(), std::nullopt);
    EXPECT_EQ(seats[0]->try_claim(), 2);
    EXPECT_EQ(seats[1]->try_claim(), 2);
    EXPECT_EQ(seats[2]->try_claim(), std::nullopt);
    seats[3].reset();  // it had lent its slot, and so has none to give back
    seats[0].reset();
    EXPECT_EQ(seats[2]->try_claim(), 2);
    EXPECT_EQ(free_slots(pool), 0);
}

TEST(Jobserver, NobodyWaitsForSlotsThatWereLost) {
    Jobserver pool(4);
    const auto seat = pool.try_take();
    std::string lost;
    ASSERT_TRUE(Fd(::dup(pool.poll_fd())).read_some(lost));
    ASSERT_EQ(lost.size(), 3);
    seat->ask(2, 4);
    EXPECT_EQ(seat->try_claim(), 4);
}

TEST(Keeper, ReportsTheStatus) {
    Keeper fails(shell("exit 3"));
    EXPECT_EQ(wait_for(fails).code, 3);
    Keeper missing({.argv = {"/no/such/program"}});
    EXPECT_EQ(wait_for(missing).code, 127);
}

TEST(Keeper, EndsEvenWhatLeftTheGroupAndIgnoresSigterm) {
    for (const bool stopped : {false, true}) {
        Pipe output = Pipe::open();
        auto command = shell(std::string("trap '' TERM; setsid sleep 600 & echo $!") +
                             (stopped ? "; wait" : ""));
        command.out = output.write.get();
        Keeper keeper(command);
        std::string pid;
        output.read.read_some(pid);
        if (stopped) keeper.stop();
        EXPECT_EQ(wait_for(keeper).signal, stopped ? SIGKILL : 0);
        EXPECT_NE(::kill(std::stoi(pid), 0), 0);
    }
}

TEST(Stage, TheRootIsTheFirstThatIsSafe) {
    const TempDir folder;
    const auto open = folder.path() / "open";
    const auto mine = folder.path() / "a/mine";
    fs::create_directory(open);
    fs::permissions(open, fs::perms::all);
    write_file(folder.path() / "file", "");
    EXPECT_EQ(choose_stage_root({folder.path() / "file/below", open, mine}), mine);
    EXPECT_EQ(fs::status(mine).permissions(), fs::perms::owner_all);
    EXPECT_THROW(choose_stage_root({open}), Error);
    EXPECT_THROW(choose_stage_root({folder.path() / "a b"}), Error);
}

}  // namespace
}  // namespace weft::build

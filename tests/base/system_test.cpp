#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>

#include <csignal>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "base/lock.hpp"
#include "base/memo.hpp"
#include "base/process.hpp"

namespace weft {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Command shell(const std::string& script) {
    return {.argv = {"sh", "-c", script}};
}

TEST(Memo, IsMissedAfterAnyCutOrChangedByte) {
    const TempDir folder;
    const fs::path file = folder.path() / "new/memo";
    const std::string text("one\ntwo\0three", 13);
    EXPECT_FALSE(read_memo(file, "7"));
    write_memo(file, text, "7");
    EXPECT_EQ(read_memo(file, "7"), text);
    EXPECT_FALSE(read_memo(file, "8"));

    const std::string whole = read_file(file);
    for (std::size_t at = 0; at < whole.size(); ++at) {
        write_file(file, whole.substr(0, at));
        EXPECT_FALSE(read_memo(file, "7")) << at;
        write_file(file, std::string(whole).replace(at, 1, "#"));
        EXPECT_FALSE(read_memo(file, "7")) << at;
    }
}

TEST(File, AppearsWholeOrNotAtAll) {
    const TempDir folder;
    const fs::path file = folder.path() / "new/file";
    write_file(file, "old", Durable::yes);
    const MappedFile mapped(file);
    {
        AtomicFile abandoned(file);
        abandoned.write("half");
        EXPECT_EQ(read_file(file), "old");
    }
    EXPECT_EQ(std::distance(fs::directory_iterator(file.parent_path()), {}), 1);

    const std::string large(200'000, 'x');
    write_file(file, large);
    EXPECT_EQ(read_file(file), large);
    EXPECT_EQ(digest_file(file), sha256(large));
    EXPECT_EQ(mapped.bytes(), "old");
}

TEST(File, OnlyAbsenceIsNoError) {
    const TempDir folder;
    const fs::path missing = folder.path() / "missing";
    EXPECT_FALSE(read_file_if_exists(missing));
    EXPECT_FALSE(MappedFile::open_if_exists(missing));
    EXPECT_THAT([&] { return read_file(missing); },
                ThrowsMessage<Error>(HasSubstr(missing.string())));
    EXPECT_THAT([&] { return read_file_if_exists(folder.path()); },
                ThrowsMessage<Error>(HasSubstr(folder.path().string())));
    write_file(missing, "");
    EXPECT_EQ(MappedFile(missing).bytes(), "");
}

TEST(File, ATemporaryFolderGoesWithoutWhatItLinksTo) {
    const TempDir outside;
    write_file(outside.path() / "kept", "");
    fs::path path;
    {
        TempDir first;
        path = first.path();
        const TempDir second = std::move(first);
        write_file(path / "locked/file", "");
        fs::permissions(path / "locked", fs::perms::none);
        fs::create_directory_symlink(outside.path(), path / "link");
    }
    EXPECT_FALSE(fs::exists(path));
    EXPECT_TRUE(fs::exists(outside.path() / "kept"));
}

TEST(Lock, ExcludesByModeAndRange) {
    const TempDir folder;
    const fs::path file = folder.path() / "new/lock";
    const auto available = [&](LockMode mode, std::int64_t byte) {
        return FileLock::try_acquire(file, mode, {byte, 1}).has_value();
    };
    {
        FileLock held = FileLock::acquire(file, LockMode::shared, {7, 1});
        EXPECT_TRUE(available(LockMode::shared, 7));
        EXPECT_FALSE(available(LockMode::exclusive, 7));
        EXPECT_TRUE(available(LockMode::exclusive, 8));
        {
            const FileLock reader = FileLock::acquire(file, LockMode::shared);
            EXPECT_FALSE(held.try_extend({7, 1}, LockMode::exclusive));
        }
        EXPECT_TRUE(held.try_extend({7, 1}, LockMode::exclusive));
        EXPECT_FALSE(available(LockMode::shared, 7));
    }
    EXPECT_TRUE(available(LockMode::exclusive, 7));
}

TEST(Lock, LastsUntilItsLastHolderDies) {
    const TempDir folder;
    const fs::path file = folder.path() / "lock";
    std::optional lock = FileLock::acquire(file, LockMode::exclusive);
    Child heir({.argv = {"sleep", "60"}, .fds = {{lock->fd(), 9}}});
    lock.reset();
    EXPECT_FALSE(FileLock::try_acquire(file, LockMode::shared));
    heir.signal(SIGKILL);
    EXPECT_EQ(heir.wait().signal, SIGKILL);
    EXPECT_TRUE(FileLock::try_acquire(file, LockMode::exclusive));
}

TEST(Process, GetsExactlyWhatItIsGiven) {
    const TempDir folder;
    Command command = shell("cat; pwd -P; echo \"$A/${HOME-unset}\" >&2; exit 3");
    command.env = Environ{{"A", "a b"}, {"PATH", "/usr/bin:/bin"}};
    command.cwd = folder.path();
    const std::string input(300'000, 'x');  // more than a pipe holds
    const Captured result = capture(command, {.input = input});
    EXPECT_TRUE(result.out == input + fs::canonical(folder.path()).string() + "\n");
    EXPECT_EQ(result.err, "a b/unset\n");
    EXPECT_EQ(result.status.str(), "exit status 3");
}

TEST(Process, DescriptorsMayTradePlaces) {
    const Fd a = memory_file("a");
    const Fd b = memory_file("b");
    const Fd hidden = memory_file("hidden");
    const auto path = [](const Fd& fd) { return "/dev/fd/" + std::to_string(fd.get()); };
    const Captured result = capture({.argv = {"cat", path(a), path(b), path(hidden)},
                                     .fds = {{a.get(), b.get()}, {b.get(), a.get()}}});
    EXPECT_EQ(result.out, "ba");
}

TEST(Process, FailingToStartIsAnError) {
    EXPECT_THAT([] { Child({.argv = {"no-such-program"}}); },
                ThrowsMessage<Error>(HasSubstr("no-such-program: it is not in PATH")));
    EXPECT_THAT(([] { Child({.argv = {"true"}, .cwd = "/no/such/folder"}); }),
                ThrowsMessage<Error>(HasSubstr("/no/such/folder")));
    EXPECT_THAT(([] { Child({.argv = {"./absent"}, .cwd = "/"}); }),
                ThrowsMessage<Error>(HasSubstr("cannot run ./absent in /")));
    EXPECT_FALSE(which("bin", "/usr:/"));  // a folder is no program
}

TEST(Process, ATimeLimitHoldsEvenIfOutputIsClosed) {
    for (const char* script : {"exec sleep 60", "exec sleep 60 >&- 2>&-"}) {
        const Captured result = capture(shell(script), {.timeout = std::chrono::milliseconds(50)});
        EXPECT_TRUE(result.timed_out) << script;
        EXPECT_EQ(result.status.signal, SIGKILL);
    }
    EXPECT_FALSE(capture(shell("true"), {.timeout = std::chrono::minutes(1)}).timed_out);
}

TEST(Process, AGroupEndsWithItsOwner) {
    Pipe pipe = Pipe::open();
    {
        Command command = shell("sleep 600 & echo started; wait");
        command.out = pipe.write.get();
        command.own_group = true;
        Child child(command);
        pipe.write.close();
        std::string started;
        ASSERT_TRUE(pipe.read.read_some(started));
        EXPECT_FALSE(child.try_wait());
    }
    // The pipe closes only when the grandchild is gone too.
    pollfd watched{pipe.read.get(), POLLIN, 0};
    EXPECT_EQ(::poll(&watched, 1, 30'000), 1);
    EXPECT_NE(watched.revents & POLLHUP, 0);
}

}  // namespace
}  // namespace weft

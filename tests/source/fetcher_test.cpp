// The client's side. What weft-source does is tested in tests/cli/test_source_*.py.
#include "source/fetcher.hpp"

#include <gmock/gmock.h>

#include "base/digest.hpp"
#include "base/file.hpp"
#include "base/layout.hpp"

namespace weft::source {
namespace {

using testing::HasSubstr;

TEST(Fetcher, ReportsEachSourceUpToTheFirstFailure) {
    const TempDir folder;
    write_file(folder.path() / "fix.patch", "patch");
    const Source present{.name = "fix",
                         .urls = {folder.path() / "fix.patch"},
                         .checksum = hex(sha256("patch")),
                         .expand = false,
                         .destination = folder.path() / "stage"};
    const Source absent{.name = "lost", .checksum = hex(sha256("lost"))};

    Fetcher fetcher(Layout::of_this_program().source_program(), {.sources = {present, absent}});
    const auto events = fetcher.finish();

    ASSERT_EQ(events.size(), 4);
    EXPECT_EQ(std::get<Downloading>(events[0]).total, 5);
    EXPECT_EQ(std::get<Unpacking>(events[1]).name, "fix");
    EXPECT_EQ(std::get<Fetched>(events[2]).from, present.urls[0]);
    EXPECT_EQ(read_file(folder.path() / "stage/fix.patch"), "patch");
    EXPECT_TRUE(fetcher.done());
    EXPECT_TRUE(fetcher.failure().value().unavailable);
}

TEST(Fetcher, ACrashIsAFailureWithItsLastWords) {
    const TempDir folder;
    const fs::path program = folder.path() / "crash";
    write_file(program, "#!/bin/sh\nprintf 'no libcurl' >&2\nkill -KILL $$\n");
    fs::permissions(program, fs::perms::owner_all);

    Fetcher fetcher(program, {});
    fetcher.finish();
    EXPECT_THAT(fetcher.failure().value().message, HasSubstr("signal 9 (Killed)\n  no libcurl"));
    EXPECT_FALSE(fetcher.failure().value().unavailable);
}

}  // namespace
}  // namespace weft::source

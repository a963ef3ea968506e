// The search is tested here because the program always adds /usr/bin to it.
#include "recipe/interpreter.hpp"

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "base/file.hpp"

namespace weft::recipe {
namespace {

std::string why_no_interpreter(const std::string& search_path) {
    try {
        return "found " + choose_interpreter(std::nullopt, search_path);
    } catch (const Error& error) {
        return error.what() + ("\nhint: " + error.hint());
    }
}

void put_program(const fs::path& file, std::string_view text) {
    write_file(file, text);
    fs::permissions(file, fs::perms::owner_all);
}

TEST(Interpreter, NoneOnThePathIsSaid) {
    const TempDir folder;
    EXPECT_EQ(why_no_interpreter(folder.path()),
              "weft needs Python 3.9 or later, with ctypes, and there is none on PATH\n"
              "hint: install one, load a module that has one, or name one in WEFT_PYTHON");
}

TEST(Interpreter, EachUnfitOneIsNamedOnceWithItsFault) {
    const TempDir folder;
    const std::string path = folder.path();
    put_program(folder.path() / "python3", "#!/bin/sh\necho 'no version is set' >&2; exit 1\n");
    put_program(folder.path() / "python3.12", "for another machine");
    fs::create_symlink("python3", folder.path() / "python");
    EXPECT_THAT(why_no_interpreter(path + ":" + path),
                testing::HasSubstr(
                    "PATH\n  " + path + "/python3.12 cannot be started: Exec format error\n  " +
                    path + "/python3 does not answer as a Python: no version is set\nhint"));
}

}  // namespace
}  // namespace weft::recipe

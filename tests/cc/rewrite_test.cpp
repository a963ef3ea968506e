#include "cc/rewrite.hpp"

#include <gmock/gmock.h>

#include <map>

namespace weft::cc {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Variables = std::map<std::string, std::string>;

Settings settings_of(Variables variables) {
    variables.insert({{"SPACK_CC", "CC"},
                      {"SPACK_FC", "FC"},
                      {"SPACK_MANAGED_DIRS", R"("/stage/"*|"/store/"*)"},
                      {"SPACK_SYSTEM_DIRS", R"("/usr/include"|"/usr/lib")"}});
    return Settings([variables](const char* name) {
        const auto found = variables.find(name);
        return found == variables.end() ? nullptr : found->second.c_str();
    });
}

std::string rewritten(std::string_view line, const Variables& variables = {}) {
    Words words = pieces(line, " ");
    const std::string program = words.front();
    words.erase(words.begin());
    std::string result;
    for (const auto& word :
         rewrite(classify(program, words), words, settings_of(variables)).command) {
        result += (result.empty() ? "" : " ") + word;
    }
    return result;
}

void expect(const Variables& variables, const std::map<std::string, std::string>& cases) {
    for (const auto& [line, command] : cases)
        EXPECT_EQ(rewritten(line, variables), command) << line;
}

TEST(Wrapper, AddsDependenciesAsFarAsTheCallGoes) {
    expect(
        {{"SPACK_STORE_INCLUDE_DIRS", "/store/i"},
         {"SPACK_INCLUDE_DIRS", "/ext/i"},
         {"SPACK_STORE_LINK_DIRS", "/store/l"},
         {"SPACK_STORE_RPATH_DIRS", "/store/l"},
         {"SPACK_COMPILER_IMPLICIT_RPATHS", "/gcc"},
         {"SPACK_DTAGS_TO_ADD", "--old"}},
        {
            {"/w/gcc --version", "CC --version"},
            {"cpp a.c", "cpp -I/store/i -I/ext/i a.c"},
            {"cc -c a.c", "CC -I/store/i -I/ext/i -c a.c"},
            {"cc -c -isystem /x -I/y a.c",
             "CC -I/y -isystem /store/i -isystem /x -isystem /ext/i -c a.c"},
            {"gfortran a.o",
             "FC -I/store/i -I/ext/i -L/store/l -Wl,--old -Wl,-rpath,/store/l -Wl,-rpath,/gcc a.o"},
            {"ld.gold a.o", "ld.gold -L/store/l --old -rpath /store/l -rpath /gcc a.o"},
        });
}

TEST(Wrapper, SearchesTheStoreFirstAndTheSystemLast) {
    expect({{"SPACK_STORE_LINK_DIRS", "/store/dep"}, {"SPACK_LINK_DIRS", "/ext"}},
           {
               {"cc -L/usr/lib -L /opt -L/stage/x -L.. -l m",
                "CC -L/stage/x -L.. -L/store/dep -L/opt -L/ext -L/usr/lib -lm"},
               {"cc -E -I/usr/include -I/usr/include/x -I/storefront -I.",
                "CC -I. -I/usr/include/x -I/storefront -I/usr/include -E"},
           });
}

TEST(Wrapper, FindsRunPathsInEverySpelling) {
    for (const char* spelling : {"-Wl,-rpath,/r a.o", "-Wl,--rpath=/r a.o", "-Wl,-rpath a.o -Wl,/r",
                                 "-Wl,-rpath, -Wl,/r a.o", "-Xlinker -rpath a.o -Xlinker /r",
                                 "-Xlinker -rpath=/r -Wl,-rpath= a.o"}) {
        EXPECT_EQ(rewritten(std::string("cc ") + spelling), "CC -Wl,-rpath,/r a.o") << spelling;
    }
    expect({{"SPACK_DTAGS_TO_STRIP", "--new"}},
           {
               {"ld a.o -rpath /usr/lib --new --rpath=/r", "ld -rpath /r -rpath /usr/lib a.o"},
               {"cc -Wl,-z,now,--new,-rpath,/r", "CC -Wl,-rpath,/r -Wl,-z -Wl,now"},
               {"cc -Xlinker --new -Xlinker -Map", "CC -Xlinker -Map"},
               {"cc -Wl,-rpath-link,/r", "CC -Wl,-rpath-link -Wl,/r"},
               {"fc -Wl,-Wl,,-rpath,,/r", "FC -Wl,-Wl,,-rpath,,/r"},
           });
}

TEST(Wrapper, LeavesUnfinishedOptionsToTheCompiler) {
    for (const std::string tail : {"-I", "-L", "-l", "-Xlinker", "-Wl,-rpath", "-Xlinker -rpath"}) {
        EXPECT_EQ(rewritten("cc a.o " + tail), "CC a.o " + tail);
    }
}

TEST(Wrapper, InjectsTheSpecsFlags) {
    expect({{"SPACK_TARGET_ARGS_CC", "-march=x"},
            {"SPACK_CPPFLAGS", "-DP -I/p"},
            {"SPACK_ALWAYS_CFLAGS", "-always"},
            {"SPACK_CFLAGS", "-O3"},
            {"SPACK_FFLAGS", "-O1"},
            {"SPACK_LDFLAGS", "-pie"},
            {"SPACK_LDLIBS", "-lm rt"}},
           {
               {"cc -v", "CC -always -v"},
               {"cc -S a.c", "CC -I/p -S a.c -DP"},
               {"cc -c -I/q a.c", "CC -march=x -I/p -I/q -c a.c -DP -always -O3"},
               {"fc a.f", "FC -I/p a.f -O1 -DP -pie -lm -lrt"},
               {"ld a.o", "ld a.o -lm -lrt"},
           });
}

TEST(Wrapper, KeepsAndReplacesFlags) {
    expect({{"SPACK_COMPILER_FLAGS_KEEP", "-Werror=*"},
            {"SPACK_COMPILER_FLAGS_REPLACE", "-Werror-|-Wno-error= -Werror|-Wno-error -pg*|"}},
           {{"cc -c -Werror -Werror=a -Werror-b -pgx", "CC -c -Wno-error -Werror=a -Wno-error=b"}});
}

TEST(Wrapper, SeedsAndCaches) {
    expect({{"SPACK_CC_HAS_FRANDOM_SEED", "1"},
            {"SPACK_CCACHE_BINARY", "ccache"},
            {"SPACK_CCACHE_BASEDIR", "/stage"}},
           {
               {"cc -c /stage/a.c", "ccache CC -c /stage/a.c -frandom-seed=/a.c"},
               {"cc -c a.c -o a.o", "ccache CC -c a.c -o a.o -frandom-seed=a.c"},
               {"cc -c a.c -frandom-seed=1", "ccache CC -c a.c -frandom-seed=1"},
               {"fc -c a.f", "FC -c a.f"},
           });
}

TEST(Wrapper, NeverFindsItselfAgain) {
    const auto settings = settings_of({{"SPACK_COMPILER_WRAPPER_PATH", "/w/:/w/gcc"}});
    EXPECT_EQ(path_without_wrapper("/w:/w/gcc/::.:/w/other:/bin", settings), "/w/other:/bin");
    EXPECT_THROW(std::ignore = path_without_wrapper("/bin", settings_of({})), Refusal);
}

TEST(Wrapper, SaysWhatIsMissing) {
    EXPECT_THAT([] { rewritten("g++ a.cpp"); },
                ThrowsMessage<Refusal>(HasSubstr("depends_on('cxx'")));
    EXPECT_THAT([] { rewritten("rustc a.rs"); }, ThrowsMessage<Refusal>(HasSubstr("'rustc'")));
}

}  // namespace
}  // namespace weft::cc

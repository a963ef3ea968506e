#include "recipe/code_hash.hpp"

#include <gtest/gtest.h>

#include "base/text.hpp"

namespace weft::recipe {
namespace {

constexpr std::string_view original = R"py(from spack.package import *

class App(Package):
    """Does things."""
    url = "https://example.org/app-1.tar.gz"
    parallel = False
    version("1", sha256="aa")
    if LINUX:
        depends_on("a")
    else:
        flavour = "b"

    def install(self, spec, prefix):
        url = "x # y"
        if spec.satisfies("+x"):
            patch("-p1")
        make('''all
        done''')
)py";

struct Edit {
    std::string_view from;
    std::string_view to;
};

bool changes_the_code(const Edit& edit) {
    const auto edited = replace_all(original, edit.from, edit.to);
    EXPECT_NE(edited, original);
    return canonical_code(edited) != canonical_code(original);
}

TEST(CodeHash, IgnoresWhatCannotChangeABuild) {
    for (const auto& edit : std::initializer_list<Edit>{
             {"\n", "\r\n"},
             {"\n", "\r"},
             {"from spack", "\xEF\xBB\xBF# It's a comment\nfrom spack"},
             {"False\n", "False  # \"why\n\n  \n# more\n"},
             {"Does things.", "Does \"other\"\n    things.\\\"\"\" "},
             {"prefix):\n", "prefix):\n        r'''Installs.'''\n"},
             {"example.org", "example.com"},
             {"\"aa\")", "\"aa\")\n    version(\n  '2',\n sha256=f(')'))"},
             {"    if LINUX",
              "    for v in VS:\n      with when(v):\n       patch(v)\n    if LINUX"},
             {"\"+x\"", "'+x'"},
             {"(self, spec, prefix)", "(\n self,spec,   prefix)"},
             {"parallel = ", "parallel = \\\n"},
         }) {
        EXPECT_FALSE(changes_the_code(edit)) << edit.to;
    }
}

TEST(CodeHash, SeesAllElse) {
    for (const auto& edit : std::initializer_list<Edit>{
             {"False", "True"},
             {"App(Package)", "App(CMakePackage)"},
             {"LINUX", "DARWIN"},
             {"x # y", "x # z"},
             {"-p1", "-p2"},
             {"        make", "            make"},
             {"        done", "done"},
             {"\"aa\")", "\"aa\"); jobs = 1"},
             {"\"b\"", "b"},
         }) {
        EXPECT_TRUE(changes_the_code(edit)) << edit.to;
    }
}

}  // namespace
}  // namespace weft::recipe

#include "config/idle.hpp"
#include "config/install_tree.hpp"
#include "config/section.hpp"
#include "config/settings.hpp"
#include "config/solver_settings.hpp"
#include "host/host.hpp"
#include "scratch.hpp"

namespace weft::config {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

class Legacy : public Scratch {};

TEST_F(Legacy, CompilersBecomeExternals) {
    for (const std::string name : {"gcc", "g++", "gfortran", "clang"}) write("opt/bin/" + name, "");
    scopes.home.data = root / "opt";
    write("low/compilers.yaml", R"(compilers:
- compiler:
    spec: gcc@=9.10
    paths: {cc: $spack/bin/gcc, cxx: $spack/bin/g++, f77: null, fc: null}
    flags: {cflags: -O2 -g}
    modules: [gcc/9]
- compiler: {spec: clang@15.0.1, paths: {cc: $spack/bin/clang, fc: $spack/bin/gfortran}}
- compiler: {spec: gcc@8.1.0, paths: {cc: $spack/bin/gcc}}
- compiler: {spec: cce@12, paths: {cc: cc}}
)");
    write("high/packages.yaml", "packages: {gcc: {externals: [{spec: gcc@8.1.0, prefix: /new}]}}");
    const Packages packages = read_packages(scopes);
    const auto& gcc = packages.named.at("gcc").externals;
    ASSERT_EQ(gcc.size(), 2U);
    EXPECT_EQ(gcc[0].location.prefix, "/new");
    EXPECT_EQ(gcc[1].spec.str(), spec::Spec::parse("gcc@=9.10 languages:=c,c++").str());
    EXPECT_EQ(gcc[1].location.prefix, root / "opt");
    EXPECT_THAT(gcc[1].location.modules, ElementsAre("gcc/9"));
    EXPECT_EQ(gcc[1].compiler_flags.size(), 2U);
    EXPECT_EQ(gcc[1].origin.line, 3);
    EXPECT_EQ(packages.named.at("llvm").externals.at(0).location.extra_attributes,
              R"({"compilers":{"c":")" + (root / "opt/bin/clang").native() + "\"}}");
    EXPECT_THAT(warnings, ElementsAre(EndsWith("whose programs are not here: cce@12")));
}

TEST_F(Legacy, OldPackageKeysAreTranslatedWithOneNotice) {
    write("high/packages.yaml", R"(packages:
  all:
    compiler: [clang@15, gcc@12.2.0, clang@14]
    paths: {}
  mpich:
    paths: {mpich@3.4: /opt/mpich}
    modules: {mpich@4.0: mpich/4}
)");
    const Packages packages = read_packages(scopes);
    EXPECT_THAT(packages.providers.at("cxx"), ElementsAre("llvm", "gcc", "intel-oneapi-compilers"));
    const auto& versions = packages.named.at("llvm").versions;
    ASSERT_EQ(versions.size(), 2U);
    EXPECT_EQ(versions[0].str(), "15");
    const auto& mpich = packages.named.at("mpich").externals;
    ASSERT_EQ(mpich.size(), 2U);
    EXPECT_EQ(mpich[0].location.prefix, "/opt/mpich");
    EXPECT_THAT(mpich[1].location.modules, ElementsAre("mpich/4"));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("packages.yaml:3: 'all:compiler' is read as")));
}

TEST_F(Legacy, AMarkOnAKeyDoesNotHideWhatItsOwnScopePrefers) {
    write("low/packages.yaml", "packages: {all: {providers: {blas: [atlas]}}}");
    for (const char* all : {"all::\n    providers:", "all:\n    providers::"}) {
        write("high/packages.yaml", std::string("packages:\n  llvm::\n    buildable: false\n  ") +
                                        all + " {mpi: [mpich]}\n    compiler: [clang@15]\n");
        const Packages packages = read_packages(scopes);
        EXPECT_FALSE(packages.providers.contains("blas"));
        ASSERT_TRUE(packages.providers.contains("c"));
        EXPECT_THAT(packages.providers.at("c"), ElementsAre("llvm"));
        EXPECT_EQ(packages.named.at("llvm").versions.size(), 1U);
    }
}

TEST_F(Legacy, ProgramsOfAnotherCompilerOrProcessorAreLeftOut) {
    for (const std::string name : {"gcc", "clang", "x86_64-linux-gnu-gfortran-12"})
        write("opt/bin/" + name, "");
    scopes.home.data = root / "opt";
    write("low/compilers.yaml", R"(compilers:
- compiler:
    spec: clang@15
    paths: {cc: $spack/bin/clang, fc: $spack/bin/x86_64-linux-gnu-gfortran-12}
- compiler: {spec: gcc@7, target: sparc64, paths: {cc: $spack/bin/gcc}}
- compiler: {spec: gcc@8, target: any, paths: {cc: $spack/bin/gcc}}
- compiler: {spec: gcc@9, paths: {cc: $spack/bin/gcc}, target: )" +
                                    host::Host::detect().target + "}");
    const Packages packages = read_packages(scopes);
    EXPECT_EQ(packages.named.at("llvm").externals.at(0).spec.str(),
              spec::Spec::parse("llvm@=15+clang~flang").str());
    EXPECT_THAT(warnings, ElementsAre(EndsWith("not here: gcc@7")));
}

TEST_F(Legacy, PaddingMayBeWrittenInTheRoot) {
    for (const auto& [tree, length] : std::map<std::string, std::size_t>{
             {"/opt/store/$padding:128", 128},
             {"{root: '/opt/store${padding:64}'}", 64},
             {"{root: /opt/store/$padding, padded_length: false}", 3796},
             {"{root: '/opt/store/$padding:128', padded_length: 99}", 99}}) {
        write("low/config.yaml", "config:\n  install_tree: " + tree);
        EXPECT_EQ(read_settings(scopes).install_root, "/opt/store") << tree;
        EXPECT_EQ(read_install_tree(scopes).padded_length, length) << tree;
    }
    EXPECT_THAT(warnings, testing::AllOf(testing::SizeIs(4), testing::Each(HasSubstr("$padding"))));
    write("low/config.yaml", "config: {install_tree: {root: '/opt/$padding:much'}}");
    EXPECT_THAT(failure(read_install_tree), HasSubstr("config.yaml:1:31: '$padding' takes"));
    write("high/config.yaml", "config: {install_tree: {root: /mine}}");
    EXPECT_EQ(read_install_tree(scopes).padded_length, 0U);
}

TEST_F(Legacy, ModuleRootsLieBelowTheModulesSection) {
    write("high/config.yaml", "config: {module_roots: {tcl: /old, lmod: /old}}");
    write("high/modules.yaml", "modules: {default: {roots: {tcl: /new}}}");
    EXPECT_EQ(to_json(Section(scopes, "modules").root()),
              R"({"default":{"roots":{"tcl":"/new","lmod":"/old"}}})");
}

TEST_F(Legacy, OnlyAValueThatAsksForSomethingGetsAWarning) {
    write("low/config.yaml", R"(config:
  verify_ssl: True
  shared_linking: {type: rpath, bind: false}
  package_lock_timeout: null
)");
    write("high/config.yaml", "config: {debug: true, dirty: false, checksum: false}");
    write("high/concretizer.yaml", "concretizer: {timeout: 0, splice: {explicit: []}}");
    write("high/ci.yaml", "ci: {}");
    read_settings(scopes);
    read_concretizer(scopes);
    EXPECT_THAT(warnings, IsEmpty());
    warn_of_idle_settings(scopes);
    EXPECT_THAT(warnings, ElementsAre(EndsWith("config.yaml:1: weft ignores 'debug', 'checksum'"),
                                      EndsWith("ci.yaml: weft ignores 'ci'")));
}

}  // namespace
}  // namespace weft::config

"""Recipes in the style of each era, unchanged, on stand-in projects."""

import json
import subprocess

import pytest
from old_style import Calls, OldRepo

COMPILERS = ("CC", "CXX", "FC")
WRAPPERS = "[CC=<wrappers>/gcc/gcc] [CXX=<wrappers>/gcc/g++] [FC=<wrappers>/gcc/gfortran]"
KEEP_PREFIX = 'echo "${1#--prefix=}" >prefix'
ONE = "version('1.0', sha256='" + "0" * 64 + "', url='file:///nowhere/a-1.0.tgz')"


@pytest.fixture
def old(weft, tmp_path):
    made = OldRepo(tmp_path, "old")
    weft.use(made)
    return made


@pytest.fixture
def calls(weft, tarball):
    return Calls(weft, tarball)


def nodes(weft, spec):
    found = json.loads(weft("spec", "--json", spec).stdout)["spec"]["nodes"]
    return {node["name"]: node for node in found}


def needs(weft, spec):
    """The root's dependencies, with the virtuals that each serves."""
    edges = next(iter(nodes(weft, spec).values()))["dependencies"]
    usual = ("compiler-wrapper", "gcc-runtime", "glibc")
    return {e["name"]: e["parameters"]["virtuals"] for e in edges if e["name"] not in usual}


def loaded(weft, calls, name, variable):
    script = f'{weft("load", "--sh", name).stdout}\nprintf %s "${variable}"'
    return calls.shorten(subprocess.check_output(["sh", "-c", script], text=True))


def test_2017(weft, old, calls):
    def autotools(name, *variables):
        configure = calls.script("configure", *variables, then=KEEP_PREFIX)
        files = {"configure": configure, "Makefile": calls.makefile("STAGE")}
        return calls.source(name, files, checksum="md5")

    old.add(
        "wire",
        f"""
        from spack import *

        class Wire(AutotoolsPackage):
            version(1.0, {autotools("wire", *COMPILERS, "STAGE", "WIRE_HOME")})
            variant('fast')
            provides('fabric@:2', when='@1:')

            def setup_environment(self, spack_env, run_env):
                super(Wire, self).setup_environment(spack_env, run_env)
                spack_env.set('STAGE', 'own')
                run_env.set('WIRE_HOME', self.prefix)

            def setup_dependent_environment(self, spack_env, run_env, dependent_spec):
                spack_env.set('WIRE_CC', spack_cc)
                run_env.set('WIRE_USER', dependent_spec.name)

            def configure_args(self):
                return ['--fast=%s' % ('+fast' in self.spec), os.path.basename(self.compiler.f77),
                        self.compiler.name, self.compiler.pic_flag, self.compiler.cxx_names[0]]

            @run_after('install')
            def add_library(self):
                mkdirp(self.prefix.lib64.deep)
                touch(join_path(self.prefix.lib64.deep, 'libwire.' + dso_suffix))

            @property
            def libs(self):
                return find_libraries(['libwire'], root=self.prefix, shared=True, recurse=True)

        import os
        """,
    )
    old.add(
        "app",
        f"""
        from spack import *

        class App(Package):
            version('1.0', {autotools("app", "STAGE", "WIRE_CC", "WIRE_HOME")})
            depends_on('wire')

            def install(self, spec, prefix):
                configure('--prefix=' + prefix, spec['fabric'].libs.ld_flags)
                MakeExecutable('make', 1)()
                assert spec['wire'].package.installed and not self.installed
                assert self.compiler.link_paths['cc'] == spack_cc
                Executable('make install')()
        """,
    )
    weft("install", "app")
    assert calls.take() == [
        "configure [--prefix=<wire>] [--fast=False] [gfortran] [gcc] [-fPIC] [g++] "
        f"{WRAPPERS} [STAGE=own] [WIRE_HOME=]",
        "make-all [STAGE=own]",
        "make-install [STAGE=own]",
        "configure [--prefix=<app>] [-L<wire>/lib64/deep -lwire] "
        "[STAGE=] [WIRE_CC=<wrappers>/gcc/gcc] [WIRE_HOME=<wire>]",
        "make-all [STAGE=]",
        "make-install [STAGE=]",
    ]
    assert loaded(weft, calls, "wire", "WIRE_HOME") == "<wire>"
    assert loaded(weft, calls, "wire", "STAGE") == ""
    assert loaded(weft, calls, "app", "WIRE_USER") == "app"


def test_std_cmake_args_and_a_cmake_that_was_never_asked_for(weft, old, calls):
    project = """
        cmake_minimum_required(VERSION 3.10)
        project(app C Fortran)
        file(WRITE seen "${CMAKE_INSTALL_PREFIX} ${CMAKE_BUILD_TYPE} ${CMAKE_INSTALL_RPATH} ${OWN}")
        install(FILES seen DESTINATION .)
    """
    old.add(
        "app",
        f"""
        class App(Package):
            version('1.0', {calls.source("app", {"CMakeLists.txt": project})})

            def install(self, spec, prefix):
                with working_dir('build', create=True):
                    cmake('..', *(std_cmake_args + ['-DOWN=' + self.compiler.cxx11_flag]))
                    make('install')
        """,
    )
    weft("install", "app")
    seen = calls.shorten((calls.prefix("app") / "seen").read_text())
    assert seen == "<app> RelWithDebInfo <app>/lib;<app>/lib64 -std=c++11"


def test_2022(weft, old, calls):
    files = {
        "contrib/release": calls.script("release", *COMPILERS, "MODE", then=KEEP_PREFIX),
        "Makefile": calls.makefile("MODE"),
    }
    old.add(
        "base",
        """
        from spack.package import *

        class Base(AutotoolsPackage, CudaPackage):
            variant('mt', default=True, description='')
            variant('libs', default='shared', values=('shared', 'static'), multi=True)
            configure_abs_path = 'contrib/release'
        """,
    )
    old.add(
        "app",
        f"""
        import llnl.util.tty as tty
        from spack.package import *
        from spack.pkg.old.base import Base

        class App(Base):
            maintainers = ['someone']
            version('1.0', {calls.source("app", files)}, default=True, submodule=False)
            conflicts('%gcc@:4.5, 4.7 +mt')

            def setup_build_environment(self, env):
                env.set('MODE', self.spec.compiler.name)

            def configure_args(self):
                tty.msg('configuring')
                args = self.enable_or_disable('libs') + self.with_or_without('cuda')
                tests = ('%gcc@5: +mt', '%gcc ~mt', '%clang')
                return args + [str(test in self.spec) for test in tests]
        """,
    )
    weft("install", "app")
    assert calls.take() == [
        "release [--prefix=<app>] [--enable-shared] [--disable-static] [--without-cuda] "
        f"[True] [False] [False] {WRAPPERS} [MODE=gcc]",
        "make-all [MODE=gcc]",
        "make-install [MODE=gcc]",
    ]


def test_2023(weft, old, calls):
    files = {"build": calls.script("build", "SHARED", then='touch "$1/done"')}
    old.add(
        "app",
        f"""
        import spack.build_systems.generic
        from spack.package import *

        class App(Package):
            maintainers("someone")
            version("1.0", {calls.source("app", files)})

        class Common(metaclass=spack.builder.PhaseCallbacksMeta):
            def setup_build_environment(self, env):
                env.set("SHARED", "yes")

        class GenericBuilder(Common, spack.build_systems.generic.GenericBuilder):
            def install(self, pkg, spec, prefix):
                try:
                    which("false")()
                except spack.util.executable.ProcessError:
                    spack.main.send_warning_to_tty("no stamp")
                Executable("./build")(prefix, spack_fc)
        """,
    )
    shown = weft("install", "-v", "app")
    assert calls.take() == ["build [<app>] [<wrappers>/gcc/gfortran] [SHARED=yes]"]
    assert "Warning: no stamp" in shown.stdout + shown.stderr


def test_only_old_recipes_that_declare_no_language_are_given_them(weft, old, make_repo):
    new = make_repo("new")
    weft.use(old, new)
    new.add("modern", ONE)
    old.add("silent", f"class Silent(Package):\n {ONE}\n depends_on('modern')")
    old.add("frank", f"class Frank(Package):\n {ONE}\n depends_on('c', type='build')")
    old.add("bundle", "class Bundle(BundlePackage):\n version('1')\n depends_on('modern')")
    assert needs(weft, "silent") == {"gcc": ["c", "cxx", "fortran"], "gmake": [], "modern": []}
    assert needs(weft, "frank") == {"gcc": ["c"]}
    assert needs(weft, "bundle") == {"modern": []}
    assert list(nodes(weft, "modern")) == ["modern"]


def test_modern_recipes_do_not_see_the_old_names(weft, old, make_repo):
    new = make_repo("new")
    weft.use(old, new)
    old.add("elder", f"import llnl.util.tty\nclass Elder(Package):\n {ONE}")
    new.add("app", imports="import spack.pkg.old.elder\nimport llnl.util.tty")
    new.add("loose", 'version("1", default=True)', imports="import spack.pkg.old.elder")
    report = weft("repo", "check", status=1).stdout
    assert "new.app: ModuleNotFoundError: No module named 'llnl'" in report
    assert "new.loose: version() has no argument 'default'" in report


def test_a_compiler_condition_is_about_the_one_compiler(weft, old, tmp_path):
    clang = {"compilers": {"c": "/usr/bin/gcc", "cxx": "/usr/bin/g++"}}
    weft("compiler", "find")
    llvm = {"externals": [{"spec": "llvm@99+clang", "prefix": "/usr", "extra_attributes": clang}]}
    (tmp_path / "packages.yaml").write_text(json.dumps({"packages": {"llvm": llvm}}))
    for name in ("for-gcc", "for-clang"):
        old.add(name, f"class {name.title().replace('-', '')}(BundlePackage):\n version('1')")
    old.add(
        "app",
        f"""
        class App(Package):
            {ONE}
            variant('omp', default=True)
            depends_on('for-gcc', when='%gcc')
            depends_on('for-clang', when='%clang@90: +omp')
            conflicts('%pgi')
        """,
    )

    def extras(spec):
        return [
            word for word in weft("-C", tmp_path, "spec", spec).stdout.split() if "for-" in word
        ]

    assert extras("app %c,cxx=gcc") == ["^for-gcc@1"]
    assert extras("app %c,cxx=llvm@99 %fortran=gcc") == ["^for-clang@1"]
    assert extras("app~omp %c,cxx=llvm@99 %fortran=gcc") == []


def test_a_dependency_may_constrain_one_below_it(weft, old):
    old.add("low", "class Low(BundlePackage):\n version('1')\n variant('wide')")
    old.add("mid", "class Mid(BundlePackage):\n version('1')\n depends_on('low')")
    old.add("top", "class Top(BundlePackage):\n version('1')\n depends_on('mid@1: ^low+wide')")
    assert nodes(weft, "top")["low"]["parameters"]["wide"] is True


def test_ninja_as_an_attribute(weft, old):
    old.add("app", f"class App(CMakePackage):\n {ONE}\n generator = 'Ninja'")
    assert nodes(weft, "app")["app"]["parameters"]["generator"] == "ninja"


def test_python_2_is_named_as_the_cause(weft, old):
    lines = ["print 'x'", "mode = 0755", "raise ValueError, 'x'", "x = `1`", "x = ur'a'"]
    paths = [
        old.add(f"app{n}", f"class App{n}(Package):\n    version('1')\n    {line}\n")
        for n, line in enumerate(lines)
    ]
    old.add("typo", "class Typo(Package):\n    version('1'\n")
    old.add("unclosed", "class Unclosed(Package):\n    print('x'\n")
    old.add("fine", "class Fine(BundlePackage):\n    version('1')\n")
    for path in paths:
        error = weft("spec", path.parent.name, status=1).stderr
        assert f"{path}:3: SyntaxError: this is Python 2" in error
    for name in ("typo", "unclosed"):
        assert "Python 2" not in weft("spec", name, status=1).stderr
    weft("spec", "fine")


def test_a_whole_repository_of_that_age_stands_alone(weft, tmp_path, calls):
    """Its gcc is no compiler, its make needs make, and it has no runtimes or build systems."""
    whole = OldRepo(tmp_path, "builtin")
    weft.use(whole)
    whole.add(
        "gcc",
        f"""
        class Gcc(AutotoolsPackage, GNUMirrorPackage):
            {ONE}
            for name in ('binutils', 'piclibs'):
                variant(name)

            def setup_run_environment(self, env):
                spack.compilers.class_for_compiler_name('gcc')
        """,
    )
    whole.add("gcc-runtime", "import macholib")
    whole.add("gmake", f"class Gmake(AutotoolsPackage):\n {ONE}\n depends_on('app')")
    files = {
        "configure": calls.script("configure", *COMPILERS, then=KEEP_PREFIX),
        "Makefile": calls.makefile(),
    }
    whole.add("app", f"class App(AutotoolsPackage):\n version('1', {calls.source('app', files)})")
    graph = nodes(weft, "gmake")
    assert graph["gcc"]["namespace"] == "builtin" and "external" in graph["gcc"]
    weft("install", "app")
    assert calls.take() == [f"configure [--prefix=<app>] {WRAPPERS}", "make-all", "make-install"]


def test_a_repository_lies_beside_its_own_past(weft, tmp_path, make_repo):
    today, past = make_repo("site"), OldRepo(tmp_path, "site")
    bundle = "BundlePackage", "from spack_repo.builtin.build_systems.bundle import BundlePackage"
    today.add("lib", "version('2')\nyear = '2026'", *bundle)
    today.add("fresh", "version('1')", *bundle)
    past.add("lib", "class Lib(BundlePackage):\n version('1')\n year = '2022'")
    past.add(
        "dropped",
        """
        from spack.pkg.site.lib import Lib
        class Dropped(BundlePackage):
            version(Lib.year)
            depends_on('lib')
            depends_on('fresh')
        """,
    )
    assert "repository site," in weft("repo", "add", "--name", "past", past.root).stderr
    weft("repo", "add", today.root)
    assert weft("repo", "list", "--namespaces").stdout.split() == ["site", "site_v1", "weft"]

    def graph(spec):
        return {f"{n['namespace']}.{name}@{n['version']}" for name, n in nodes(weft, spec).items()}

    assert graph("dropped") == {"site_v1.dropped@2022", "site.lib@2", "site.fresh@1"}
    assert graph("dropped ^site_v1.lib") == {
        "site_v1.dropped@2022",
        "site_v1.lib@1",
        "site.fresh@1",
    }
    weft("install", "dropped ^site_v1.lib")
    weft("repo", "remove", "site_v1")
    assert weft("repo", "list", "--names").stdout.split() == ["site", "weft"]


def test_an_old_recipe_builds_where_no_compiler_has_fortran(weft, old, calls):
    gcc = {
        "spec": f"gcc@{nodes(weft, 'gcc')['gcc']['version']} languages:='c,c++'",
        "prefix": "/usr",
        "extra_attributes": {"compilers": {"c": "/usr/bin/gcc", "cxx": "/usr/bin/g++"}},
    }
    weft.configure("packages", {"gcc": {"externals": [gcc]}})
    files = {"configure": calls.script("configure", then=KEEP_PREFIX), "Makefile": calls.makefile()}
    old.add(
        "app",
        f"""
        class App(AutotoolsPackage):
            version('1', {calls.source("app", files)})

            def configure_args(self):
                return ['fortran=%s' % self.compiler.fc]
        """,
    )
    assert needs(weft, "app") == {"gcc": ["c", "cxx"], "gmake": []}
    weft("install", "app")
    assert calls.take()[0] == "configure [--prefix=<app>] [fortran=None]"

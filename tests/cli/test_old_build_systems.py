"""The build systems that old repositories took from Spack, and what each phase of them runs.

Programs that the host need not have are stand-ins, which their recipes offer as the real ones do.
"""

import re
import subprocess

import pytest
from old_style import Calls, OldRepo

PIP = (
    "[-m] [pip] [-vvv] [--no-input] [--no-cache-dir] [--disable-pip-version-check] [install] "
    "[--no-deps] [--ignore-installed] [--no-build-isolation] [--no-warn-script-location] "
    "[--no-index] [--prefix=<app>]"
)


class Site:
    def __init__(self, weft, tmp_path, tarball):
        self.weft, self.calls = weft, Calls(weft, tarball)
        self.repo = OldRepo(tmp_path, "builtin")
        weft.use(self.repo)

    def tool(self, package, *programs, body="pass", base="Package"):
        files = {f"bin/{name}": self.calls.script(name) for name in programs} or {"empty": ""}
        self.repo.add(
            package,
            f"""
            class {package.title().replace("-", "")}({base}):
                version('1.0', {self.calls.source(package, files)})
                depends_on('c', type='build')
                extendable = True
                {body}

                def install(self, spec, prefix):
                    install_tree('.', prefix)

                def setup_dependent_package(self, module, dependent_spec):
                    module.r_lib_dir = dependent_spec.prefix.rlib
                    for name in {programs}:
                        setattr(module, name, Executable(self.prefix.bin.join(name)))
            """,
        )

    def app(self, base, body="", files=None):
        files = files or {"app.gemspec": "", "a.gem": ""}
        self.repo.add(
            "app",
            f"""
            class App({base}):
                version('1.0', {self.calls.source("app", files)})
                {body}

                @run_before('install')
                def leave_a_trace(self):
                    touch(self.prefix.trace)
            """,
        )

    def build(self, *options):
        self.weft("install", *options, "app")
        lines = self.calls.take() if self.calls.log.exists() else []
        return [re.sub(r"/[^ '\[=]*/stages?/[^/]*", "<stage>", line) for line in lines]


@pytest.fixture
def old(weft, tmp_path, tarball):
    return Site(weft, tmp_path, tarball)


CASES = {
    "RPackage": (
        {"r": ["R"]},
        "def configure_args(self): return ['--a', '--b']",
        [
            "R [--vanilla] [CMD] [INSTALL] [--configure-args=--a --b] [--library=<app>/rlib] "
            "[<stage>/spack-src]"
        ],
    ),
    "MesonPackage": (
        {"meson": ["meson"], "ninja": ["ninja"]},
        "def meson_args(self): return ['-Da=1']",
        [
            "meson [setup] [<stage>/spack-src] [-Dprefix=<app>] [-Dlibdir=<app>/lib] "
            "[-Dbuildtype=release] [-Dstrip=false] [-Ddefault_library=shared] "
            "[-Dwrap_mode=nodownload] [-Da=1]",
            "ninja [-j2] [-v]",
            "ninja [-j2] [install]",
        ],
    ),
    "SConsPackage": (
        {"scons": ["scons"]},
        "parallel = False; build_args = lambda self, spec, prefix: ['PREFIX=' + prefix]",
        ["scons [-j1] [PREFIX=<app>]", "scons [-j1] [install]"],
    ),
    "MavenPackage": (
        {"maven": ["mvn"], "openjdk": []},
        "def build_args(self): return ['-Pdist']",
        ["mvn [package] [-DskipTests] [-Pdist]"],
    ),
    "RubyPackage": (
        {"ruby": ["gem"]},
        "",
        [
            "gem [build] [--norc] [app.gemspec]",
            "gem [install] [--norc] [--ignore-dependencies] [--install-dir] [<app>] [a.gem]",
        ],
    ),
    "WafPackage": (
        {"python": ["python"]},
        "parallel = False",
        [
            "python [waf] [-j1] [configure] [--prefix=<app>]",
            "python [waf] [-j1] [build]",
            "python [waf] [-j1] [install]",
        ],
    ),
    "PythonPackage": (
        {"python": ["python"], "py-pip": [], "py-wheel": []},
        "def install_options(self, spec, prefix): return ['--hdf5']",
        [f"python {PIP} [--install-option=--hdf5] [.]"],
    ),
    "CargoPackage": (
        {"rust": ["cargo"]},
        "build_args = ['--locked']",
        ["cargo [install] [--root] [<app>] [--path] [.] [--locked]"],
    ),
    "GoPackage": ({"go": ["go"]}, "", ["go [build] [-modcacherw] [-o] [<app>/bin/app]"]),
}


@pytest.mark.parametrize("base", CASES)
def test_what_each_phase_runs(old, base):
    tools, body, expected = CASES[base]
    for package, programs in tools.items():
        old.tool(package, *programs, body="provides('java')" if package == "openjdk" else "pass")
    old.app(base, body)
    assert old.build("-j2") == expected


@pytest.mark.parametrize(
    "base, tool, method",
    [
        ("SConsPackage", "scons", "build_test"),
        ("WafPackage", "python", "build_test"),
        ("WafPackage", "python", "install_test"),
    ],
)
def test_the_recipes_own_checks_run_when_asked_for(old, base, tool, method):
    old.tool(tool, tool)
    old.app(base, f"def {method}(self): {tool}('checking')")
    assert sum("[checking]" in line for line in old.build("--test=root")) == 1


def test_qmake_then_make(old):
    old.tool("qt", "qmake")
    files = {"Makefile": old.calls.makefile().replace("touch `cat prefix`/done", "true")}
    old.app("QMakePackage", "def qmake_args(self): return ['A=1']", files)
    assert old.build() == ["qmake [A=1]", "make-all", "make-install"]


SETUP_PY = "python [-s] [setup.py] [--no-user-cfg]"


def test_a_python_package_that_speaks_to_setup_py_is_heard(old):
    for package in ("py-pip", "py-wheel", "py-setuptools"):
        old.tool(package)
    old.tool("python", "python")
    body = """phases = ['build_ext', 'install']
                def build_ext_args(self, spec, prefix): return ['--inplace']"""
    old.app("PythonPackage", body)
    assert old.build() == [
        f"{SETUP_PY} [build_ext] [--inplace]",
        f"{SETUP_PY} [install] [--prefix=<app>] [--root=/]",
    ]


@pytest.mark.parametrize(
    "body, first",
    [
        ("def build(self, spec, prefix): python('generate.py')", ["python [generate.py]"]),
        ("run_before('build')(lambda _: python('x'))", ["python [x]", f"{SETUP_PY} [build]"]),
        ("def patch(self): self.setup_py('x')", [f"{SETUP_PY} [x]", f"{SETUP_PY} [build]"]),
    ],
)
def test_steps_that_pip_would_pass_over_are_run(old, body, first):
    for package in ("py-pip", "py-wheel", "py-setuptools"):
        old.tool(package)
    old.tool("python", "python")
    old.app("PythonPackage", body)
    assert old.build() == [*first, f"{SETUP_PY} [install] [--prefix=<app>] [--root=/]"]


def test_where_pip_is_itself_a_python_package_nothing_needs_it(old):
    old.tool("python", "python")
    old.tool("py-pip", base="PythonPackage")
    old.app("PythonPackage")
    assert old.build() == [f"{SETUP_PY} [build]", f"{SETUP_PY} [install] [--prefix=<app>]"]
    assert "py-pip" not in old.weft("find").stdout


def test_a_real_perl_module(old):
    old.repo.add(
        "perl",
        """
        class Perl(Package):
            def setup_dependent_package(self, module, dependent_spec):
                module.perl = self.command
        """,
    )
    old.weft.configure("packages", {"perl": {"externals": [{"spec": "perl@5", "prefix": "/usr"}]}})
    files = {
        "Makefile.PL": "use ExtUtils::MakeMaker; WriteMakefile(NAME => 'App', VERSION => 1);",
        "lib/App.pm": "package App; sub answer { 42 } 1;",
    }
    old.app("PerlPackage", files=files)
    old.build()
    library = old.calls.prefix("app") / "lib/perl5"
    command = ["perl", "-I", library, "-MApp", "-e", "print App::answer"]
    assert subprocess.check_output(command, text=True) == "42"


def test_cmake_reads_the_cache_file(old):
    project = """
        cmake_minimum_required(VERSION 3.10)
        project(app C)
        file(WRITE seen "${SPEED} ${CMAKE_C_COMPILER}")
        install(FILES seen DESTINATION .)
    """
    body = "def initconfig_package_entries(self): return [cmake_cache_option('SPEED', True)]"
    old.app("CachedCMakePackage", body, {"CMakeLists.txt": project})
    old.build()
    prefix = old.calls.prefix("app")
    assert old.calls.shorten((prefix / "seen").read_text()) == "ON <wrappers>/gcc/gcc"
    assert len(list(prefix.glob("share/cmake/app-*.cmake"))) == 1


def test_one_that_only_loads_says_so(old):
    old.app("IntelPackage")
    error = old.weft("install", "app", status=1).stderr
    assert "weft cannot build app: its IntelPackage only lets recipes load" in error


@pytest.mark.parametrize(
    ("base", "attribute", "url"),
    [
        ("GNUMirrorPackage", "gnu_mirror_path", "https://ftpmirror.gnu.org/a/a-2.1.tar.gz"),
        ("PythonPackage", "pypi", "/packages/source/a/a/a-2.1.tar.gz"),
    ],
)
def test_a_path_stands_for_a_url(old, base, attribute, url):
    for package in ("python", "py-pip", "py-wheel"):
        old.tool(package)
    bases = f"{base}, Package" if "Mirror" in base else base
    body = f"{attribute} = 'a/a-1.0.tar.gz'\n version('2.1', sha256='{'0' * 64}')"
    old.repo.add("app", f"class App({bases}):\n {body}")
    assert url in old.weft("install", "app", status=1).stderr

"""weft's own build systems, each on a tiny real project, with the host's compiler."""

import json
import subprocess
from pathlib import Path

import pytest

IMPORTS = "from spack_repo.builtin.build_systems._package_api_v1 import *"

# No path is written anywhere: the compiler wrapper must supply them all.
LIBRARY = {
    "answer.h": "int answer(void);\n",
    "answer.c": "int answer(void) { int unused; return 42; }\n",
    "Makefile": """
        libanswer.so: ; $(CC) -Wall -Werror -shared -fPIC answer.c -o $@
        install: ; install -Dt PREFIX/lib libanswer.so && install -Dt PREFIX/include answer.h
    """,
}
MAIN = """
    #include <answer.h>
    #include <stdio.h>
    int main(void) { printf("%d\\n", answer() + EXTRA); }
"""


@pytest.fixture
def project(repo, tarball):
    def project(name, base, files, body):
        url, digest = tarball(f"{name}-1.0", files)
        head = f"""
        version("1.0", url="{url}", sha256="{digest}")
        depends_on("c", type="build")"""
        repo.add(name, head + body, base, IMPORTS)

    body = """
        def edit(self, spec, prefix):
            filter_file("PREFIX", prefix, "Makefile")
    """
    project("answer", "MakefilePackage", LIBRARY, body)
    return project


@pytest.fixture
def install(weft):
    def install(*spec):
        weft("install", *spec)
        return Path(weft("location", "-i", spec[0]).stdout.strip())

    return install


def run(program):
    return subprocess.check_output([program], env={}, text=True)


def test_autotools_generates_configure_and_builds(project, install):
    files = {
        "main.c": MAIN,
        "configure.ac": """
            AC_INIT([app], [1.0])
            AM_INIT_AUTOMAKE([foreign no-dependencies])
            AC_PROG_CC
            AC_ARG_ENABLE([more])
            AS_IF([test "$enable_more" = yes], [AC_DEFINE([EXTRA], [1])])
            AC_CONFIG_FILES([Makefile])
            AC_OUTPUT
        """,
        "Makefile.am": """
            bin_PROGRAMS = app
            app_SOURCES = main.c
            app_LDADD = -lanswer
            dist_data_DATA = stray.la
        """,
        "stray.la": "",
    }
    body = """
        variant("more", default=True, description="")
        depends_on("answer")
        for tool in ("autoconf", "automake", "libtool"):
            depends_on(tool, type="build")

        def configure_args(self):
            return self.enable_or_disable("more")
    """
    project("app", "AutotoolsPackage", files, body)
    prefix = install("app")
    assert run(prefix / "bin/app") == "43\n"
    assert list((prefix / "share").iterdir()) == []


def test_autotools_options(project, install):
    body = """
        variant("more", default=False, description="")
        variant("old", default=True, when="@:0", description="")
        variant("with", values=any_combination_of("answer", "b", "c"), description="")
        depends_on("answer")
        flag_handler = build_system_flags

        def with_or_without_c(self, activated):
            return f"--c={activated}"

        def configure_args(self):
            return [
                *self.enable_or_disable("renamed", variant="more"),
                *self.enable_or_disable("old"),
                *self.with_or_without("with", activation_value="prefix"),
            ]

        def build(self, spec, prefix):
            pass

        def install(self, spec, prefix):
            install("arguments", prefix)
    """
    files = {"configure": '#!/bin/sh\nprintf "%s\\n" "$@" >arguments\n'}
    project("app", "AutotoolsPackage", files, body)
    prefix = install("app", "with=answer", "ldlibs=-lm")
    assert (prefix / "arguments").read_text().splitlines() == [
        "LIBS=-lm",
        f"--prefix={prefix}",
        "--disable-renamed",
        f"--with-answer={install('answer')}",
        "--without-b",
        "--c=False",
    ]


@pytest.mark.parametrize("generator", ["make", "ninja"])
def test_cmake_finds_dependencies_and_keeps_run_paths(project, install, generator):
    files = {
        "src/main.c": MAIN,
        "src/CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.18)
            project(app C)
            find_library(ANSWER answer REQUIRED)
            add_executable(app main.c)
            target_link_libraries(app ${ANSWER})
            target_compile_definitions(app PRIVATE EXTRA=${EXTRA})
            install(TARGETS app)
        """,
    }
    body = """
        variant("extra", default="2", values=int, description="")
        depends_on("answer")
        root_cmakelists_dir = "src"

        def cmake_args(self):
            return [self.define_from_variant("EXTRA")]
    """
    project("app", "CMakePackage", files, body)
    assert run(install("app", f"generator={generator}") / "bin/app") == "44\n"


@pytest.mark.parametrize(("handler", "cflags"), [("inject_flags", ""), ("env_flags", "-DEXTRA=3")])
def test_flags_take_the_route_that_the_recipe_chose(project, install, handler, cflags):
    body = f"""
        depends_on("answer")
        flag_handler = {handler}

        def install(self, spec, prefix):
            flags = env.get("CFLAGS", "")
            assert flags == "{cflags}"
            Executable(spack_cc)(*flags.split(), "main.c", "-lanswer", "-o", prefix.app)
    """
    project("app", "Package", {"main.c": MAIN}, body)
    assert run(install("app", "cflags=-DEXTRA=3") / "app") == "45\n"


def test_installed_files_name_the_real_compiler(project, install, weft):
    body = """
        filter_compiler_wrappers("appcc")

        def install(self, spec, prefix):
            with open(prefix.appcc, "w") as file:
                print(spack_cc, self.compiler.cc, self.compiler.c99_flag, file=file)
    """
    project("app", "Package", {"README": ""}, body)
    filtered, real, standard = (install("app") / "appcc").read_text().split()
    assert (filtered, standard) == (real, "-std=c99")
    assert weft.home not in Path(real).parents


def test_make_joins_the_jobserver(project, weft):
    # Each target waits for the other to start, which only a second job slot allows.
    makefile = """
        all: a b
        a b: ; touch $@.on; for i in $$(seq 600); do cat a.on b.on && exit; sleep 0.1; done; false
        install: ; echo '$(MAKEFLAGS)' >$(PREFIX)/flags
    """
    body = """
        install_targets = property(lambda self: ["install", f"PREFIX={self.prefix}"])
    """
    project("app", "MakefilePackage", {"Makefile": makefile}, body)
    weft("install", "-j2", "app")
    prefix = Path(weft("location", "-i", "app").stdout.strip())
    assert "--jobserver-auth" in (prefix / "flags").read_text()


def test_a_bundle_installs_only_its_dependencies(project, repo, install, weft):
    repo.add("suite", 'version("1.0")\ndepends_on("answer")', "BundlePackage", IMPORTS)
    assert [path.name for path in install("suite").iterdir()] == [".weft"]
    assert "answer" in weft("find").stdout


@pytest.mark.parametrize(
    ("request_", "toolkit"),
    [("+cuda cuda_arch=70", "12.9"), ("+cuda cuda_arch=90", "13.0"), ("~cuda", None)],
)
def test_the_cuda_mixin_picks_a_toolkit_that_knows_the_gpu(repo, weft, request_, toolkit):
    repo.add("cuda", 'version("13.0")\nversion("12.9")')
    repo.add("app", base="Package, CudaPackage", imports=IMPORTS)
    nodes = json.loads(weft("spec", "--json", f"app {request_}").stdout)["spec"]["nodes"]
    assert {node["name"]: node["version"] for node in nodes}.get("cuda") == toolkit


def test_the_rocm_mixin_insists_on_a_target(repo, weft):
    repo.add("hip", 'version("6.0")\nvariant("rocm", default=False, description="")')
    repo.add("hsa-rocr-dev")
    repo.add("llvm-amdgpu")
    repo.add("app", base="Package, ROCmPackage", imports=IMPORTS)
    assert "set amdgpu_target" in weft("spec", "app+rocm", status=1).stderr
    assert "hip@6.0+rocm" in weft("spec", "app+rocm amdgpu_target=gfx90a").stdout

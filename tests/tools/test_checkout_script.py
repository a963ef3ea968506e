"""./weft, in a checkout of a tiny stand-in project."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = ("tools/build", "tools/setup", "tools/conda-env")
PROJECT = """
cmake_minimum_required(VERSION 3.25)
include(cmake/Conda.cmake)
project(weft C)
add_executable(product src/main.c)
set_target_properties(product PROPERTIES OUTPUT_NAME weft RUNTIME_OUTPUT_DIRECTORY bin)
"""
PROGRAM = '#include <stdio.h>\nint main(int n, char** v) { printf("%s %%s", v[n - 1]); return 3; }'


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "a checkout"
    for folder in ("src", "cmake", "third_party", "tools"):
        (root / folder).mkdir(parents=True)
    for file in ("weft", "CMakePresets.json", "environment.yml", "cmake/Conda.cmake", *SCRIPTS):
        shutil.copy(ROOT / file, root / file)
    (root / "debian-packages.txt").write_text("build cmake\n")
    (root / "CMakeLists.txt").write_text(PROJECT)
    (root / "src/main.c").write_text(PROGRAM % "first")
    return root


def start(script):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    env = {**os.environ, "WEFT_NO_SETUP": "1"}
    return subprocess.Popen([script, "a b"], cwd="/", env=env, text=True, **pipes)


def finish(process):
    return *process.communicate(timeout=120), process.returncode


def test_builds_once_then_whenever_something_changed(checkout, tmp_path):
    for process in [start(checkout / "weft"), start(checkout / "weft")]:
        assert finish(process)[::2] == ("first a b", 3)
    (tmp_path / "link").symlink_to(checkout / "weft")
    assert finish(start(tmp_path / "link")) == ("first a b", "", 3)

    (checkout / "src/main.c").write_text("not C")
    out, err, status = finish(start(checkout / "weft"))
    assert (out, status) == ("", 1) and "main.c" in err

    (checkout / "src/main.c").write_text(PROGRAM % "second")
    assert finish(start(checkout / "weft"))[0] == "second a b"

    moved = checkout.rename(tmp_path / "moved")
    assert finish(start(moved / "weft"))[0] == "second a b"
    assert str(moved) in (moved / "build/CMakeCache.txt").read_text()


needs_dpkg = pytest.mark.skipif(not shutil.which("dpkg-query"), reason="set-up is for Debian")

# Notes how it was called, and makes an environment whose compiler marks what it builds.
CONDA = """
echo "$@" >>"$HOME/calls"
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin"
[ ! -e "$HOME/offline" ] || exit 1
printf '#!/bin/sh\\nexec /usr/bin/gcc -DORIGIN=\\\\"conda\\\\" "$@"' >"$2/bin/gcc"
chmod +x "$2/bin/gcc"
"""
REPORTER = """
#include <stdio.h>
#include <stdlib.h>
#ifndef ORIGIN
#define ORIGIN "host"
#endif
int main(void) { printf("%s %s %s", ORIGIN, getenv("PATH"), getenv("CFLAGS")); }
"""


class User:
    """Someone without root, on a host that has only the programs linked into `self.bin`."""

    def __init__(self, checkout, home):
        self.checkout, self.home, self.bin = checkout, home, home / "bin"
        self.bin.mkdir(parents=True)
        for program in Path("/usr/bin").iterdir():
            if program.name not in ("id", "micromamba", "mamba", "conda", "ccache"):
                (self.bin / program.name).symlink_to(program)
        self.give("id", "echo 1000")
        (checkout / "src/main.c").write_text(REPORTER)

    def give(self, name, script):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def lacks(self, packages):
        (self.checkout / "debian-packages.txt").write_text(packages + "\n")

    def run(self, status=0, **variables):
        env = {"PATH": str(self.bin), "HOME": str(self.home), **variables}
        run = subprocess.run(
            [self.checkout / "weft"], env=env, input="", capture_output=True, text=True
        )
        assert run.returncode == status, run.stderr
        return run

    def origin(self, **variables):
        return self.run(**variables).stdout.split()[0]

    def calls(self):
        return (self.home / "calls").read_text().splitlines()


@pytest.fixture
def user(checkout, tmp_path):
    return User(checkout, tmp_path / "home")


@needs_dpkg
def test_a_user_without_root_gets_the_line_to_run(user):
    user.lacks("build dpkg absent-one\nrun absent-one\nlint absent-two")
    assert "apt-get install -y --no-install-recommends absent-one'" in user.run(1).stderr
    assert "no micromamba, mamba or conda" in user.run(1, WEFT_SETUP="conda").stderr
    assert "must be apt, conda or none" in user.run(1, WEFT_SETUP="pip").stderr


@needs_dpkg
def test_what_only_recipes_need_does_not_stop_the_build(user):
    user.lacks("build dpkg\nrun absent-one")
    user.give("conda", CONDA)
    run = user.run()
    assert run.stdout.startswith("host ") and "not installed: absent-one" in run.stderr


@needs_dpkg
def test_conda_supplies_what_a_user_may_not_install_and_stays_out_of_sight(user):
    user.lacks("build absent-one")
    user.give("mamba", CONDA)
    assert "sudo sh -c" in user.run(1, WEFT_SETUP="apt").stderr
    assert "without spaces" in user.run(1, WEFT_CONDA_DIR="/a b").stderr

    (user.home / "offline").touch()
    assert "mamba could not make the environment" in user.run(1).stderr
    (user.home / "offline").unlink()

    assert user.run(CFLAGS="--unknown").stdout == f"conda {user.bin} --unknown"
    assert "--override-channels --channel conda-forge gxx >=12" in user.calls()[-1]

    # A rebuild needs no conda, until the list changes.
    (user.bin / "mamba").unlink()
    (user.checkout / "src/main.c").touch()
    assert user.origin() == "conda"
    with (user.checkout / "environment.yml").open("a") as file:
        file.write("  - another\n")
    user.give("elsewhere", CONDA)
    assert user.origin(CONDA_EXE=str(user.bin / "elsewhere")) == "conda"
    assert user.calls()[-1].endswith(" another")


def test_the_variable_changes_over_a_finished_build(user, tmp_path):
    user.give("micromamba", CONDA)
    assert user.origin(WEFT_SETUP="conda", WEFT_CONDA_DIR=str(tmp_path / "envs")) == "conda"
    assert user.run().stderr == ""

    shutil.rmtree(tmp_path / "envs")
    assert user.origin() == "conda"
    assert [f"--prefix {tmp_path}/envs/" in call for call in user.calls()] == [True, True]

    assert user.origin(WEFT_SETUP="none") == "host"
    assert user.origin() == "host"


@pytest.mark.parametrize("needed, origin", [("sh", "host"), ("absent", "conda")])
def test_without_dpkg_cmake_finds_out_whether_the_host_will_do(user, needed, origin):
    (user.bin / "dpkg-query").unlink(missing_ok=True)
    user.give("conda", CONDA + 'cp "$2/bin/gcc" "$2/bin/absent"')
    (user.checkout / "CMakeLists.txt").write_text(f"{PROJECT}find_program(TOOL {needed} REQUIRED)")
    assert user.origin() == origin

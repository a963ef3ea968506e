"""./weft, in a checkout of a tiny stand-in project."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROJECT = """
cmake_minimum_required(VERSION 3.25)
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
    for file in ("weft", "tools/build", "tools/setup", "CMakePresets.json"):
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


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="set-up is for Debian")
def test_a_user_without_root_gets_the_line_to_run(checkout, tmp_path):
    (checkout / "debian-packages.txt").write_text("build dpkg absent-one\nlint absent-two\n")
    (tmp_path / "id").write_text("#!/bin/sh\necho 1000\n")
    (tmp_path / "id").chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    run = subprocess.run([checkout / "weft"], env=env, input="", capture_output=True, text=True)
    assert run.returncode == 1
    assert "apt-get install -y --no-install-recommends absent-one'" in run.stderr

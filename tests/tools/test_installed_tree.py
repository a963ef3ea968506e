"""What `cmake --install` and CPack make of the build that holds $WEFT_BINARY."""

import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WEFT_BINARY", ROOT / "build/bin/weft")).resolve().parents[1]

RECIPE = """
from spack.package import *

class Hello(Package):
    has_code = False
    version("1.0")
    depends_on("c", type="build")

    def install(self, spec, prefix):
        with open("hello.c", "w") as source:
            source.write('#include <stdio.h>\\nint main(void) { puts("hello"); }')
        mkdirp(prefix.bin)
        Executable(spack_cc)("hello.c", "-o", prefix.bin.hello)
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    """Installed, then copied elsewhere without its files' times."""
    top = tmp_path_factory.mktemp("tree")
    run("cmake", "--install", BUILD, "--prefix", "first", cwd=top, umask=0o022)
    shutil.copytree(top / "first", top / "moved here", symlinks=True, copy_function=shutil.copy)
    shutil.rmtree(top / "first")
    return top / "moved here"


def test_the_tree_is_for_everyone_and_names_neither_the_checkout_nor_its_first_place(tree):
    for path in tree.rglob("*"):
        assert not path.is_symlink(), path
        wanted = 0o555 if path.is_dir() else 0o444
        assert path.stat().st_mode & wanted == wanted, path
        if path.is_file() and not (data := path.read_bytes()).startswith(b"\x7fELF"):
            assert f"{ROOT}/python".encode() not in data, path
            assert bytes(tree.parent) not in data, path


def test_every_licence_that_the_list_names_is_there(tree):
    folder = tree / "share/doc/weft/third_party/licenses"
    named = re.findall(r"\| `(\S+)` \|$", (folder / "README.md").read_text(), re.MULTILINE)
    assert "CaDiCaL.txt" in named
    assert [name for name in named if not (folder / name).exists()] == []


def test_moved_and_reached_by_a_link_it_builds_a_package_and_writes_nothing_to_itself(
    tree, tmp_path
):
    repo = tmp_path / "spack_repo/site"
    (repo / "packages/hello").mkdir(parents=True)
    (repo / "repo.yaml").write_text("repo: {namespace: site, api: v2.2}")
    (repo / "packages/hello/package.py").write_text(RECIPE)
    weft, log = tmp_path / "weft", tmp_path / "calls"
    weft.symlink_to(tree / "bin/weft")
    env = {"PATH": "/usr/bin:/bin", "WEFT_HOME": str(tmp_path / "home"), "WEFT_OFFLINE": "1"}
    options = {"env": env, "cwd": tmp_path}

    def times():
        return {path: path.stat().st_mtime_ns for path in tree.rglob("*")}

    before = times()
    run(weft, "repo", "add", repo, **options)
    run("strace", "-f", "-e", "trace=file", "-o", log, weft, "install", "hello", **options)
    prefix = run(weft, "location", "-i", "hello", **options).strip()
    assert run(f"{prefix}/bin/hello") == "hello\n"

    paths = re.findall(r'"(/[^"]*)"', log.read_text())
    assert f"{tree}/lib/weft/libweft-capi.so" in paths
    assert [path for path in paths if path.startswith((f"{ROOT}/", f"{BUILD}/"))] == []
    # So Python found all its bytecode, and found it valid.
    assert any(path.startswith(str(tree)) and path.endswith(".pyc") for path in paths)
    assert times() == before


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="a .deb is made on Debian")
def test_the_packages_hold_that_tree_and_the_deb_names_what_it_needs(tree, tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    (deb,), (tarball,) = tmp_path.glob("*.deb"), tmp_path.glob("*.tar.gz")
    files = {str(path.relative_to(tree)) for path in tree.rglob("*") if path.is_file()}

    with tarfile.open(tarball) as archive:
        assert {entry.name.partition("/")[2] for entry in archive if entry.isfile()} == files
    listing = run("dpkg-deb", "--contents", deb)
    assert set(re.findall(r"^-\S+ root/root .* \./usr/(.*)", listing, re.MULTILINE)) == files

    def names(field):
        return {each.split()[0] for each in run("dpkg-deb", "--field", deb, field).split(",")}

    for needed in ("python3", "libc6", "libcurl4", "libarchive13"):
        assert any(name.startswith(needed) for name in names("Depends")), needed
    rows = map(str.split, (ROOT / "debian-packages.txt").read_text().splitlines())
    assert names("Recommends") == {name for row in rows if row[:1] == ["run"] for name in row[1:]}

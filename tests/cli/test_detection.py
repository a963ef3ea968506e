"""Finding compilers and build tools on the host."""

import json
import os
import re
import subprocess

import pytest


def program(folder, name, output):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\necho '{output}'\n")
    (folder / name).chmod(0o755)


def externals(result):
    nodes = json.loads(result.stdout)["spec"]["nodes"]
    return {n["name"]: (n["version"], n["external"]["path"]) for n in nodes if "external" in n}


@pytest.fixture
def gcc_version():
    return subprocess.check_output(["gcc", "-dumpfullversion"], text=True).strip()


def test_find_adds_each_compiler_once_and_keeps_comments(weft, tmp_path):
    prefix = tmp_path / "odd: #name"
    for name in ("gcc", "g++"):
        program(prefix / "bin", name, "7.10")
    program(prefix / "bin", "gcc-9", "not a version")
    path = weft.configure("packages", "packages:  # ours\n  zlib: {buildable: false}\n")

    assert weft("compiler", "find", prefix).stdout == "gcc@7.10\n"
    text = path.read_text()
    assert text.startswith("packages:  # ours\n  zlib: {buildable: false}\n")
    assert f'prefix: "{prefix}"' in text and f'cxx: "{prefix}/bin/g++"' in text
    assert "no new compilers" in weft("compiler", "find", prefix / "bin").stderr
    assert path.read_text() == text
    assert weft("compiler", "list").stdout == "gcc@7.10\n"


def test_remove_takes_out_one_compiler_or_all(weft, tmp_path):
    kept = "packages:  # ours\n  zlib: {buildable: false}\n"
    entries = [f"    - {{spec: gcc@{v}, prefix: /opt/{v}}}\n" for v in ("7", "7.1", "8.1")]
    gcc = "  gcc:\n    externals:\n"
    path = weft.configure("packages", kept + gcc + "".join(entries))
    assert "several compilers" in weft("compiler", "remove", "gcc@7", status=1).stderr
    assert "no compiler matches" in weft("compiler", "remove", "zlib", status=1).stderr
    weft("compiler", "remove", "gcc@7.1")
    assert path.read_text() == kept + gcc + entries[0] + entries[2]

    program(tmp_path / "bin", "gcc", "9.1")
    compiler = {"spec": "gcc@9.1", "paths": {"cc": str(tmp_path / "bin/gcc")}}
    old = weft.configure("compilers", [{"compiler": compiler}])
    assert "older form" in weft("compiler", "rm", "-a", "gcc", status=1).stderr
    assert path.read_text() == kept + gcc + entries[0] + entries[2]
    old.unlink()
    weft("compiler", "rm", "-a", "gcc")
    assert path.read_text() == kept


def test_the_first_solve_finds_the_compilers_and_later_ones_start_no_python(weft, gcc_version):
    first = weft("spec", "--json", "libevent")
    assert re.search(f"Found .*gcc@{gcc_version}.*packages.yaml", first.stderr)
    assert f"gcc@{gcc_version}\n" in weft("compiler", "list").stdout
    assert "gmake" in externals(first)
    assert "gmake" not in (weft.scope / "packages.yaml").read_text()

    second = weft("spec", "--json", "libevent", env={"WEFT_PYTHON": "/bin/false"})
    assert (second.stdout, second.stderr) == (first.stdout, "")


def test_a_tool_that_arrives_changes_or_goes_is_noticed(weft, repo, tmp_path):
    repo.add("app", 'version("1.0")\ndepends_on("ninja@90:", type="build")')
    folder = tmp_path / "tools/bin"
    env = {"PATH": f"{folder}:{os.environ['PATH']}"}
    weft("spec", "app", env=env, status=1)
    for version in ("90.1", "90.2"):
        program(folder, "ninja", version)
        found = externals(weft("spec", "--json", "app", env=env))
        assert found["ninja"] == (version, str(folder.parent))
    (folder / "ninja").unlink()
    weft("spec", "app", env=env, status=1)


def test_a_configured_tool_hides_those_on_the_path(weft):
    weft.configure("packages", {"gmake": {"externals": [{"spec": "gmake@4.0", "prefix": "/opt"}]}})
    assert externals(weft("spec", "--json", "libevent"))["gmake"] == ("4.0", "/opt")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data.partition(b"\0found\0")[0],
        lambda data: data.replace(b"gmake@", b"gmake@9"),
    ],
    ids=["cut short", "changed"],
)
def test_a_damaged_cache_is_made_again(weft, spoil):
    before = weft("spec", "--json", "libevent").stdout
    files = list((weft.home / "cache/found").iterdir())
    assert files
    for file in files:
        file.write_bytes(spoil(file.read_bytes()))
    assert weft("spec", "--json", "libevent").stdout == before


def test_a_search_from_a_deleted_folder_finds_as_much(weft, tmp_path):
    folder = tmp_path / "gone"
    folder.mkdir()
    script = 'rmdir "$PWD" && exec "$0" spec cmake'  # cmake itself refuses to start there
    done = subprocess.run(["sh", "-c", script, weft.binary], cwd=folder, env=weft.env)
    assert done.returncode == 0


@pytest.fixture
def detectable(repo, tmp_path):
    """A prefix that holds the program `tool` and the library `libthing`."""
    repo.add(
        "tool",
        """
        tags = ["build-tools"]
        executables = ["^tool$"]
        version("2.1")

        @classmethod
        def determine_version(cls, exe):
            return Executable(exe)(output=str).strip()
        """,
    )
    repo.add(
        "thing",
        """
        libraries = ["libthing"]
        version("4.2")

        @classmethod
        def determine_version(cls, lib):
            return lib.partition(".so.")[2] or None
        """,
    )
    repo.add("plain")
    prefix = tmp_path / "opt"
    program(prefix / "bin", "tool", "2.1")
    program(prefix / "lib64", "libthing.so.9", "no ELF file")
    library = ["gcc", "-shared", "-xc", "/dev/null", "-o", prefix / "lib64/libthing.so.4.2"]
    subprocess.run(library, check=True)
    return prefix


def test_external_find_chooses_by_name_and_tag(weft, repo, detectable):
    weft.use(repo, embedded=False)
    assert weft("external", "list").stdout == "thing\ntool\n"

    def found(*words, **options):
        (weft.scope / "packages.yaml").unlink(missing_ok=True)
        return weft("external", "find", *words, **options).stdout.split()

    tool, thing = ["tool@2.1", str(detectable)], ["thing@4.2", str(detectable)]
    assert found("-p", detectable) == tool
    assert found("-p", detectable, "--all") == thing + tool
    assert found("-p", detectable, "--all", "--exclude", "tool") == thing
    assert found("-p", detectable, "-t", "build-tools", "tool", "thing") == tool
    assert found("thing") == []
    assert found("thing", env={"LD_LIBRARY_PATH": f"{detectable}/lib64"}) == thing
    assert "does not say how" in weft("external", "find", "plain", status=1).stderr


def test_what_external_find_adds_is_used(weft, detectable):
    path = weft.configure("packages", "packages:  # ours\n  zlib: {buildable: false}\n")
    for _ in range(2):
        weft("external", "find", "--not-buildable", "-p", detectable, "thing")
    text = path.read_text()
    assert text.startswith("packages:  # ours\n") and text.count("thing@4.2") == 1
    assert text.count("buildable: false") == 2
    assert externals(weft("spec", "--json", "thing")) == {"thing": ("4.2", str(detectable))}

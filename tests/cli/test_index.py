"""The index is never stale, reads again only what it must, and mends itself."""

import json
import os
import re
import shutil

import pytest

# Each recipe notes in a file when it is imported, which shows what a command had to read.
SPY = "open({log!r}, 'a').write(__name__.split('.')[-2] + ' ')\n"


class Watched:
    def __init__(self, weft, repo, log):
        self.weft, self.repo, self.log = weft, repo, log
        weft.use(repo, embedded=False)

    def add(self, name, body='version("1.0")', imports="", **options):
        return self.repo.add(name, body, imports=SPY.format(log=str(self.log)) + imports, **options)

    def versions(self, name, **options):
        """A package's versions, and the recipes that were imported to give them."""
        self.log.write_text("")
        versions = self.weft("versions", name, **options).stdout.split()
        return versions, sorted(set(self.log.read_text().split()))


@pytest.fixture
def watched(weft, repo, tmp_path):
    made = Watched(weft, repo, tmp_path / "imports.log")
    made.add("other")
    return made


def index_file(weft):
    (path,) = (weft.home / "cache/index").glob("test-*.v[0-9]")
    return path


def test_a_warm_command_starts_no_python(watched):
    assert watched.versions("other") == (["1.0"], ["other"])
    assert watched.versions("other", env={"WEFT_PYTHON": "/no/python"}) == (["1.0"], [])


def test_recipes_are_added_edited_and_removed(watched, weft):
    watched.versions("other")
    file = watched.add("app")
    assert watched.versions("app") == (["1.0"], ["app"])

    before = file.stat()
    watched.add("app", 'version("2.0")')
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))  # the same size and time
    assert watched.versions("app") == (["2.0"], ["app"])

    file.unlink()
    assert weft("list").stdout.split() == ["other"]
    watched.add("app", 'version("3.0")')  # into the folder that stayed
    assert watched.versions("app") == (["3.0"], ["app"])
    shutil.rmtree(file.parent)
    assert weft("list").stdout.split() == ["other"]


def test_an_imported_module_is_followed_through_other_recipes(watched, repo):
    helper = repo.root / "numbers.py"
    helper.write_text("V = '1'")
    watched.add("a", "version(V)", imports="from ...numbers import V")
    # Both are imported after `a`, so they find it loaded already.
    watched.add("b", "pass", base="A", imports="from spack_repo.test.packages.a.package import A")
    watched.add("c", "version(numbers.V)", imports="from spack_repo.test import numbers")
    assert watched.versions("b")[0] == ["1"]
    helper.write_text("V = '2'")
    assert watched.versions("b") == (["2"], ["a", "b", "c"])


def test_a_missing_module_that_appears_mends_the_recipe(watched, repo, weft):
    watched.add("app", "version(V)", imports="from ...numbers import V")
    assert "numbers" in weft("versions", "app", status=1).stderr
    (repo.root / "numbers.py").write_text("V = '1'")
    assert watched.versions("app") == (["1"], ["app"])


def test_a_patch_is_watched_whether_it_exists_or_not(watched, weft):
    patch = watched.add("app", 'patch("fix.patch")').with_name("fix.patch")
    assert "fix.patch" in weft("info", "app", status=1).stderr
    digests = set()
    for text in ("one", "two"):
        patch.write_text(text)
        digests.add(json.loads(weft("info", "--json", "app").stdout)["patches"][0]["sha256"])
    assert len(digests) == 2


def test_a_variable_is_watched_but_not_stored(watched, weft):
    watched.add("app", 'version(str(len(os.environ.get("SECRET", "x"))))', imports="import os")
    assert watched.versions("app")[0] == ["1"]
    assert watched.versions("app", env={"UNRELATED": "1"}) == (["1"], [])
    assert watched.versions("app", env={"SECRET": "hunter2"}) == (["7"], ["app"])
    assert b"hunter2" not in index_file(weft).read_bytes()


@pytest.mark.parametrize(
    "probe",
    [
        "os.path.exists(FILE)",
        "pathlib.Path(FILE).is_file()",
        "glob.glob(FILE + '*')",
        "is_exe(FILE)",
        "which('frob')",
        "shutil.which('frob')",
        "which('frob', path=[os.path.dirname(FILE)])",
    ],
)
def test_a_probe_of_the_host_is_asked_again(watched, weft, tmp_path, probe):
    program = tmp_path / "bin/frob"
    program.parent.mkdir()
    weft.env["PATH"] += f":{program.parent}"
    imports = f"import glob, os, pathlib, shutil\nFILE = {str(program)!r}"
    watched.add("app", f'version("2" if {probe} else "1")', imports=imports)
    assert watched.versions("app")[0] == ["1"]
    assert watched.versions("app", env={"PATH": f"/nowhere:{weft.env['PATH']}"}) == (["1"], [])
    program.touch(0o755)
    assert watched.versions("app") == (["2"], ["app"])


def test_a_program_that_a_recipe_runs_is_watched(watched, weft, tmp_path):
    program = tmp_path / "frob"
    program.write_text("#!/bin/sh\necho 1")
    program.chmod(0o755)
    watched.add("app", f"version(Executable({str(program)!r})(output=str).strip())")
    assert watched.versions("app")[0] == ["1"]
    assert watched.versions("app", env={"UNRELATED": "1"}) == (["1"], [])
    program.write_text("#!/bin/sh\necho 2")
    assert watched.versions("app") == (["2"], ["app"])


def test_a_remembered_probe_counts_for_every_recipe_that_uses_it(watched, repo):
    (repo.root / "site.py").write_text(
        "import functools, os\n@functools.cache\ndef v(): return os.environ.get('V', '1')"
    )
    for name in "ab":
        watched.add(name, "version(v())", imports="from ...site import v")
    watched.versions("b")
    assert watched.versions("b", env={"V": "2"}) == (["2"], ["a", "b"])


def test_a_repository_that_arrives_takes_over_the_build_systems(watched, weft, repo, make_repo):
    imports = "from spack_repo.builtin.build_systems.cmake import CMakePackage"
    watched.add("app", base="CMakePackage", imports=imports)
    assert watched.versions("app")[0] == ["1.0"]
    upstream = make_repo("builtin")
    (upstream.root / "build_systems").mkdir()
    (upstream.root / "build_systems/cmake.py").write_text(
        "from spack.package import *\nclass CMakePackage(Package):\n    version('9')"
    )
    weft.use(repo, upstream, embedded=False)
    assert watched.versions("app") == (["9", "1.0"], ["app"])


def test_a_change_to_wefts_own_python_reads_everything_again(watched, weft, tmp_path):
    built, tree = weft.binary.parents[1], tmp_path / "tree"
    shutil.copytree(built / "share/weft/python", tree / "share/weft/python")
    (tree / "lib").symlink_to(built / "lib")
    (tree / "bin").mkdir()
    weft.binary = shutil.copy(weft.binary, tree / "bin")
    watched.versions("other")
    assert watched.versions("other")[1] == []
    with open(tree / "share/weft/python/spack/directives.py", "a") as file:
        file.write("\n")
    assert watched.versions("other")[1] == ["other"]


def test_scopes_share_the_index(watched, weft, repo, tmp_path):
    watched.versions("other")
    weft.configure("repos", "repos:: {}")
    (tmp_path / "repos.yaml").write_text(f"repos: {{again: {repo.root}/}}")
    watched.log.write_text("")
    assert weft("-C", tmp_path, "list").stdout == "other\n"
    assert watched.log.read_text() == ""


def test_damage_anywhere_is_mended(watched, weft):
    watched.add("app", 'version("1.0"); depends_on("other")')
    expected = weft("info", "--json", "app", "other").stdout
    path = index_file(weft)
    whole = path.read_bytes()
    places = [0, 8, 16, 24, 32, whole.index(b"1.0"), *range(99, len(whole), len(whole) // 5)]
    flipped = [whole[:at] + bytes([whole[at] ^ 0x40]) + whole[at + 1 :] for at in places]
    for damaged in [b"", whole[:20], whole[:-1], *flipped]:
        path.write_bytes(damaged)
        assert weft("info", "--json", "app", "other").stdout == expected
        assert weft("dependents", "other").stdout == "app\n"


def test_concurrent_commands_index_once(watched, weft):
    commands = [weft.start("list") for _ in range(4)]
    assert [command.communicate()[0] for command in commands] == ["other\n"] * 4
    assert watched.log.read_text() == "other "


# A class body starts on line 5.
BROKEN = {
    "syntax": ("version(", 5, "SyntaxError"),
    "raises": ("pass\n1 / 0", 6, "ZeroDivisionError"),
    "exits": ("import sys\nsys.exit(3)", 6, "sys.exit(3)"),
    "bad-spec": ('version("1")\ndepends_on("lib@@1")', 6, "lib@@1"),
    "bad-when": ('with when("@2:"):\n    conflicts("+x", when="@:1")', 6, "@"),
    "bad-version": ('version("1 2")', 5, "1 2"),
    "float-version": ("version(1.10)", 5, "needs a string"),
    "bad-keyword": ('version("1", sha265="0")', 5, "sha265"),
    "version-when": ('with when("+x"):\n    version("1")', 6, "with when"),
    "no-patch": ('patch("gone.patch")', 5, "gone.patch"),
    "no-dependency-patch": ('depends_on("a", patches="gone.patch")', 5, "gone.patch"),
    "no-checksum": ('patch("file:///fix.patch")', 5, "sha256"),
    "bad-type": ('depends_on("a", type="biuld")', 5, "biuld"),
    "caret": ('depends_on("a ^b")', 5, "^"),
    "itself": ('depends_on("itself")', 5, "itself"),
    "no-default": ('variant("x", values=("a", "b"))', 5, "default"),
    "reserved": ('variant("target", default=True)', 5, "target"),
    "escapes": ('resource(url="file:///a", destination="../up")', 5, "../up"),
    "crashes": ("import os\nos.abort()", None, "crashed"),
    "leaves": ("import os\nos._exit(0)", None, "crashed"),
}


def test_broken_recipes_are_named_and_stop_no_others(weft, repo):
    weft.use(repo, embedded=False)
    files = {name: repo.add(name, body) for name, (body, _, _) in BROKEN.items()}
    noise = "import os, sys\nprint('noise'); os.write(1, b'x'); sys.stdin.read()"
    repo.add("zz-talks", imports=noise)
    repo.add("zz-unnamed").write_text("from spack.package import *\nclass Other(Package): pass")

    report = weft("repo", "check", status=1).stdout
    entries = re.split(r"\n(?=/|test:)", report)
    for name, (_, line, words) in BROKEN.items():
        start = f"{files[name]}{f':{line}' if line else ''}: test.{name}: "
        assert any(e.startswith(start) and words in e[len(start) :] for e in entries), name
    assert "must define the class ZzUnnamed" in report
    assert report.endswith(f"test: 1 of {len(BROKEN) + 2} recipes load\n")

    # Nothing of a recipe that failed midway has leaked into the next.
    talks = json.loads(weft("info", "--json", "zz-talks").stdout)
    assert [v["version"] for v in talks["versions"]] == ["1.0"]
    assert talks["conflicts"] == []
    assert f"{files['raises']}:6" in weft("info", "raises", status=1).stderr


def test_a_shim_first_on_path_is_passed_over(watched, weft, tmp_path):
    shim = tmp_path / "python3"
    shim.write_text(f"#!/bin/sh\ntouch {tmp_path}/used\n")
    shim.chmod(0o755)
    assert watched.versions("other", env={"PATH": f"{tmp_path}:{weft.env['PATH']}"})[0] == ["1.0"]
    assert not (tmp_path / "used").exists()


@pytest.mark.parametrize("python", ["/no/python", "false"])
def test_a_python_that_does_not_work_blames_no_recipe(watched, weft, python):
    assert "WEFT_PYTHON" in weft("list", status=1, env={"WEFT_PYTHON": python}).stderr
    assert watched.versions("other")[0] == ["1.0"]


def test_a_crash_in_a_helper_ends_with_its_fix(watched, repo, weft):
    (repo.root / "numbers.py").write_text("import os; os.abort()")
    watched.add("app", "version(V)", imports="from ...numbers import V")
    assert "crashed" in weft("versions", "app", status=1).stderr
    (repo.root / "numbers.py").write_text("V = '1'")
    assert watched.versions("app") == (["1"], ["app"])

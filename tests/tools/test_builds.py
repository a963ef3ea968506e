"""The tool that draws and builds upstream's recipes: its draw, its sorting and its comparison."""

import subprocess

import pytest

from builds.draw import KINDS, Tarball, deal, read_list
from builds.host import StandIn, packages_section, stand_ins
from builds.outcome import Fate, Outcome, sort_by_spack, sort_install
from builds.prefixes import contents, differences

TARBALLS = [
    Tarball(f"{kind}-{i}", version, 1)
    for kind, count in (("r", 50), ("cmake", 3), ("lua", 2), ("unsolved", 5))
    for i in range(count)
    for version in "12"
]


def kind_of(tarball):
    kind = tarball.package.partition("-")[0]
    return None if kind == "unsolved" else kind


def test_a_seed_takes_each_package_once_and_the_kinds_in_turn():
    drawn = list(deal(TARBALLS, 1, kind_of))
    assert [kind for kind, _ in drawn[:9]] == [*["cmake", "r", KINDS[-1]] * 2, "cmake", "r", "r"]
    assert len({tarball.package for _, tarball in drawn}) == len(drawn) == 55
    assert drawn == list(deal(TARBALLS, 1, kind_of)) != list(deal(TARBALLS, 2, kind_of))


def test_the_list_is_read_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "list.tsv"
    path.write_bytes(b"\xef\xbb\xbfpackage\tversion\tsuite\tbytes\r\n\r\nzed\t1.10\tsid\t7\r\n")
    assert read_list(path) == ([Tarball("zed", "1.10", 7)], ["sid"])
    path.write_text("package\tversion\tsuite\tbytes\nzed\t1\tsid\n")
    with pytest.raises(SystemExit, match="list.tsv:2: expected the columns"):
        read_list(path)


def test_the_host_stands_in_at_dpkgs_version():
    present = [StandIn("ncurses+termlib", "libncurses-dev"), StandIn("m4?", "m4")]
    assert packages_section(present, {"libncurses-dev": "6.4", "m4": "1.4"}) == {
        "ncurses": {
            "buildable": False,
            "externals": [{"spec": "ncurses+termlib @6.4", "prefix": "/usr"}],
        },
        "m4": {"buildable": False},
    }
    names = [each.name for each in stand_ins()]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize(
    ("status", "messages", "fate"),
    [
        (0, "", Fate.BUILT),
        (1, "error: a@1: no place has a-1.tar.gz\n", Fate.NO_SOURCE),
        (1, "[x] failed\nerror: a@1: make exited with status 2\n", Fate.COMMAND_FAILED),
        (1, "error: a@1: AttributeError: no such thing\n", Fate.RECIPE_FAILED),
        (-11, "", Fate.FAULT),
    ],
)
def test_failures_are_sorted(status, messages, fate):
    assert sort_install(status, messages).fate is fate


def test_spack_clears_weft_only_by_failing_at_the_same_package():
    ours = Outcome(Fate.COMMAND_FAILED, "a@1: make exited with status 2")
    assert sort_by_spack(ours, 1, "[x] abcdefg a@1 failed\n").fate is Fate.FAILS_IN_SPACK
    assert sort_by_spack(ours, 1, "[x] abcdefg compiler-wrapper@1.1.0 failed\n") == ours
    assert sort_by_spack(ours, 0, "").fate is Fate.FAULT


def test_installs_differ_by_files_and_run_paths_and_not_by_store(tmp_path):
    def install(name, run_path, metadata):
        store = tmp_path / name
        (store / "app" / metadata).mkdir(parents=True)
        command = ["cc", "-xc", "-", "-o", store / "app/main", f"-Wl,-rpath,{store}/{run_path}"]
        subprocess.run(command, input="int main() {}", text=True, check=True)
        return contents(store / "app", store)

    ours = install("a", "lib", ".weft")
    assert differences(ours, install("b", "lib", ".spack")) == []
    share, main = reversed(differences(ours, install("c", "lib64", "share")))
    assert share == "share: absent in weft, a folder in Spack"
    assert "STORE/lib in weft" in main and "STORE/lib64 in Spack" in main

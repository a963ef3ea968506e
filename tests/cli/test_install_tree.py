"""Where installs go, who may use them, and stores that stand on others."""

import os
import stat

import pytest
from conftest import Weft
from fetching import installed

WRITE = """
has_code = False
version("2")
version("1")
variant("extra", default=False)

def install(self, spec, prefix):
    mkdirp(prefix.bin)
    touch(prefix.bin.tool)
    set_executable(prefix.bin.tool)
    touch(prefix.notes)
    symlink("missing", prefix.link)
"""


@pytest.fixture(autouse=True)
def recipes(repo):
    repo.add("lib", WRITE)
    repo.add("app", WRITE + 'depends_on("lib")')


def project(weft, **tree):
    weft.configure("config", {"install_tree": tree})


def snapshot(root):
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_mode) for path in root.rglob("*")}


def test_installs_are_found_after_the_layout_changes(weft):
    weft("install", "lib@1")
    root = installed(weft, "lib@1").parents[1]
    project(weft, projections={"all": "{name}/{version}", "^lib@2": "{name}/on-{^lib.version}"})
    weft("install", "app ^lib@2")
    assert installed(weft, "app") == root / "app/on-2"
    project(weft, padded_length=len(str(root)) + 40)
    weft("install", "app@1 ^lib@1")
    padding = "__spack_path_placeholder__/__spack_path"
    assert installed(weft, "app@1").parents[1] == root / padding

    before = weft("find", "-p").stdout
    (root / ".weft/index.sqlite").unlink()
    assert "found 4 installed" in weft("reindex").stderr
    assert weft("find", "-p").stdout == before
    weft("uninstall", "-ay")
    assert not (root / "app").exists() and not list(root.rglob("notes"))


def test_a_virtual_chooses_the_projection_of_its_providers(weft, repo):
    repo.add("lib", WRITE + 'provides("mpi", when="@2")')
    project(weft, projections={"mpi": "mpi/{name}", "all": "other/{name}"})
    for spec, folder in [("lib@1", "other"), ("lib@2", "mpi")]:
        weft("install", spec)
        assert installed(weft, spec).parts[-2:] == (folder, "lib")


def test_the_old_keys_for_a_layout(weft):
    scheme = "${COMPILERNAME}/${PACKAGE}-${VERSION}-${HASH}"
    weft.configure("config", {"install_path_scheme": scheme, "install_hash_length": 5})
    weft("install", "lib")
    short = weft("find", "--format", "{hash:5}", "lib").stdout.strip()
    assert installed(weft, "lib").parts[-2:] == ("none", f"lib-2-{short}")


def test_two_specs_never_share_a_prefix(weft):
    project(weft, projections={"all": "{version}"})
    assert "would also be the prefix of" in weft("install", "app", status=1).stderr
    weft("install", "lib")
    before = snapshot(installed(weft, "lib"))
    assert "is the prefix of lib@2/" in weft("install", "lib+extra", status=1).stderr
    assert snapshot(installed(weft, "lib")) == before


@pytest.mark.parametrize("setgid", [True, False])
def test_permissions(weft, setgid):
    group = 4242 if os.geteuid() == 0 else os.getgroups()[-1]
    shared = {"permissions": {"write": "group", "group": str(group)}}
    weft.configure("packages", {"all": shared, "app": {"permissions": {"read": "group"}}})
    weft.configure("config", {"allow_sgid": setgid})
    assert "ignores" not in weft("install", "app", umask=0o077).stderr
    inherited = stat.S_ISGID if setgid else 0
    for name, mode in [("lib", 0o775), ("app", 0o770)]:
        prefix = installed(weft, name)
        for path, expected in [
            (prefix, mode | inherited),
            (prefix / "bin/tool", mode),
            (prefix / "notes", mode & 0o666),
            (prefix / ".weft/install.json", mode & 0o666),
            (prefix.parent, 0o775 | inherited),
            (prefix.parents[1] / ".weft/index.sqlite", 0o664),
            (prefix.parents[1] / ".weft/lock", 0o664),
        ]:
            assert (stat.S_IMODE(path.stat().st_mode), path.stat().st_gid) == (expected, group), (
                path
            )


@pytest.mark.parametrize(
    "permissions, message",
    [
        ({"read": "user", "write": "group"}, "more may write"),
        ({"group": "no-such-group"}, "no group 'no-such-group'"),
        ({"reed": "user"}, "unknown key 'reed'"),
    ],
)
def test_wrong_permissions_are_refused_before_a_build(weft, permissions, message):
    weft.configure("packages", {"app": {"permissions": permissions}})
    error = weft("install", "app", status=1).stderr
    assert message in error and "packages.yaml:1:" in error
    weft("find", "lib", status=1)


def test_an_upstream_is_used_and_never_changed(weft, repo, tmp_path):
    site = Weft(tmp_path / "site")
    site.use(repo)
    project(site, projections={"all": "{name}-{version}"})
    site("install", "lib@1")
    theirs = installed(site, "lib")
    before = snapshot(theirs.parent)
    trees = {"site": theirs.parent, "gone": tmp_path / "nothing"}
    weft.configure("upstreams", {name: {"install_tree": str(at)} for name, at in trees.items()})

    assert "is no store" in weft("install", "app", "lib").stderr
    assert installed(weft, "lib") == theirs
    assert weft.home in installed(weft, "app").parents
    assert f"{theirs}/bin" in weft("load", "--sh", "app").stdout
    assert "upstream" in weft("uninstall", "-yR", "lib", status=1).stderr
    weft("reindex")
    weft("uninstall", "-ay")
    weft("gc", "-y")
    assert weft("find", "--format", "{name}").stdout.split() == ["lib"]
    assert snapshot(theirs.parent) == before

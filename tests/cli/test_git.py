"""Versions that come from git, with real repositories on this machine."""

import json
import shutil
import subprocess
import tarfile

import pytest
from fetching import INSTALL, Origin, Server, installed

UNKNOWN = "whose commit is not known yet"


@pytest.fixture
def origin(tmp_path):
    return Origin(tmp_path / "the origin")


@pytest.fixture
def server(weft):
    """Stands for a host on the network, and has no repository."""
    weft.env["no_proxy"] = "127.0.0.1"
    started = Server()
    yield started
    started.stop()


@pytest.fixture
def app(repo, origin):
    """app(*lines) writes a recipe that installs its whole clone."""

    def add(*lines, url=None):
        repo.add("app", "\n".join([f"git = {url or origin.top.as_uri()!r}", *lines, INSTALL]))

    return add


def solved(weft, *words):
    result = weft("spec", *words)
    assert UNKNOWN not in result.stderr
    return result.stdout


def test_a_branch_that_moves_is_a_new_install(weft, app, origin):
    app('version("main", branch="main")')
    weft("install", "app")
    second = origin.commit("second")
    assert f"commit={origin.first}" in solved(weft, "app")
    weft("install", "--fresh", "app")
    assert len(set(weft("find", "--format", "{hash}", "app").stdout.split())) == 2
    for commit, text in [(origin.first, "first"), (second, "second")]:
        assert (installed(weft, f"app commit={commit}") / "src/file").read_text() == text


def test_each_kind_of_ref_is_looked_up(weft, app, origin):
    origin.git("tag", "light")
    origin.git("tag", "-a", "-m", "a release", "annotated")
    second = origin.commit("second")
    origin.git("branch", "light")
    origin.git("branch", "old/refs/heads/annotated")
    app(
        'version("1", tag="light")',
        'version("2", tag="annotated")',
        'version("3", branch="light")',
        f'version("4", branch="main", commit="{origin.first}")',
        f'version("5", branch="main", git="{origin.top}")',
    )
    for versions, commit in [("1 2 4 git.annotated=3", origin.first), ("3 5 git.main=4", second)]:
        for version in versions.split():
            assert f"commit={commit}" in solved(weft, f"app@{version}"), version


@pytest.mark.parametrize("how", ["tag", "commit", "short commit", "request", "git ref", "history"])
def test_an_old_commit_is_checked_out(weft, app, origin, how):
    old = origin.commit("old")
    origin.git("tag", "-a", "-m", "a release", "v1")
    origin.commit("new")
    arguments, request = {
        "tag": ('tag="v1"', "app"),
        "commit": (f'commit="{old}"', "app"),
        "short commit": (f'commit="{old[:9]}"', "app"),
        "request": ('branch="main"', f"app commit={old}"),
        "git ref": ('branch="main"', "app@git.v1=1"),
        "history": (f'commit="{old}", get_full_repo=True', "app"),
    }[how]
    app(f'version("1", {arguments})')
    weft("install", request)
    clone = installed(weft, "app") / "src"
    assert (clone / "file").read_text() == "old"
    if how in ("tag", "history"):
        assert origin.git("-C", clone, "describe") == "v1"
        assert (origin.first in origin.git("-C", clone, "log")) == (how == "history")


@pytest.mark.parametrize(
    "choice, present", [("False", ""), ("True", "ab"), ('lambda pkg: ["b"]', "b")]
)
def test_submodules(weft, app, origin, tmp_path, choice, present):
    library = Origin(tmp_path / "library")
    for path in "ab":
        origin.git("submodule", "add", "../library", path)
    origin.commit("with submodules")
    library.commit("later")
    app(f'version("1", branch="main", submodules={choice})')
    weft("install", "app")
    files = installed(weft, "app").glob("src/*/file")
    assert {file.parent.name: file.read_text() for file in files} == dict.fromkeys(present, "first")


def test_a_branch_that_was_not_found_is_pinned_when_fetched(weft, app, origin, tmp_path):
    app('version("1", branch="later")')
    result = weft("spec", "--json", "app")
    assert UNKNOWN in result.stderr
    (tmp_path / "app.json").write_text(result.stdout)
    assert "it has no branch later" in weft("install", tmp_path / "app.json", status=1).stderr

    origin.git("branch", "later")
    assert f"app-1 is at commit {origin.first}" in weft("install", tmp_path / "app.json").stderr
    record = json.loads((installed(weft, "app") / ".weft/commits.json").read_text())
    assert record == {"version": 1, "commits": {"app-1": origin.first}}


def test_a_resource_is_cloned_under_its_own_name(weft, app, tmp_path):
    data = Origin(tmp_path / "data.git")
    app('version("1", branch="main")', f'resource(name="data", git="{data.top}")')
    assert f"data-1 is at commit {data.first}" in weft("install", "app").stderr
    assert (installed(weft, "app") / "src/data/file").read_text() == "first"


def test_offline_a_remote_branch_solves_and_is_not_contacted(weft, app, server):
    app('version("1", branch="main")', url=f"{server.url}/app.git")
    result = weft("spec", "app")
    assert UNKNOWN in result.stderr and "commit=" not in result.stdout
    message = weft("install", "app", status=1).stderr
    assert "no place has app-1" in message and "app.git: not tried while offline" in message
    assert server.asked == []


def test_offline_a_remote_submodule_is_not_contacted(weft, app, origin, server, tmp_path):
    origin.git("submodule", "add", Origin(tmp_path / "library").top, "library")
    origin.git("submodule", "set-url", "library", f"{server.url}/library.git")
    origin.commit("with a submodule")
    app('version("1", branch="main", submodules=True)')
    message = weft("install", "app", status=1).stderr
    assert "no place has app-1" in message and "a submodule was not tried while offline" in message
    assert server.asked == []


def test_online_a_password_is_not_asked_for(weft, app, server, tmp_path):
    server.answers["/app.git/info/refs?service=git-upload-pack"] = 401
    askpass = tmp_path / "askpass"
    askpass.write_text(f"#!/bin/sh\ntouch {tmp_path}/asked\n")
    askpass.chmod(0o755)
    app('version("1", branch="main")', url=f"{server.url}/app.git")
    result = weft("spec", "app", env={"WEFT_OFFLINE": "", "GIT_ASKPASS": str(askpass)})
    assert UNKNOWN in result.stderr
    assert server.asked and not (tmp_path / "asked").exists()


def test_a_mirror_serves_only_the_commit_that_it_holds(weft, app, origin, server, tmp_path):
    (tmp_path / "mirror/app").mkdir(parents=True)
    with tarfile.open(tmp_path / "mirror/app/app-1.tar.gz", "w:gz") as archive:
        archive.add(origin.top, "spack-src")
    weft.configure("mirrors", {"site": (tmp_path / "mirror").as_uri()})
    app('version("1", branch="main")', url=f"{server.url}/app.git")
    refused = weft("install", f"app commit={origin.commit('second')}", status=1)
    assert f"it holds commit {origin.first}" in refused.stderr
    assert f"app-1 is at commit {origin.first}" in weft("install", "app").stderr
    assert (installed(weft, "app") / "src/file").read_text() == "first"


@pytest.mark.parametrize("argument", ["git", "branch", "tag", "commit"])
def test_a_recipe_gives_git_no_option(weft, app, tmp_path, argument):
    arguments = {"branch": "main", argument: f"--upload-pack=touch {tmp_path}/ran"}
    app(f'version("1", **{arguments})')
    assert "app-1" in weft("install", "app", status=1).stderr
    assert not (tmp_path / "ran").exists()


def add_folders(origin, *names):
    for name in names:
        (origin.top / name).mkdir()
        (origin.top / name / "file").write_text(name)
    origin.commit("with folders")


@pytest.mark.parametrize(
    "lines",
    [
        ['version("1", branch="main", git_sparse_paths=["a"])'],
        ['version("1", branch="main")', 'git_sparse_paths = ["a"]'],
        ['version("1", branch="main")', 'def git_sparse_paths(self): return ["a"]'],
        ['version("1", branch="main", git_sparse_paths=lambda pkg: [pkg.name[0]])'],
    ],
)
def test_sparse_paths(weft, app, origin, lines):
    origin.git("config", "uploadpack.allowFilter", "true")
    add_folders(origin, "a", "b")
    app(*lines)
    weft("install", "app")
    assert [file.read_text() for file in installed(weft, "app").glob("src/*/file")] == ["a"]


def test_a_deleted_submodule_is_not_fetched(weft, app, origin, tmp_path):
    for name in ("kept", "gone"):
        origin.git("submodule", "add", Origin(tmp_path / name).top, name)
    origin.commit("with submodules")
    shutil.rmtree(tmp_path / "gone")
    app('version("1", branch="main", submodules=True, submodules_delete=["gone"])')
    weft("install", "app")
    clone = installed(weft, "app") / "src"
    assert (clone / "kept/file").exists() and not (clone / "gone").exists()


def test_a_commit_is_cloned_once_and_its_cache_serves_as_a_mirror(weft, app, origin, tmp_path):
    (origin.top / "link").symlink_to("nowhere")
    (origin.top / "scrîpt").touch(0o755)
    origin.git("submodule", "add", Origin(tmp_path / "library").top, "library")
    app(f'version("1", commit="{origin.commit("pinned")}", submodules=True)')
    weft("install", "app")
    shutil.rmtree(origin.top)
    for place in ("cache", "mirror"):
        if place == "mirror":
            (weft.home / "cache/sources").rename(tmp_path / "mirror")
            weft.configure("mirrors", {"site": str(tmp_path / "mirror")})
        weft("uninstall", "-y", "app")
        weft("install", "app")
        clone = installed(weft, "app") / "src"
        assert (clone / "library/file").read_text() == "first"
        assert subprocess.check_output(["git", "status", "--porcelain"], cwd=clone) == b""


def test_the_hash_of_an_annotated_tag_is_cloned_once(weft, app, origin):
    origin.git("tag", "-a", "v1", "-m", "release")
    tag = subprocess.check_output(["git", "rev-parse", "v1"], cwd=origin.top, text=True).strip()
    assert tag != origin.first
    app(f'version("1", commit="{tag}")')
    weft("install", "app")
    shutil.rmtree(origin.top)
    weft("uninstall", "-y", "app")
    weft("install", "app")
    assert (installed(weft, "app") / "src/file").read_text() == "first"


def test_the_cache_tells_shapes_apart_and_mends_itself(weft, app, origin):
    add_folders(origin, "a", "b")
    app('version("1", branch="main", git_sparse_paths=["a"])', 'version("2", branch="main")')
    weft("install", "app@1")
    (archive,) = weft.home.glob("cache/sources/_source-cache/git/*")
    weft("install", "app@2")
    assert (installed(weft, "app@2") / "src/b/file").exists()

    archive.write_bytes(archive.read_bytes()[:500])
    weft("uninstall", "-y", "app@1")
    assert f"removed {archive}" in weft("install", "app@1").stderr
    with tarfile.open(archive) as mended:
        assert mended.extractfile("tree/a/file").read() == b"a"


@pytest.mark.parametrize("spelling", ["v1.0", "main", "upper"])
def test_a_commit_may_be_anything_that_git_takes_for_one(weft, app, origin, spelling):
    origin.git("tag", "-a", "v1.0", "-m", "release")
    commit = origin.first.upper() if spelling == "upper" else spelling
    app(
        f'version("1.0", commit="{commit}")',
        f'resource(name="more", git=git, commit="{commit}", placement="more")',
    )
    assert "removed" not in weft("install", "app").stderr
    for file in ("src/file", "src/more/file"):
        assert (installed(weft, "app") / file).read_text() == "first"

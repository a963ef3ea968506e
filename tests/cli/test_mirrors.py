"""Making mirrors, proving them whole, and installing from them with nothing else in reach."""

import shutil
import subprocess
import tarfile
import threading
from types import SimpleNamespace

import pytest
from conftest import Weft
from fetching import INSTALL, Origin, Server, installed, sha256, tar

PATCH = b"--- a/file\n+++ b/file\n@@ -1 +1 @@\n-plain\n+patched\n"
FILES = {
    "/app-1.0.tar.gz": tar({"app-1.0/file": "plain\n"}),
    "/data.tar.gz": tar({"data/table": "numbers"}),
    "/raw.tar.gz": tar({"raw/file": "left packed"}),
    "/fix.patch": PATCH,
}
SUMS = {path: sha256(data) for path, data in FILES.items()}


@pytest.fixture
def world(weft, repo, tmp_path):
    """`app` has an archive, a patch and three resources, and needs `lib`, which is a git tag."""
    server, origin = Server(), Origin(tmp_path / "origin")
    server.answers.update(FILES)
    origin.git("tag", "v1")
    origin.commit("second")
    weft.env.update(WEFT_OFFLINE="", no_proxy="127.0.0.1")

    def at(path):
        return f'url="{server.url}{path}", sha256="{SUMS[path]}"'

    git = f'git="{origin.top.as_uri()}"'
    repo.add("lib", f'{git}\nversion("1", tag="v1")\n{INSTALL}')
    lines = [
        f'version("1.0", {at("/app-1.0.tar.gz")})',
        f"patch({at('/fix.patch').removeprefix('url=')})",
        f'resource(name="data", {at("/data.tar.gz")})',
        f'resource(name="raw", expand=False, placement="raw", {at("/raw.tar.gz")})',
        f'resource(name="tip", {git}, branch="main", placement="tip")',
        'depends_on("lib")',
    ]
    repo.add("app", "\n".join([*lines, INSTALL]))
    yield SimpleNamespace(server=server, origin=origin, mirror=tmp_path / "mirror")
    server.stop()


def by_digest(mirror, path, extension):
    return mirror / "_source-cache/archive" / SUMS[path][:2] / (SUMS[path] + extension)


def change_in_archive(clone, file, scratch):
    shutil.unpack_archive(clone, scratch / "clone")
    (scratch / "clone/lib" / file).write_text("fir5t")
    with tarfile.open(clone, "w:gz") as archive:
        archive.add(scratch / "clone/lib", "lib")


def problems(result):
    return [line for line in result.stdout.splitlines() if not line.startswith(" ")]


def test_the_layout_is_spacks(weft, world):
    mirror = world.mirror
    assert "5 added" in weft("mirror", "create", "-d", mirror, "app").stderr
    assert "1 added, 5 already there" in weft("mirror", "create", "-d", mirror, "-D", "app").stderr
    assert len(world.server.asked) == len(FILES)
    for link, path, extension in [
        ("app-1.0.tar.gz", "/app-1.0.tar.gz", ".tar.gz"),
        ("data-1.0.tar.gz", "/data.tar.gz", ".tar.gz"),
        (f"fix.patch-{SUMS['/fix.patch'][:7]}", "/fix.patch", ""),
    ]:
        assert not (mirror / "app" / link).readlink().is_absolute()
        assert (mirror / "app" / link).resolve() == by_digest(mirror, path, extension)
    assert by_digest(mirror, "/raw.tar.gz", "").read_bytes() == FILES["/raw.tar.gz"]
    clone = mirror / f"_source-cache/git{world.origin.top}/{world.origin.first}.tar.gz"
    assert clone.samefile(mirror / "lib/lib-1.tar.gz")


def test_a_source_that_may_not_be_redistributed_is_named(weft, repo, tarball, tmp_path):
    for name, form in [("closed", "source"), ("open", "binary")]:
        url, digest = tarball(f"{name}-1", {"file": name})
        repo.add(name, f'version("1", url="{url}", sha256="{digest}")\nredistribute({form}=False)')
    create = ("mirror", "create", "-d", tmp_path / "mirror", "closed", "open")
    said = weft(*create).stderr
    assert "2 added" in said and said.count("may not be redistributed") == 1
    assert "closed@1 may not be redistributed" in said
    assert "redistributed" not in weft(*create, "--private").stderr


@pytest.mark.parametrize("locked", [False, True])
def test_an_install_with_no_network(weft, repo, world, tmp_path, locked):
    if subprocess.run(["unshare", "-rn", "true"], capture_output=True).returncode:
        pytest.skip("this host does not let users make a network namespace")
    (tmp_path / "spack.yaml").write_text("spack:\n  specs: [app]\n  view: false\n")
    where, what = (["-e", tmp_path], []) if locked else ([], ["app"])
    if locked:
        assert "weft concretize" in weft(*where, "mirror", "create", "-a", status=1).stderr
        weft(*where, "concretize")
    weft(*where, "mirror", "create", "--private", "-D", "-d", world.mirror, *what)
    shutil.rmtree(world.origin.top)
    carried = world.mirror.rename(tmp_path / "carried in for app%cce")

    inside = Weft(tmp_path / "inside")
    inside.use(repo)
    inside(*where, "mirror", "add", "site", carried)
    assert "6 sources checked" in inside(*where, "mirror", "verify", *what).stderr
    command = ["unshare", "-rn", inside.binary, *where, "install", *what]
    subprocess.run(command, env={**inside.env, "WEFT_OFFLINE": ""}, check=True, timeout=120)
    app = installed(inside, "app") / "src"
    assert (app / "file").read_text() == "patched\n"
    assert (app / "data/table").read_text() == "numbers"
    assert (app / "tip/file").read_text() == "second"
    assert (installed(inside, "lib") / "src/file").read_text() == "first"


def test_verify_lists_every_fault_and_create_mends_them(weft, world, tmp_path):
    mirror = world.mirror
    weft("mirror", "create", "-D", "-d", mirror, "app")
    weft("fetch", "-D", "app")  # the cache must not stand in for the mirror
    by_digest(mirror, "/fix.patch", "").unlink()
    by_digest(mirror, "/data.tar.gz", ".tar.gz").write_bytes(b"cut short")
    (mirror / "app/tip-1.0.tar.gz").resolve().unlink()
    change_in_archive((mirror / "lib/lib-1.tar.gz").resolve(), "file", tmp_path)

    result = weft("mirror", "verify", "-d", mirror, "app", status=1)
    patch = f"fix.patch-{SUMS['/fix.patch'][:7]}"
    expected = ["damaged data-1.0", f"missing {patch}", "damaged lib-1", "missing tip-1.0"]
    assert problems(result) == expected
    assert "differs from its commit in file" in result.stdout
    assert "4 added, 2 already there" in weft("mirror", "create", "-D", "-d", mirror, "app").stderr
    weft("mirror", "verify", "-d", mirror, "app")


def test_downloads_run_together_and_a_second_run_goes_on(weft, world):
    together = threading.Barrier(len(FILES), timeout=30)

    def answer(request):
        together.wait()
        data = FILES[request.path]
        request.reply(*((404, b"") if request.path == "/data.tar.gz" else (200, data)))

    world.server.answers.update(dict.fromkeys(FILES, answer))
    result = weft("mirror", "create", "-d", world.mirror, "app", status=1)
    assert "no place has data-1.0" in result.stderr and "4 added" in result.stderr
    assert not list(world.mirror.rglob("*.part"))
    world.server.answers.update(FILES)
    world.server.asked.clear()
    weft("mirror", "create", "-d", world.mirror, "app")
    assert world.server.asked == ["/data.tar.gz"]


def test_fetch_fills_the_cache(weft, world):
    assert "tip-1.0 names no commit" in weft("fetch", "-D", "app").stderr
    world.server.answers.clear()
    weft("--offline", "install", "app")
    assert "0 added, 0 already there" in weft("fetch", "--missing", "app").stderr


def test_submodules_are_carried_and_checked(weft, repo, tmp_path):
    top, part = Origin(tmp_path / "top"), Origin(tmp_path / "part")
    for name in ("kept", "dropped"):
        top.git("submodule", "add", part.top.as_uri(), name)
    top.commit("with parts")
    version = 'version("1", branch="main", submodules=True, submodules_delete=["dropped"])'
    repo.add("lib", f'git="{top.top.as_uri()}"\n{version}\n{INSTALL}')
    weft("mirror", "add", "site", tmp_path / "mirror")
    weft("mirror", "create", "-d", tmp_path / "mirror", "lib")
    shutil.rmtree(top.top)
    shutil.rmtree(part.top)
    weft("mirror", "verify", "lib")
    weft("install", "lib")
    assert (installed(weft, "lib") / "src/kept/file").read_text() == "first"

    clone = (tmp_path / "mirror/lib/lib-1.tar.gz").resolve()
    change_in_archive(clone, "kept/file", tmp_path)
    assert problems(weft("mirror", "verify", "lib", status=1)) == ["damaged lib-1"]


def test_a_clone_that_spack_archived_is_used_by_its_commit(weft, repo, tmp_path):
    commit = "c0ffee" * 6 + "c0de"
    repo.add(
        "lib", f'git="https://localhost/o/lib.git"\nversion("1", commit="{commit}")\n{INSTALL}'
    )
    archive = tmp_path / f"mirror/_source-cache/git/o/lib.git/{commit}.tar.gz"
    archive.parent.mkdir(parents=True)
    archive.write_bytes(tar({"spack-src/file": "text"}))
    weft("mirror", "add", "old", tmp_path / "mirror")
    assert "cannot be checked" in weft("mirror", "verify", "lib", status=1).stdout
    weft("install", "lib")
    assert (installed(weft, "lib") / "src/file").read_text() == "text"


def test_add_list_and_remove_keep_the_file(weft):
    text = "mirrors:  # ours\n  far: https://localhost/m\n"
    path = weft.configure("mirrors", text)
    weft("mirror", "add", "--type", "source", "near", "here")
    assert [line.split(None, 1) for line in weft("mirror", "list").stdout.splitlines()] == [
        ["near", f"[s ] file://{weft.home}/here"],
        ["far", "[sb] https://localhost/m"],
    ]
    assert "exists already" in weft("mirror", "add", "far", "/x", status=1).stderr
    weft("mirror", "remove", "near")
    assert "no mirror 'near'" in weft("mirror", "remove", "near", status=1).stderr
    assert path.read_text() == text


def test_a_mirror_may_be_a_folder_or_a_url(weft):
    urls = {"short": "file:/m/%61", "long": "file://localhost/m/b%2", "escaped": "file:///m/%25cc"}
    weft.configure("mirrors", {"folder": "/m/app%cce", **urls})
    weft("mirror", "add", "home", "~/m")
    listed = weft("mirror", "list", env={"HOME": "/me"}).stdout.split()[2::3]
    assert listed == [
        f"file://{path}" for path in ("/me/m", "/m/app%25cce", "/m/a", "/m/b%252", "/m/%25cc")
    ]

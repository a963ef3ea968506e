"""Sources and binary packages that try to leave their folder, gain rights or fill the disk."""

import gzip
import io
import os
import stat
import tarfile
import zipfile

import pytest
from caching import assert_whole, names, prefix
from fetching import INSTALL, Server, installed, sha256, tar
from hostile import capped, cases, refusal

MEGABYTES = {"WEFT_UNPACK_MB": "2"}
ZEROS = "0" * 3_000_000


def link(target, kind=tarfile.SYMTYPE):
    return {"type": kind, "linkname": str(target)}


def zipped(entries, output=None):
    """Of (name, mode, text)."""
    buffer = output or io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, mode, text in entries:
            entry = zipfile.ZipInfo(name)
            entry.external_attr, entry.compress_type = mode << 16, zipfile.ZIP_DEFLATED
            archive.writestr(entry, text)
    return buffer.getvalue()


def header_only(name, size):
    entry = tarfile.TarInfo(name)
    entry.size = size
    return gzip.compress(entry.tobuf() + bytes(20_000))


@pytest.fixture
def outside(tmp_path):
    """A folder that must stay as it is."""
    (folder := tmp_path / "outside").mkdir()
    (folder / "notes").write_text("one\n")
    yield folder
    assert os.listdir(folder) == ["notes"] and (folder / "notes").read_text() == "one\n"
    assert (folder / "notes").stat().st_nlink == 1


@pytest.fixture
def app(site, tmp_path):
    """app(source, *lines) gives weft a recipe that installs all of it; app.file(...) is a URL."""
    weft, repo = site
    weft.use(repo, embedded=False)

    def file(name, data):
        (tmp_path / name).write_bytes(data)
        return f'"{(tmp_path / name).as_uri()}", sha256="{sha256(data)}"'

    def add(data, *lines, name="app.tar.gz"):
        repo.add("app", "\n".join([f'version("1", url={file(name, data)})', *lines, INSTALL]))
        return weft

    add.file = file
    return add


@cases(
    "make",
    {
        "parent": lambda out: [("../" * 30 + f"{out}/notes", 0o644, "x")],
        "absolute": lambda out: [(f"{out}/notes", 0o644, "x")],
        "link": lambda out: [("up", stat.S_IFLNK | 0o777, str(out)), ("up/notes", 0o644, "x")],
    },
)
def test_a_zip_stays_inside(app, outside, make):
    weft = app(zipped(make(outside)), name="app.zip")
    assert "cannot unpack app-1" in refusal(weft, "stage", "app")


@cases(
    "make",
    {
        "absolute": lambda out: {"same": link(out / "notes", tarfile.LNKTYPE)},
        "through a link": lambda out: {"up": link(out), "same": link("up/notes", tarfile.LNKTYPE)},
    },
)
def test_a_hard_link_stays_inside(app, outside, make):
    assert "cannot unpack app-1" in refusal(app(tar(make(outside))), "stage", "app")


def test_a_file_replaces_a_link_and_is_not_written_through_it(app, outside):
    weft = app(tar({"app/notes": link(outside / "notes"), "app/./notes": "two"}))
    capped(weft, "install", "--fresh", "app")
    assert (installed(weft, "app") / "src/notes").read_text() == "two"
    weft("uninstall", "-y", "app")


def test_a_stage_is_private_and_gets_no_privilege_or_device(app):
    entries = {
        "app/shared": {"type": tarfile.DIRTYPE, "mode": 0o3777},
        "app/su": {"mode": 0o6777, "gid": os.getgid(), "uid": os.getuid()},
        "app/null": {"type": tarfile.CHRTYPE, "devmajor": 1, "devminor": 3},
    }
    weft = app(tar(entries))
    capped(weft, "stage", "app", umask=0o022)
    stage = weft.home / weft("location", "-s", "app").stdout.strip()
    assert stat.S_IMODE(stage.stat().st_mode) == 0o700
    modes = {path.name: path.stat().st_mode & 0o6777 for path in (stage / "spack-src").iterdir()}
    assert modes == {"shared": 0o755, "su": 0o755}


@pytest.mark.parametrize("planted", ["link", "another user's"])
def test_a_stage_that_was_planted_is_not_used(app, outside, planted):
    if planted != "link" and os.geteuid() != 0:
        pytest.skip("only root can give a folder away")
    weft = app(tar({"app/file": planted}))
    weft("stage", "app")
    stage = weft.home / weft("location", "-s", "app").stdout.strip()
    if planted == "link":
        stage.rename(outside.parent / "old")
        stage.symlink_to(outside)
    else:
        os.chown(stage, 4242, -1)
    assert "not a folder of your own" in refusal(weft, "install", "--fresh", "app")


@cases(
    "line",
    {
        "a resource's destination": 'resource(name="r", url={resource}, destination="out")',
        "a resource's placement": 'resource(name="r", url={resource}, placement="out/new")',
        "a patch's folder": 'patch({inside}, working_dir="out")',
        "a patch through a link": "patch({through})",
        "a patch with ..": "patch({above})",
    },
)
def test_resources_and_patches_stay_inside(app, outside, line):
    def diff(name, path):
        return app.file(name, f"--- {path}\n+++ {path}\n@@ -1 +1 @@\n-one\n+two\n".encode())

    line = line.format(
        resource=app.file("r.tar.gz", tar({"r/file": ""})),
        inside=diff("inside", "a/notes"),
        through=diff("through", "a/out/notes"),
        above=diff("above", "a/" + "../" * 30 + f"{outside}/notes"),
    )
    message = refusal(app(tar({"app/out": link(outside)}), line), "install", "--fresh", "app")
    assert "out of the stage" in message or "does not apply" in message


def test_a_resource_brings_in_nothing_from_outside(app, outside):
    resource = app.file("r.tar.gz", tar({"r": link(outside)}))
    weft = app(tar({"app/file": ""}), f'resource(name="r", url={resource})')
    assert "out of the stage" in refusal(weft, "install", "--fresh", "app")


class Unseekable(io.BytesIO):
    """A zip that is written to it states its sizes only after the data."""

    def seek(self, *args):
        raise OSError


@cases(
    "name, make",
    {
        "tar": ("app.tar.xz", lambda: tar({"a": ZEROS}, "xz")),
        "zip": ("app.zip", lambda: zipped([("a", 0o644, ZEROS)])),
        "streamed zip": ("app.zip", lambda: zipped([("a", 0o644, ZEROS)], Unseekable())[:-22]),
        "one file": ("app.c.gz", lambda: gzip.compress(ZEROS.encode())),
        "empty files": ("app.tar.gz", lambda: tar({str(n): "" for n in range(600)})),
        "folders": ("app.tar.gz", lambda: tar({"d/" * 600 + "a": ""})),
    },
)
def test_every_way_to_expand_is_counted(app, name, make):
    weft = app(make(), name=name)
    assert "expands to more than 2.0 MB" in refusal(weft, "stage", "app", env=MEGABYTES)


def test_a_small_archive_gets_a_gigabyte_unless_more_is_allowed(app):
    weft = app(header_only("a", 2_000_000_000))
    message = refusal(weft, "stage", "app")
    assert "expands to more than 1.0 GB" in message and "WEFT_UNPACK_MB" in message
    assert "not a number" in refusal(weft, "stage", "app", env={"WEFT_UNPACK_MB": "2G"})
    capped(app(tar({"a": ZEROS})), "stage", "app", env={"WEFT_UNPACK_MB": "4"})


def test_the_number_of_files_has_a_limit_of_its_own(app):
    weft = app(tar({f"{n}/" + "d/" * 400_000: {"type": tarfile.FIFOTYPE} for n in range(6)}))
    message = refusal(weft, "stage", "app", env={"WEFT_UNPACK_MB": "100000"})
    assert "more than 2000000 files and folders" in message


def test_the_archive_of_a_clone_has_the_same_limit(weft, repo, tmp_path):
    (tmp_path / "mirror/app").mkdir(parents=True)
    (tmp_path / "mirror/app/app-1.tar.gz").write_bytes(header_only("app/a", 2_000_000_000))
    weft.configure("mirrors", {"site": str(tmp_path / "mirror")})
    repo.add("app", f'version("1", git="{tmp_path}/none", commit="{"a" * 40}")')
    assert "expands to more than 1.0 GB" in refusal(weft, "stage", "app")


def test_a_download_has_a_limit(weft, repo):
    server = Server()
    server.answers["/app/app-1.tar.gz"] = lambda request: request.reply(200, b"x", length=10**12)
    weft.configure("mirrors", {"site": {"url": server.url, "binary": False}})
    repo.add("app", f'version("1", url="file:///app.tar.gz", sha256="{"a" * 64}")')
    try:
        message = refusal(weft, "stage", "app", env={"no_proxy": "127.0.0.1"})
    finally:
        server.stop()
    assert "larger than 64.0 GB" in message


@cases(
    "spoil, variables, message",
    {
        "stated size": (
            lambda cache: cache.put_archive("tool", header_only("a", 2_000_000_000)),
            {},
            "expands to more than 1.0 GB",
        ),
        "empty files": (
            lambda cache: cache.add_entries("tool", [{"name": f"{{top}}/{n}"} for n in range(600)]),
            MEGABYTES,
            "expands to more than 2.0 MB",
        ),
        "long link": (
            lambda cache: cache.add_entries("tool", [{"name": "{top}/a", **link("x" * 5000)}]),
            {},
            "longer than any path",
        ),
        "spec": (
            lambda cache: cache.put_blob("tool", 1, gzip.compress(bytes(70_000_000), 1)),
            {},
            "expands to more than 67.1 MB",
        ),
    },
)
def test_a_binary_package_has_limits(built, spoil, variables, message):
    spoil(cache := built.copy_of_cache())
    weft = built.user(cache.path)
    assert message in refusal(weft, "install", "--cache-only", "tool", env=variables)
    assert names(weft) == set()
    assert_whole(weft)


def test_a_binary_package_puts_no_link_among_wefts_records(built, outside):
    cache = built.copy_of_cache()
    cache.add_entries("tool", [{"name": "{top}/.spack/weft/planted", **link(outside)}])
    weft = built.user(cache.path)
    capped(weft, "install", "--cache-only", "tool")
    assert not (prefix(weft, "tool") / ".weft/planted").exists()

"""`verify`, `verify --repair`, and indexes and caches that mend themselves."""

import json
import os
import random
import shutil
import sqlite3
import subprocess

import pytest
from caching import assert_works, prefix


@pytest.fixture
def user(built):
    weft = built.user(built.folder)
    weft("install", "app")
    return weft


def faults(weft, *specs, status=1):
    states = json.loads(weft("verify", "--json", *specs, status=status).stdout)
    return {each["name"]: each["files"] for each in states if each["state"] != "whole"}


def test_what_was_built_or_unpacked_is_whole(built, user):
    assert faults(built.weft, status=0) == faults(user, status=0) == {}
    assert "checked 1 install: 1 whole" in user("verify", "manifest", "-a", "lib").stderr
    user("verify", "absent", status=1)


def test_each_kind_of_damage_is_named_and_repaired_from_the_cache(user):
    lib = prefix(user, "lib")
    library = lib / "lib/libdata.so"
    before = library.stat()
    library.write_bytes(library.read_bytes()[::-1])
    os.utime(library, ns=(before.st_atime_ns, before.st_mtime_ns))
    (lib / "bin/sh").chmod(0o644)
    shutil.rmtree(lib / "share")
    (lib / "empty/a\n b").touch()
    assert faults(user) == {
        "lib": {
            "bin/sh": "changed",
            "empty/a\n b": "added",
            "lib/libdata.so": "changed",
            "share": "missing",
        }
    }
    assert "  missing    share\n" in user("verify", status=1).stdout

    done = user("verify", "--repair")
    assert "lib@1.0 unpack" in done.stderr
    assert "app@1.0" not in done.stderr
    assert_works(user)
    assert user("find", "-x", "--format", "{name}").stdout == "app\n"


def test_what_sites_and_python_do_to_a_prefix_is_no_damage(user):
    lib = prefix(user, "lib")
    subprocess.run(["chmod", "-R", "g+w,o-rwx", lib], check=True)
    os.utime(lib / "share/data", (1, 1))
    (lib / "share/__pycache__").mkdir()
    (lib / "share/__pycache__/a.pyc").touch()
    assert faults(user, status=0) == {}


@pytest.mark.parametrize(
    "name", [".", ".weft/install.json", ".weft/spec.json", ".weft/manifest", "share/link"]
)
def test_a_lost_prefix_or_record_is_built_again(user, name):
    path = prefix(user, "lib") / name
    if name == ".":
        shutil.rmtree(path)
    elif name.endswith("install.json"):
        path.unlink()
    elif path.is_symlink():
        path.unlink()
        path.symlink_to("elsewhere")
    else:
        path.write_bytes(path.read_bytes()[:-40])
    assert list(faults(user)["lib"]) == [name]
    was_built = "lib@1.0 install" in user("verify", "--repair", "--no-cache").stderr
    assert was_built == (name != ".weft/install.json")
    assert_works(user)


def test_added_files_are_removed_only_from_what_is_named(user):
    (licence := prefix(user, "lib") / "licence").touch()
    user("verify", "--repair", status=1)
    assert licence.exists()
    user("verify", "--repair", "lib")
    assert not licence.exists()


def test_a_repair_that_fails_keeps_what_there_was(built, user, make_repo):
    (prefix(user, "app") / "bin/script").unlink()
    (prefix(user, "app") / ".weft/install.json").unlink()
    broken = make_repo("test")
    broken.add("app", 'has_code = False\nversion("1.0")\ndef install(self, *args): 1 / 0')
    user.use(broken)
    user("verify", "--repair", "--no-cache", "app", status=1)
    assert faults(user) == {"app": {"bin/script": "missing"}}


def test_an_upstream_is_checked_and_never_repaired(built, user):
    (prefix(user, "app") / "bin/script").unlink()
    below = built.user(built.folder)
    below.configure("upstreams", {"site": {"install_tree": str(user.home / "store")}})
    below("verify", "--repair", status=1)
    below("verify", "--local")
    assert faults(below) == {"app": {"bin/script": "missing"}}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "lock")
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize("what", ["manifest", "install.json", "index"])
def test_a_newer_format_is_refused_untouched(user, what):
    record = prefix(user, "lib") / ".weft" / what
    if what == "index":
        with sqlite3.connect(user.home / "store/.weft/index.sqlite") as index:
            index.execute("PRAGMA user_version = 99")
    else:
        record.write_text("weft manifest 99\n" if what == "manifest" else '{"version": 99}')
        (record.parents[1] / "share/data").unlink()
    before = contents(user.home / "store")
    commands = [("verify", "--repair"), ("install", "--overwrite", "-y", "lib"), ("reindex",)]
    for command in commands[: 1 if what == "manifest" else None]:
        assert "has format 99" in user(*command, status=1).stderr
    assert contents(user.home / "store") == before


def spoilt(data, chance):
    """Emptied, cut short, or with a stretch of its used bytes overwritten."""
    if (kind := chance.randrange(4)) < 2:
        return data[: kind * len(data) // 2]
    at = chance.choice([at for at, byte in enumerate(data) if byte] or [0])
    size = chance.choice([16, 4096])
    return data[:at] + chance.randbytes(size)[: len(data) - at] + data[at + size :]


def test_damaged_indexes_and_caches_are_made_again(built):
    weft = built.user(built.folder)
    weft.configure("config", {})
    weft("install", "lib")
    commands = [
        ("find", "-lp"),
        ("spec", "-l", "app"),
        ("buildcache", "list", "-l"),
        ("load", "--sh", "lib"),
    ]
    answers = [weft(*command).stdout for command in commands]
    index = weft.home / "store/.weft/index.sqlite"
    for seed in range(int(os.environ.get("WEFT_SEEDS", "6"))):
        chance = random.Random(seed)
        for file in sorted([index, *contents(weft.home / "cache")]):
            if file.suffix != ".pyc":  # Python's own
                file.write_bytes(spoilt(file.read_bytes(), chance))
        assert [weft(*command).stdout for command in commands] == answers, seed
        weft("install", "lib")
        with sqlite3.connect(index) as mended:
            assert mended.execute(
                "SELECT count(*) FROM nodes WHERE name = x'6c6962'"
            ).fetchone() == (1,)


@pytest.mark.parametrize("files", [1, 50])
def test_a_prefix_is_on_disk_before_its_receipt(weft, repo, tmp_path, files):
    body = f"for n in range({files}): touch(prefix.join(f'f{{n}}'))"
    repo.add("app", f'has_code = False\nversion("1")\ndef install(self, spec, prefix):\n    {body}')
    weft("spec", "app")
    trace = ["strace", "-fy", "-o", tmp_path / "trace", "-e", "trace=fsync,syncfs,/rename"]
    subprocess.run(
        [*trace, weft.binary, "install", "app"], env=weft.env, check=True, capture_output=True
    )
    before, _ = (tmp_path / "trace").read_text().split("/install.json")
    app = prefix(weft, "app")
    assert f"<{app}/f0>" in before if files == 1 else f"<{app}>" in before.split("syncfs(")[1]

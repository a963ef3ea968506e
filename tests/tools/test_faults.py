"""Short runs of tools/faults, and proof that its checks can fail."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from faults.injection import Killer
from faults.operations import OPERATIONS
from faults.tiny import BrokenPromise, Site, write_recipes
from faults.trial import NEW, Snapshots, Trial

ROOT = Path(__file__).resolve().parents[2]
WEFT = Path(os.environ.get("WEFT_BINARY", ROOT / "build/bin/weft")).resolve()
BY_NAME = {operation.name: operation for operation in OPERATIONS}


def faults(*words, weft=WEFT):
    command = [sys.executable, ROOT / "tools/faults", "--weft", weft, *words]
    return subprocess.run(command, capture_output=True, text=True)


def test_kills_break_no_promise():
    result = faults("--kills", "34", "--fills", "0", "--layouts", "projected")
    assert result.stdout.endswith("34 kills, 0 full disks, 0 broken promises\n"), result


def test_full_disks_break_no_promise():
    probe = ["unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", "/mnt"]
    if subprocess.run(probe, capture_output=True).returncode != 0:
        pytest.skip("a tmpfs cannot be mounted here")
    only = ["--only", "install-cached", "uninstall", "refresh-modules"]
    result = faults("--kills", "0", "--fills", "12", "--layouts", "usual", *only)
    assert result.stdout.endswith("0 kills, 12 full disks, 0 broken promises\n"), result


def test_a_program_that_writes_in_place_is_caught(tmp_path):
    careless = tmp_path / "weft"
    careless.write_text(
        '#!/bin/sh\n[ "$1" = config ] || exit 0\nfile=$WEFT_HOME/config/config.yaml\n'
        'echo "config:" > "$file"; echo "  build_jobs: 3" >> "$file"\n'
    )
    careless.chmod(0o755)
    result = faults("--only", "edit-settings", "--fills", "0", weft=careless)
    assert result.returncode == 1 and "config.yaml is neither old nor new" in result.stdout


@pytest.fixture(scope="module")
def snapshots(tmp_path_factory):
    top = tmp_path_factory.mktemp("faults")
    return Snapshots(Site(WEFT, top / "home"), write_recipes(top / "recipes"), top)


@pytest.fixture(scope="module")
def reindexing(snapshots):
    return Trial(BY_NAME["reindex"], "usual", snapshots, Killer(snapshots.folder))


@pytest.mark.parametrize(
    ("harm", "complaint"),
    [
        (lambda at: (at["lib"] / "bin/lib").unlink(), "lacks files"),
        (lambda at: (at["lib"] / "bin/lib").write_text(f"lib {at['lib']} 2\n"), "one build"),
        (lambda at: shutil.rmtree(at["lib"]), "without its dependencies"),
        (lambda at: shutil.rmtree(at["app"]), "lost"),
        (lambda at: (at["app"].parent / ".replaced-x").mkdir(), "these differ"),
    ],
)
def test_harm_to_the_store_is_caught(reindexing, harm, complaint):
    reindexing.restore()
    harm(reindexing.before.installs)
    with pytest.raises(BrokenPromise, match=complaint):
        reindexing.check("reindex")


def unflushed_renames(trace):
    """Gives the number of renames of what was written, and the new names of those not flushed."""
    written, dirty, count, found = set(), set(), 0, []
    for call, arguments in re.findall(r"^\d+ +(\w+)\((.*)", trace, re.MULTILINE):
        if call == "syncfs":
            dirty.clear()
        elif call.startswith("rename"):
            old, new = (os.path.normpath(path) for path in re.findall(r'"(.*?)"', arguments))
            # A view is published by its link, which is made beside it.
            top = os.path.dirname(old) if old.endswith("/link") else old
            moved = {path for path in written if f"{path}/".startswith(f"{top}/")}
            moved = {path for path in moved if not path.endswith("/lock")}
            count += bool(moved)
            found = [path for path in found if path not in moved]  # which nobody saw until now
            found += [new] if moved & dirty else []
            for paths in (written, dirty) if top == old else ():
                renamed = {new + path.removeprefix(old) for path in moved & paths}
                paths -= moved
                paths |= renamed
        elif file := re.match(r"\d+<(/.*?)>", arguments):
            if "sync" in call:
                dirty.discard(file[1])
            else:
                written.add(file[1])
                dirty.add(file[1])
    return count, found


def test_a_rename_without_a_flush_is_caught():
    steps = ['1 write(3</a/x>, "", 1)', "1 fsync(3</a/x>)", '1 rename("/a/x", "/a/y")']
    assert unflushed_renames("\n".join(steps)) == (1, [])
    assert unflushed_renames("\n".join(steps[::2])) == (1, ["/a/y"])


# Stages and caches are made again. A prefix is flushed as a whole, before its receipt.
NEED_NO_FLUSH = re.compile(r"/home/(tmp|misc)/|/\.weft/times/|/store/linux-[^/]*/[^/]*/")


@pytest.mark.parametrize(
    "name",
    [
        "install-environment",
        "regenerate-view",
        "make-view",
        "refresh-modules",
        "push",
        "create-mirror",
        "edit-settings",
    ],
)
def test_data_is_flushed_before_the_rename_that_publishes_it(snapshots, name):
    operation, site, log = BY_NAME[name], snapshots.site, snapshots.folder / "trace"
    snapshots.restore("usual", *operation.before)
    calls = "trace=write,pwrite64,fsync,fdatasync,syncfs,/^rename"
    strace = ["strace", "-f", "--seccomp-bpf", "-y", "-s0", "-e", calls, "-o", log]
    words = operation.command.replace("./", f"{site.home}/").split()
    subprocess.run([*strace, WEFT, *words], env={**site.env, **NEW}, cwd=site.home, check=True)
    count, found = unflushed_renames(log.read_text())
    assert count > len(found)
    assert [file for file in found if file.endswith("/install.json")] == []
    assert [file for file in found if not NEED_NO_FLUSH.search(file)] == []

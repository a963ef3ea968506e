"""Several processes and users at one store, on the packages of tools/faults."""

import errno
import os
import pwd
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from faults.injection import compile_shim
from faults.state import files_below
from faults.tiny import BrokenPromise, Site, make_shared, member, require_whole, write_recipes
from stress.crowd import Crowd

ROOT = Path(__file__).resolve().parents[2]
WEFT = Path(os.environ.get("WEFT_BINARY", ROOT / "build/bin/weft")).resolve()
QUERIES = [
    "find -ldp",
    "location -i app",
    "load --sh app",
    "spec app",
    "solve app",
    "why app base",
    "list",
    "info app",
    "providers",
    "dependents lib",
    "dependencies app",
    "graph app",
    "diff app other",
    "logs app",
    "verify",
    "doctor app",
    "host",
    "config get config",
    "repo list",
    "mirror list",
    "compiler list",
    "buildcache list",
    "module tcl find app",
    "module tcl loads -r app",
    "env list",
    "env activate --sh ./env",
    "-e env find",
    "-e env spec",
    "-e env env status",
    "-e env env view regenerate",
    "-e env config blame",
]


@pytest.fixture
def top():
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name).resolve()


@pytest.fixture
def repo(top):
    return write_recipes(top / "recipes")


@pytest.fixture
def site(top, repo):
    made = Site(WEFT, top / "home")
    made.configure(repo, "usual")
    return made


@pytest.fixture
def stack(site):
    for command in ("env create -d env", "-e env add app other", "-e env install"):
        site.run(command)
    return site


@pytest.fixture
def others():
    if os.geteuid() != 0 or subprocess.run(["test", "-x", WEFT], user=61000).returncode != 0:
        pytest.skip("needs root, and a weft that others can run")


def hanging(site, command):
    """Starts it, and returns in the middle of its first build, which `release` lets end."""
    mark = site.home / "tmp/hangs"
    process = site.start(
        command, MEANWHILE=f"touch {mark}; while [ -e {mark} ]; do sleep .02; done"
    )
    while not mark.exists():
        assert process.poll() is None, process.communicate()
        time.sleep(0.01)
    return process


def release(site, *processes):
    (site.home / "tmp/hangs").unlink()
    for process in processes:
        message = process.communicate()[1]
        assert process.returncode == 0, message


def first_line_with(process, text):
    return next(line for line in process.stderr if text in line)


def signature(process, command):
    user = pwd.getpwuid(os.geteuid()).pw_name
    return f"another weft ({user} on {socket.gethostname()}, pid {process.pid}: weft {command})"


def test_a_waiter_for_a_build_names_its_maker_and_readers_do_not_wait(site):
    site.run("install base")
    maker = hanging(site, "install lib")
    waiter = site.start("install app")
    assert signature(maker, "install lib") in first_line_with(waiter, "waiting")
    assert "base" in site.installs() and "base" in site.run("load --sh base")
    assert "another weft (" in site.attempt("uninstall -y base").stderr
    release(site, maker, waiter)


def test_a_waiter_for_a_rebuild_names_its_maker(site):
    site.run("install base")
    maker = hanging(site, "install -y --overwrite base")
    waiter = site.start("install lib")
    assert signature(maker, "install -y --overwrite base") in first_line_with(waiter, "waiting")
    site.run("reindex")
    assert "base" in site.installs()
    release(site, maker, waiter)


def test_a_waiter_for_an_environment_names_who_has_it(site, repo):
    site.run("env create -d env")
    site.run("-e env add base")
    mark, recipe = site.home / "tmp/hangs", repo / "packages/base/package.py"
    os.mkfifo(mark)
    recipe.write_text(f"{recipe.read_text()}\nif os.path.exists('{mark}'): open('{mark}').read()")
    solver = site.start("-e env concretize")
    with mark.open("w"):
        waiter = site.start("-e env add lib")
        line = first_line_with(waiter, "waiting")
        os.replace(mark, site.home / "tmp/used")
        mark.touch()
    release(site, solver, waiter)
    assert signature(solver, "-e env concretize") in line


def test_a_holder_on_another_host_is_named_without_its_credentials(site, top):
    elsewhere = ["unshare", "-rupf", "sh", "-c", 'hostname node7 && exec "$@"', "sh"]
    if subprocess.run([*elsewhere, "true"], capture_output=True).returncode != 0:
        pytest.skip("there are no user namespaces here")
    far = Site(top / "far", site.home)
    far.weft.write_text(f'#!/bin/sh\nexec {shlex.join([*elsewhere, str(WEFT)])} "$@"\n')
    far.weft.chmod(0o755)
    maker = hanging(far, "install base cflags=https://ann:hush@example.invalid")
    waiter = site.start("install base cflags=https://ann:hush@example.invalid")
    line = first_line_with(waiter, "waiting")
    assert b"hush" not in (site.home / "store/.weft/lock").read_bytes()
    release(site, maker, waiter)
    assert " on node7, pid 1: weft install base " in line


def test_gc_clears_a_killed_build_and_spares_a_kept_prefix(site):
    assert site.attempt("install --keep-prefix tool", MEANWHILE="false").returncode == 1
    with hanging(site, "install base") as killed:
        site.run("gc -y")
        assert list(site.home.glob("store/*/base-*/bin"))
        killed.kill()
    site.run("reindex")
    deadline = time.monotonic() + 60
    while list(site.home.glob("store/*/base-*")):  # until the build has ended
        assert time.monotonic() < deadline
        site.run("gc -y")
    assert list(site.home.glob("store/*/tool-*/bin"))


def test_gc_keeps_an_install_that_has_a_note_and_is_closed_to_its_user(others, top, repo):
    shared = make_shared(top / "shared")
    first, second = (member(WEFT, top / f"user{n}", n, repo, "usual", shared) for n in range(2))
    first.run("install base")
    prefix, store = first.installs()["base"], shared / "store"
    note = store / ".weft/unfinished.v1" / prefix.name.rpartition("-")[2]
    note.symlink_to(prefix.relative_to(store))
    (prefix / ".weft").chmod(0o700)
    (store / ".weft/index.sqlite").unlink()
    second.attempt("gc -y")
    require_whole({"base": prefix})


def test_an_install_makes_the_default_link_that_a_killed_one_did_not(site):
    site.run("install lib")
    (link,) = site.home.glob("modules/*/lib/default")
    link.unlink()
    site.run("install lib")
    assert link.is_file()


def test_a_draft_from_another_host_is_removed_only_after_a_day(site):
    old, young = (site.home / f"config/.draft-elsewhere-1-{word}.weft" for word in "ab")
    young.touch()
    old.touch()
    os.utime(old, (0, time.time() - 25 * 3600))
    site.run("config add config:build_jobs:3")
    assert young.exists() and not old.exists()


def test_gc_passes_over_what_is_in_use(site):
    site.run("install app")
    site.run("uninstall -y app")
    maker = hanging(site, "install other")
    asked, missed = site.attempt("gc"), site.attempt("load --sh other")
    assert "tool@" in asked.stderr and "base@" not in asked.stderr
    assert signature(maker, "install other") in missed.stderr
    result = site.attempt("gc -y")
    assert result.returncode == 0 and result.stderr.count(signature(maker, "install other")) == 1
    release(site, maker)
    assert set(site.installs()) == {"base", "other"}


@pytest.mark.parametrize(
    ("command", "meanwhile", "left"),
    [
        ("gc", "install lib", {"base", "lib"}),
        ("gc", "install other", {"base", "other"}),
        ("uninstall -R base", "install other", {"base", "lib", "other"}),
    ],
)
def test_an_install_that_ends_before_the_answer_is_respected(site, command, meanwhile, left):
    site.run("install --only dependencies app")
    site.run("uninstall -y tool")
    ours, theirs = os.openpty()
    pipes = {"stdin": theirs, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([WEFT, *command.split()], env=site.env, **pipes) as asking:
        first_line_with(asking, "base@1.0")
        site.run(meanwhile)
        os.write(ours, b"y\n")
        asking.communicate()
    os.close(ours)
    os.close(theirs)
    assert set(site.installs()) == left


@pytest.mark.parametrize("error", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_without_locks_writers_say_so_and_readers_read(stack, top, error):
    lockless = {"LD_PRELOAD": str(compile_shim(top)), "FAULTS_NO_LOCKS": str(error)}
    stack.run("uninstall -y tool")
    before = files_below(stack.home / "store")
    for command in ("install tool", "uninstall -y app", "reindex", "-e env concretize"):
        result = stack.attempt(command, **lockless)
        assert result.returncode == 1 and "its file system gives no locks" in result.stderr, command
    stack.run("clean -m")
    for command in QUERIES if error == errno.ENOLCK else QUERIES[:4]:
        stack.run(command, **lockless)
    assert stack.run("find", **lockless) == stack.run("find")
    assert files_below(stack.home / "store") == before


@pytest.mark.parametrize("caches", ["warm", "stale", "missing"])
def test_a_user_without_write_access_can_run_every_query(others, stack, repo, caches):
    expected = {command: stack.run(command) for command in QUERIES}
    if caches == "stale":
        os.utime(repo / "packages/lib/package.py")
    elif caches == "missing":
        stack.run("clean -m")
    reader = Site(WEFT, stack.home, {"user": 61000, "group": 61000, "extra_groups": []})
    for command in QUERIES if caches == "warm" else QUERIES[:8]:
        assert reader.run(command, TMPDIR=tempfile.gettempdir()) == expected[command], command
    refusal = reader.attempt("uninstall -y app")
    assert refusal.returncode == 1 and "cannot write to the store" in refusal.stderr


@pytest.mark.parametrize("layout", ["usual", "projected"])
def test_one_user_goes_on_where_another_was_killed(others, top, repo, layout):
    shared = make_shared(top / "shared")
    first, second = (member(WEFT, top / f"user{n}", n, repo, layout, shared) for n in range(2))
    with hanging(first, "install base") as killed:
        killed.send_signal(signal.SIGKILL)
    assert "warning" not in second.attempt("install lib").stderr
    require_whole(second.installs())
    first.run("uninstall -ay")
    assert not list(shared.glob("**/first")) and not list(shared.glob("modules/**/1.0*"))


def test_users_who_ask_for_one_dependency_at_once_all_get_it(others, top, repo):
    shared = make_shared(top / "shared")
    users = [member(WEFT, top / f"user{n}", n, repo, "usual", shared) for n in range(3)]
    for user in users:
        user.run("install lib")
    # Each reads the receipt before any replaces it, and replaces it before any goes on.
    calls = "/^rename,/chmod"
    slow = ["strace", "-o", os.devnull, "-e", calls, "-e", f"inject={calls}:delay_enter=300ms"]
    asking = [
        subprocess.Popen([*slow, WEFT, "install", "base"], env=user.env, cwd=top, **user.user)
        for user in users
    ]
    assert [process.wait() for process in asking] == [0, 0, 0]
    receipt = users[0].installs("-x")["base"] / ".weft/install.json"
    assert receipt.stat().st_mode & 0o777 == 0o664


def test_an_install_that_goes_while_the_store_is_read_is_not_called_damaged(site):
    site.run("install base tool")
    prefix = site.installs()["base"]
    receipt = prefix / ".weft/install.json"
    text = receipt.read_text()
    receipt.unlink()
    os.mkfifo(receipt)  # holds the reader between the receipt and spec.json
    with site.start("reindex") as reader:
        with receipt.open("w") as pipe:
            prefix.rename(site.home / "gone")
            pipe.write(text)
        assert reader.communicate()[1] == "==> found 1 installed package\n"


def test_a_crowd_does_no_harm(others):
    words = ["--weft", WEFT, "--seconds", "6", "--families", "2", "--layout", "projected"]
    result = subprocess.run([sys.executable, ROOT / "tools/stress", *words], capture_output=True)
    assert result.stdout.endswith(b" 0 broken promises\n"), result.stdout.decode()


@pytest.mark.parametrize(
    ("notes", "complaint"),
    [
        ("began anew ended", "made 1 times, for 0 installs"),
        ("began began ended ended", "overlap"),
        ("began robbed ended", "lost a dependency"),
    ],
)
def test_the_books_of_a_crowd_show_harm(site, top, notes, complaint):
    (top / "notes").write_text("".join(f"{event} lib0\n" for event in notes.split()))
    with pytest.raises(BrokenPromise, match=complaint):
        Crowd(1, top / "notes").audit(site)

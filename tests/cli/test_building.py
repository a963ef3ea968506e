"""Builds side by side, builds that fail, and builds that are stopped.

Order is shown by builds that wait for each other's files, never by how long anything takes.
"""

import fcntl
import os
import re
import signal
import struct
import termios
import time
from pathlib import Path

import pytest
from fetching import sha256, tar

# `await FILE` gives up after a minute, so that a fault is a failure and not a hang.
PRELUDE = """
await() { n=0; until [ -e "$1" ]; do [ $((n += 1)) -lt 1200 ] || exit 9; sleep 0.05; done; }
touch "$PREFIX/file"
"""


@pytest.fixture
def shared(tmp_path):
    (tmp_path / "shared").mkdir()
    return tmp_path / "shared"


@pytest.fixture
def package(repo, shared):
    """package(name, script, *dependencies): its build runs the script in the shared folder."""

    def add(name, script="", *dependencies):
        text = f"cd {shared}; echo {name} >> built\n{PRELUDE}{script}"
        repo.add(
            name,
            'has_code = False\nversion("1.0")\n'
            + "".join(f'depends_on("{each}")\n' for each in dependencies)
            + "def install(self, spec, prefix):\n"
            + f'    which("sh")("-ec", {text!r}, extra_env={{"PREFIX": prefix}})',
        )

    return add


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def read_until(stream, text):
    assert any(text in line for line in stream)


def installed(weft):
    return weft("find", "--format", "{name}").stdout.split()


def prefixes(weft):
    return sorted(path.name.split("-")[0] for path in weft.home.glob("**/linux-*/*"))


def test_independent_packages_build_side_by_side(weft, package):
    package("left", "touch left; await right")
    package("right", "touch right; await left")
    package("app", "", "left", "right")
    weft("install", "-j2", "app")
    assert installed(weft) == ["app", "left", "right"]


@pytest.mark.parametrize(("jobs", "names"), [(1, "ab"), (3, "a"), (3, "ab")])
def test_all_makes_together_use_exactly_the_jobs_given(weft, package, shared, jobs, names):
    # No job ends before `jobs` of them have run at once; each notes how many were running.
    (shared / "running").mkdir()
    (shared / "job").write_text(
        f"{PRELUDE}touch running/$$; count=$(ls running | wc -l); echo $count >> counts\n"
        f"[ $count -lt {jobs} ] || touch full; await full; sleep 0.05; rm running/$$\n"
    )
    (shared / "Makefile").write_text("all: 1 2 3 4 5 6\n1 2 3 4 5 6: ; sh -e job\n")
    for name in names:
        package(name, "make")
    weft("install", f"-j{jobs}", *names)
    counts = [int(count) for count in (shared / "counts").read_text().split()]
    assert (len(counts), max(counts)) == (6 * len(names), jobs)


def add_download(weft, repo, tmp_path, body, digest=None):
    """A package `app` whose source is in a folder mirror; returns the source's digest."""
    archive = tar({"app-1.0/a.c": "int x;"})
    real = sha256(archive)
    (tmp_path / "mirror/app").mkdir(parents=True)
    (tmp_path / "mirror/app/app-1.0.tar.gz").write_bytes(archive)
    weft.configure("mirrors", {"site": str(tmp_path / "mirror")})
    url = "https://example.invalid/app-1.0.tar.gz"
    repo.add("app", f'url = "{url}"\nversion("1.0", sha256="{digest or real}")\n{body}')
    return real


def test_downloads_overlap_builds(weft, repo, package, shared, tmp_path):
    package("lib", "await go")
    body = 'depends_on("lib")\ndef install(self, spec, prefix): install("a.c", prefix)'
    digest = add_download(weft, repo, tmp_path, body)
    with weft.start("install", "-j1", "app") as running:
        wait_until(lambda: any(weft.home.glob(f"**/{digest}.tar.gz")))
        (shared / "go").touch()
        assert running.wait() == 0
    assert installed(weft) == ["app", "lib"]


def test_a_bad_checksum_unpacks_nothing(weft, repo, tmp_path):
    real = add_download(weft, repo, tmp_path, "def install(self, spec, prefix): pass", "0" * 64)
    message = weft("install", "app", status=1).stderr
    assert real in message and "0" * 64 in message
    assert prefixes(weft) == [] and not any(weft.home.glob("**/a.c"))


def test_a_source_without_a_checksum_must_be_asked_for(weft, repo, tmp_path):
    body = 'version("2.0")\ndef install(self, spec, prefix): install("a.c", prefix)'
    add_download(weft, repo, tmp_path, body)
    (tmp_path / "mirror/app/app-1.0.tar.gz").rename(tmp_path / "mirror/app/app-2.0.tar.gz")
    assert "--no-checksum" in weft("install", "app@2.0", status=1).stderr
    weft("install", "--no-checksum", "app@2.0")
    assert installed(weft) == ["app"]


def test_a_failure_is_explained_and_contained(weft, package, shared):
    (shared / "bad.c").write_text("int x = ;\n")
    package("bad", "seq 500; cc -c bad.c || { seq 500; touch failed; exit 1; }")
    package("good", "await failed")
    package("app", "", "bad", "good")
    message = weft("install", "-j2", "app", status=1).stderr

    assert re.search(r">\s+\d+  bad.c:1:9: error:", message)
    assert re.search(r"bad/package.py:\d+", message)
    assert len(message.splitlines()) < 60
    assert "app@1.0 skipped: bad failed" in message
    log = Path(re.search(r"log: (\S+)", message)[1])
    assert "bad.c:1:9" in log.read_text()
    assert log.parent.stat().st_mode & 0o077 == 0
    assert installed(weft) == prefixes(weft) == ["good"]


def test_the_whole_log_of_a_failure_is_shown_on_request(weft, package):
    package("bad", "echo http://me:secret@host/x; seq 500; exit 1")
    package("good", "seq 600 700")
    numbers = "".join(f"{n}\n" for n in range(1, 501))
    assert numbers not in weft("install", "bad", status=1).stderr
    said = weft("-q", "install", "--show-log-on-error", "bad", "good", status=1).stderr
    log, _, error = said.partition("error: bad@1.0")
    assert numbers in log and "log: " in error
    assert "\n650\n" not in said
    assert "http://host/x\n" in log and "secret" not in said


def test_fail_fast_stops_the_others(weft, package):
    package("bad", "await started; exit 1")
    package("slow", "touch started; await never")
    message = weft("install", "-j2", "--fail-fast", "bad", "slow", status=1).stderr
    assert "slow@1.0 stopped" in message
    assert prefixes(weft) == []


def test_an_empty_prefix_is_a_failure_except_for_a_bundle(weft, repo):
    repo.add("idle", 'has_code = False\nversion("1.0")\ndef install(self, spec, prefix): pass')
    imports = "from spack_repo.builtin.build_systems.bundle import BundlePackage"
    repo.add("bundle", base="BundlePackage", imports=imports)
    assert "installed nothing" in weft("install", "idle", "bundle", status=1).stderr
    assert installed(weft) == ["bundle"]


def test_verbose_shows_the_output(weft, package):
    package("app", "echo mark$((6 * 7))")
    assert "\nmark42\n" in weft("install", "-v", "app").stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_every_process_and_a_retry_works(weft, package, shared, number):
    package("lib")
    script = "[ -e pid ] && exit; setsid sleep 600 & echo $! > new; mv new pid; wait"
    package("app", script, "lib")
    with weft.start("install", "app") as running:
        wait_until((shared / "pid").exists)
        running.send_signal(number)
        assert running.wait() == -number
    stray = Path("/proc", (shared / "pid").read_text().strip())
    if number == signal.SIGKILL:
        wait_until(lambda: not stray.exists())
    else:
        assert not stray.exists() and prefixes(weft) == ["lib"]
    assert installed(weft) == ["lib"]

    weft("install", "app")
    assert installed(weft) == ["app", "lib"]
    assert (shared / "built").read_text().split() == ["lib", "app", "app"]


def test_two_wefts_build_each_package_once(weft, package, shared):
    package("base")
    package("lib", "touch started; await go", "base")
    package("app", "", "lib")
    with weft.start("install", "app") as first:
        wait_until((shared / "started").exists)
        with weft.start("install", "app") as second:
            read_until(second.stderr, "lib@1.0 waiting for another weft")
            refusal = weft("uninstall", "-y", "base", status=None)
            (shared / "go").touch()
            assert (first.wait(), second.wait()) == (0, 0)
    assert refusal.returncode == 1 and "another weft" in refusal.stderr
    assert (shared / "built").read_text().split() == ["base", "lib", "app"]


def screen(output):
    """The lines that a terminal shows after `output`, which may move up and erase."""
    lines, row = [""], 0
    for up, erase, text in re.findall(
        r"\x1b\[(\d+)A|\x1b\[(J)|\x1b\[K|\r|(\n|[^\x1b\r\n]+)", output
    ):
        if up:
            row -= int(up)
        elif erase:
            lines[row:] = [""]
        elif text == "\n":
            row += 1
            lines += [""] * (row == len(lines))
        elif text:
            lines[row] = text
    return [line for line in lines if line]


def test_a_terminal_shows_a_live_row_for_each_build(weft, package, shared):
    # The empty $1 keeps these words out of the command line, which is logged too.
    package("left", f"echo c$1ompiling {'x' * 200}; await go")
    package("right", "echo l$1inking: /long/way/to/cc -DX -o app ../src/app.c; await go")
    weft("spec", "left")  # so that nothing is said about first use
    (weft.home / "store/.weft/times").mkdir(parents=True)
    timing = '{"version": "1.0", "seconds": 7200, "cpu_seconds": 0, "slots": 1}'
    (weft.home / "store/.weft/times/left.json").write_text(f'{{"version":1,"builds":[{timing}]}}')
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 70, 0, 0))
    terminal = {"stdout": theirs, "stderr": theirs, "env": {**weft.env, "TERM": "xterm"}}
    with weft.start("install", "-j2", "left", "right", **terminal):
        os.close(theirs)
        output = ""
        while not ("compiling" in output and "linking" in output and output.endswith("\x1b[J")):
            output += os.read(ours, 65536).decode()
        (shared / "go").touch()
        left, right, total = screen(output)
        assert re.search(r"left@1.0 +install .* compiling x+$", left) and len(left) < 70
        assert re.search(r"right@1.0 +install .* linking: cc app app.c$", right)
        assert re.search(r"0 of 2 done, .*, about (2h00|1h5\d)m left$", total)
        with pytest.raises(OSError):  # how a terminal ends
            while True:
                output += os.read(ours, 65536).decode()
    assert [line[:3] for line in screen(output)] == ["[+]", "[+]"]

"""What starts first, how builds share `-j` and workers, and ccache."""

import json
import os
import shutil
import subprocess

import pytest

# No job ends before `full` have run at once; each notes how many were running.
JOB = """
cd {shared}; touch running/$$; count=$(ls running | wc -l); echo $count >> counts
[ $count -lt {full} ] || touch full
n=0; until [ -e full ]; do [ $((n += 1)) -lt 1200 ] || exit 9; sleep 0.05; done
sleep 0.05; rm running/$$
"""


def add(repo, name, *lines, head=""):
    body = "".join(f"    {line}\n" for line in ("touch(prefix.done)", *lines))
    method = f"def install(self, spec, prefix):\n{body}"
    repo.add(name, f'has_code = False\nversion("1.0")\n{head}\n{method}', imports="import os")


def times_file(weft, name):
    return weft.home / f"store/.weft/times/{name}.json"


def record(weft, name, seconds):
    build = {"version": "1.0", "seconds": seconds, "cpu_seconds": 0, "slots": 1}
    times_file(weft, name).parent.mkdir(parents=True, exist_ok=True)
    times_file(weft, name).write_text(json.dumps({"version": 1, "builds": [build]}))


def order(result):
    return "".join(line.split()[2][0] for line in result.stdout.splitlines())


def test_recorded_times_decide_the_order_and_give_an_estimate(weft, repo):
    add(repo, "a")
    add(repo, "b", head='depends_on("a")')
    add(repo, "z")
    first = weft("install", "-j1", "z", "b")
    assert order(first)[0] == "a" and "left" not in first.stderr

    weft("uninstall", "-y", "a", "b", "z")
    kept = json.loads(times_file(weft, "a").read_text())
    assert (kept["version"], [build["version"] for build in kept["builds"]]) == (1, ["1.0"])
    record(weft, "z", 600)
    second = weft("install", "-j1", "b", "z")
    assert order(second) == "zab"
    assert "==> 0 of 3 done, about 10m left\n" in second.stderr


def test_the_times_of_an_upstream_are_used(weft, repo, tmp_path):
    add(repo, "a")
    add(repo, "b")
    weft("install", "a")
    record(weft, "b", 4000)
    weft.configure("config", {"install_tree": {"root": str(tmp_path / "mine")}})
    weft.configure("upstreams", {"site": {"install_tree": str(weft.home / "store")}})
    assert "about 1h07m left" in weft("install", "b").stderr
    assert json.loads(times_file(weft, "b").read_text())["builds"][0]["seconds"] == 4000


@pytest.fixture
def jobs(tmp_path):
    """Six jobs for make, for Ninja and for `spawn`, a script that is told how many to run."""
    (tmp_path / "running").mkdir()
    (tmp_path / "Makefile").write_text(f"all: 1 2 3 4 5 6\n1 2 3 4 5 6: ; sh -e {tmp_path}/job\n")
    targets = "".join(f"build {n}: job\n" for n in range(6))
    (tmp_path / "build.ninja").write_text(f"rule job\n command = sh -e {tmp_path}/job\n{targets}")
    (tmp_path / "spawn").write_text(f"seq 6 | xargs -n1 -P ${{2:-$MAX_JOBS}} sh -e {tmp_path}/job")
    return tmp_path


TOOLS = {
    "ninja": 'ninja("-f", "{0}/build.ninja")',
    "bare-ninja": 'which("ninja")("-f", "{0}/build.ninja")',
    "make": 'which("make")("-f", "{0}/Makefile")',
    "forced-make": 'which("make")("-j64", "-f", "{0}/Makefile")',
    "option": 'which("sh")("{0}/spawn", "-j", str(make_jobs))',
    "variable": 'which("sh")("{0}/spawn", extra_env={{"MAX_JOBS": str(make_jobs)}})',
}


@pytest.mark.parametrize(("limit", "names"), [(4, ["ninja"]), (1, TOOLS), (2, TOOLS), (4, TOOLS)])
def test_tools_that_cannot_join_keep_within_the_jobs_given(weft, repo, jobs, limit, names):
    # Among several, a tool may rightly be given only half.
    full = limit if len(names) == 1 else (limit + 1) // 2
    (jobs / "job").write_text(JOB.format(shared=jobs, full=full))
    for name in names:
        head = 'depends_on("ninja", type="build")' if name == "ninja" else ""
        add(repo, f"with-{name}", TOOLS[name].format(jobs), head=head)
    weft("install", f"-j{limit}", *(f"with-{name}" for name in names))
    counts = [int(count) for count in (jobs / "counts").read_text().split()]
    assert len(counts) == 6 * len(names) and full <= max(counts) <= limit


def test_a_ninja_that_can_join_is_given_the_pool_by_a_path_and_make_still_works(weft, repo, jobs):
    (jobs / "job").write_text(JOB.format(shared=jobs, full=3))
    (jobs / "bin").mkdir()
    (jobs / "bin/ninja").write_text(
        f'#!/bin/sh -e\n[ $# = 0 ]\n[ -p "${{MAKEFLAGS##*=fifo:}}" ]\nmake -f {jobs}/Makefile\n'
    )
    (jobs / "bin/ninja").chmod(0o755)
    external = {"spec": "ninja@1.13.1", "prefix": str(jobs)}
    weft.configure("packages", {"ninja": {"externals": [external], "buildable": False}})
    add(repo, "app", "ninja()", head='depends_on("ninja", type="build")')
    weft("install", "-j3", "app")
    assert max(map(int, (jobs / "counts").read_text().split())) == 3


def test_builds_that_share_a_worker_share_nothing_else(weft, repo, tmp_path):
    note = f'print(os.getppid(), file=open("{tmp_path}/workers", "a"), flush=True)'
    add(repo, "a", note, 'print("from a")', 'os.environ["LEAK"] = os.leak = "a"')
    check = 'assert "LEAK" not in os.environ and not hasattr(os, "leak")'
    add(repo, "b", note, check, head='depends_on("a")')
    weft("install", "-j1", "b")
    first, second = (tmp_path / "workers").read_text().split()
    assert first == second
    for name in "ab":
        prefix = weft("location", "-i", name).stdout.strip()
        with open(f"{prefix}/.weft/spack-build-out.txt") as log:
            assert ("from a" in log.read()) == (name == "a")


def test_a_process_that_a_build_leaves_is_gone_before_the_next(weft, repo, tmp_path):
    add(repo, "a", f'os.system("setsid sleep 600 & echo $! > {tmp_path}/pid")')
    check = f'assert not os.path.exists("/proc/" + open("{tmp_path}/pid").read().strip())'
    add(repo, "b", check, head='depends_on("a")')
    weft("install", "-j1", "b")


def test_a_build_that_is_killed_is_reported_so_and_the_next_goes_on(weft, repo):
    add(repo, "a", "os.kill(os.getpid(), 9)")
    add(repo, "b")
    result = weft("install", "-j1", "a", "b", status=1)
    assert "ended with signal 9" in result.stderr and order(result) == "b"


def test_a_rebuild_in_another_stage_hits_ccache(weft, repo, tmp_path):
    compile_it = [
        'open("a.c", "w").write("int a;")',
        'Executable(spack_cc)("-g", "-c", os.path.abspath("a.c"))',
    ]
    add(repo, "app", *compile_it, head='variant("x", default=False)\ndepends_on("c", type="build")')
    weft.env["CCACHE_DIR"] = str(tmp_path / "ccache")
    weft.configure("config", {"ccache": True})
    assert "ccache" not in weft("install", "app").stderr
    weft("install", "app+x")
    lines = subprocess.check_output(["ccache", "--print-stats"], env=weft.env, text=True)
    count = {name: int(value) for name, value in map(str.split, lines.splitlines())}
    assert count["direct_cache_hit"] + count["preprocessed_cache_hit"] == count["cache_miss"] == 1


def test_a_missing_ccache_is_named_if_there_is_something_to_build(weft, repo, tmp_path):
    add(repo, "a")
    add(repo, "b")
    weft("install", "a")
    settings = weft.configure("config", "config:\n  ccache: true\n")
    os.symlink(shutil.which("python3", path=os.defpath), tmp_path / "python3")
    weft("install", "a", env={"PATH": str(tmp_path)})
    message = weft("install", "b", status=1, env={"PATH": str(tmp_path)}).stderr
    assert f"{settings}:2" in message and "no ccache in PATH" in message

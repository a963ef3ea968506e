"""`install --slurm`, and plain installs on several nodes, on a real Slurm of three nodes."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
from collections import Counter, namedtuple
from pathlib import Path

import pytest
from fetching import INSTALL, Origin, Server, installed, sha256, tar
from slurm_cluster import slurm  # noqa: F401
from tracing import Trace

# A build notes where it runs, and then waits for as long as the test holds it.
RECIPE = """
has_code = False
version("1.0")
{head}
def install(self, spec, prefix):
    def note(what):
        where = [os.environ.get(name, "-") for name in ("SLURMD_NODENAME", "SLURM_JOB_ID")]
        with open("{folder}/" + what, "a") as file:
            file.write(" ".join([self.name, *where, str(os.getpid())]) + "\\n")

    print("building", self.name, "with", make_jobs, flush=True)
    note("begun")
    while os.path.exists("{folder}/hold-" + self.name):
        time.sleep(0.05)
    {body}
    touch(prefix.done)
    note("built")
"""
Build = namedtuple("Build", "name node job pid")


class Site:
    def __init__(self, weft, repo, cluster, folder):
        self.weft, self.repo, self.cluster, self.folder = weft, repo, cluster, folder
        self.running = []
        (folder / "bin").mkdir()
        weft.env.update(cluster.env, PATH=f"{folder}/bin:{cluster.env['PATH']}")
        weft.use(repo, embedded=False)
        self.configure()

    def configure(self, **given):
        settings = {"cores": 2, "poll_interval": 1, **given}
        # Only a job has this variable, so its stages are where the login node never looks.
        stage = f"{self.folder}/disk-of-$SLURMD_NODENAME"
        self.weft.configure("config", {"slurm": settings, "build_stage": [stage]})

    def add(self, name, *needs, body="pass", head="", large=False, held=False):
        head += "".join(f'\ndepends_on("{need}")' for need in needs)
        text = RECIPE.format(folder=self.folder, head=head, body=body)
        self.repo.add(name, text, imports="import os, time")
        if held:
            (self.folder / f"hold-{name}").touch()
        if large:
            build = {"version": "1.0", "seconds": 600, "cpu_seconds": 0, "slots": 1}
            times = self.weft.home / "store/.weft/times"
            times.mkdir(parents=True, exist_ok=True)
            (times / f"{name}.json").write_text(json.dumps({"version": 1, "builds": [build]}))

    def release(self, *names):
        for name in names:
            (self.folder / f"hold-{name}").unlink()

    def builds(self, what, name=None):
        file = self.folder / what
        lines = file.read_text().splitlines() if file.exists() else []
        return [build for line in lines if name in (None, (build := Build(*line.split())).name)]

    def await_build(self, name, count=1):
        self.cluster.wait_for(lambda: len(self.builds("begun", name)) >= count)
        return self.builds("begun", name)[count - 1]

    def start(self, *words):
        file = self.folder / f"messages-{len(self.running)}"
        with file.open("w") as messages:
            process = self.weft.start("install", "--slurm", *words, stderr=messages)
        process.messages = file.read_text
        self.running.append(process)
        return process

    def await_message(self, process, text):
        self.cluster.wait_for(lambda: text in process.messages() or process.poll() is not None)
        assert text in process.messages()

    def finish(self, process, status=0):
        assert process.wait(120) == status, process.messages()
        return process.messages()

    def wrap(self, command, script):
        """Puts a script before one of Slurm's commands, which it knows as $real."""
        file = self.folder / "bin" / command
        file.write_text(f"#!/bin/sh\nreal={self.cluster.folder}/bin/{command}\n{script}\n")
        file.chmod(0o755)

    def queue(self):
        return self.cluster.run("squeue", "--noheader", "--format=%i").stdout.split()

    def job_folders(self):
        return [each for each in self.weft.home.glob("store/.weft/jobs-*/*") if each.is_dir()]

    def names_installed(self):
        return sorted(self.weft("find", "--format", "{name}").stdout.split())


@pytest.fixture
def site(weft, repo, slurm, tmp_path):  # noqa: F811
    made = Site(weft, repo, slurm, tmp_path)
    yield made
    for process in made.running:
        process.kill()
        process.communicate()
    for hold in tmp_path.glob("hold-*"):
        hold.unlink()
    slurm.run("scancel", "--me")
    slurm.start_nodes()


def crash_job(build):
    """Kills the build and all above it, up to Slurm's step daemon."""
    family = [int(build.pid)]
    while b"slurmstepd" not in Path(f"/proc/{family[-1]}/cmdline").read_bytes():
        status = Path(f"/proc/{family[-1]}/stat").read_text()
        family.append(int(status.rpartition(")")[2].split()[1]))
        assert family[-1] > 1
    for pid in reversed(family):
        with contextlib.suppress(ProcessLookupError):  # it may have ended with its parent
            os.kill(pid, signal.SIGKILL)


def test_thirty_packages_are_built_once_though_a_node_and_weft_die(site):
    """Three pillars of two large packages, each with seven small ones on it, under three more."""
    for pillar in "abc":
        site.add(f"{pillar}-low", large=True, held=True)
        site.add(f"{pillar}-high", f"{pillar}-low", large=True, held=pillar == "a")
        for n in range(7):
            site.add(f"{pillar}{n}", f"{pillar}{n - 1}" if n % 2 else f"{pillar}-high")
    site.add("left", *(f"{pillar}{n}" for pillar in "ab" for n in range(7)))
    site.add("right", *(f"c{n}" for n in range(7)))
    site.add("top", "left", "right", large=True)

    first = site.start("top")
    lows = [site.await_build(f"{pillar}-low") for pillar in "abc"]
    assert {build.node for build in lows} == set(site.cluster.nodes)
    site.cluster.kill(lows[0].node)
    crash_job(lows[0])
    site.release("b-low", "c-low")
    site.await_message(first, f"Slurm job {lows[0].job} was lost (NODE_FAIL); trying a-low again")
    assert site.await_build("a-low", 2).node != lows[0].node
    site.release("a-low")

    high = site.await_build("a-high")
    first.kill()
    second = site.start("top")
    site.await_message(second, f"attached to Slurm job {high.job}\n")
    site.release("a-high")
    site.finish(second)

    built = site.builds("built")
    assert sorted(build.name for build in built) == site.names_installed()
    assert len(built) == 30 and len(site.builds("begun")) == 31
    assert site.weft("find", "-x", "--format", "{name}").stdout.split() == ["top"]
    sizes = Counter(build.job for build in built)
    assert all(sizes[build.job] == 1 for build in built if "-" in build.name)
    assert len(sizes) <= 12


def test_a_build_that_outlives_its_slurmd_is_waited_for(site):
    site.add("app", held=True)
    process = site.start("app")
    build = site.await_build("app")
    site.cluster.kill(build.node)
    site.cluster.run("scontrol", "update", f"nodename={build.node}", "state=down", "reason=test")
    site.await_message(process, "waiting for another weft")
    site.release("app")
    site.finish(process)
    assert site.builds("begun") == site.builds("built") == [build]
    site.cluster.run("scontrol", "update", f"nodename={build.node}", "state=resume")


def test_a_pre_empted_job_is_retried_as_often_as_is_set(site):
    site.configure(retries=1)
    site.add("app", held=True)
    process = site.start("app")
    for count in (1, 2):
        node = site.await_build("app", count).node
        urgent = ["--partition=urgent", f"--nodelist={node}", "--cpus-per-task=2"]
        site.cluster.run("sbatch", *urgent, "--output=/dev/null", "--wrap=true")
    messages = site.finish(process, 1)
    assert "was lost (PREEMPTED); trying app again" in messages
    assert "was lost (PREEMPTED), on try 2" in messages


def test_a_failed_build_is_not_retried_and_its_log_is_on_the_login_node(site):
    site.add("bad", body='which("sh")("-c", "echo x.c:1:1: error: no luck; exit 3")')
    site.add("above", "bad")
    site.add("good")
    result = site.weft("install", "--slurm", "-v", "above", "good", status=1)
    (build,) = site.builds("begun", "bad")
    assert "good | building good with 2\n" in result.stderr
    assert "bad@1.0 install\n" in result.stderr and "skipped: bad failed" in result.stderr
    assert f"in Slurm job {build.job} on {build.node}, with the stage " in result.stderr
    assert site.names_installed() == ["good"]
    shutil.rmtree(site.folder / f"disk-of-{build.node}")
    log = Path(result.stderr.partition("  log: ")[2].splitlines()[0])
    assert "error: no luck" in log.read_text()

    again = site.weft("install", "--slurm", "--show-log-on-error", "above", status=1)
    assert "\nx.c:1:1: error: no luck\n" in again.stderr
    assert len(site.builds("begun", "bad")) == 2


def test_ctrl_c_cancels_the_jobs_once_no_other_weft_follows_them(site):
    for name in "abcd":
        site.add(name, large=True, held=True)
    first = site.start(*"abcd")
    site.cluster.wait_for(lambda: len(site.builds("begun")) == 3 and len(site.queue()) == 4)
    second = site.start(*"abcd")
    site.cluster.wait_for(lambda: second.messages().count("attached to Slurm job") == 4)
    first.send_signal(signal.SIGINT)
    site.finish(first, -signal.SIGINT)
    states = site.cluster.run("squeue", "--noheader", "--format=%T").stdout.split()
    assert sorted(states) == ["PENDING", "RUNNING", "RUNNING", "RUNNING"]

    second.send_signal(signal.SIGINT)
    assert "interrupted, with 4 packages left" in site.finish(second, -signal.SIGINT)
    site.cluster.wait_for(lambda: not site.queue())
    assert not list(site.weft.home.glob("store/linux-*/*"))
    assert not list(site.weft.home.glob("store/.weft/jobs-*/weft-*"))


def test_no_more_jobs_are_queued_than_is_set(site):
    site.configure(max_jobs=1)
    for name in "ab":
        site.add(name, large=True)
    lines = site.weft("install", "--slurm", "a", "b").stderr.splitlines()
    assert "".join(line.split()[3][0] for line in lines if line.startswith("[")) == "aaabbb"
    site.weft("uninstall", "-y", "a", "b")  # the last job no longer uses them


def test_a_job_goes_on_when_the_terminal_hangs_up(site):
    site.add("app", held=True)
    process = site.start("app")
    site.await_build("app")
    process.send_signal(signal.SIGHUP)
    site.finish(process, -signal.SIGHUP)
    site.release("app")
    site.cluster.wait_for(lambda: site.names_installed() == ["app"])


def test_fail_fast_cancels_the_other_jobs(site):
    site.add("slow", large=True, held=True)
    site.add("bad", body='which("sh")("-c", "kill -9 $$")', large=True)
    result = site.weft("install", "--slurm", "--fail-fast", "slow", "bad", status=1)
    assert "slow@1.0 stopped" in result.stderr and "if it ran out of memory" in result.stderr
    site.cluster.wait_for(lambda: not site.queue())


@pytest.mark.parametrize(
    ("state", "words"),
    [("TIMEOUT", "raise config:slurm:time"), ("OUT_OF_MEMORY", "--mem under config:slurm:options")],
)
def test_a_limit_splits_a_batch_and_then_fails(site, state, words):
    """The state is made up: a real limit takes a minute, and memory needs control groups."""
    site.wrap("squeue", f'"$real" "$@" | sed s/CANCELLED/{state}/')
    site.add("a", held=True)
    site.add("b", held=True)
    process = site.start("a", "b")
    together = site.await_build("a").job
    assert site.await_build("b").job == together
    site.cluster.run("scancel", together)
    alone = site.await_build("a", 2).job
    logs = "store/.weft/jobs-*/weft-a-*/a-*.log"
    site.cluster.wait_for(
        lambda: any("building" in f.read_text() for f in site.weft.home.glob(logs))
    )
    site.cluster.run("scancel", alone)
    site.release("b")
    messages = site.finish(process, 1)
    assert "a gets a job to itself" in messages and words in messages
    assert "building a with 2" in messages
    assert site.names_installed() == ["b"] and len(site.builds("begun", "a")) == 2


def test_a_job_that_someone_cancels_is_not_retried(site):
    site.configure(partition="brief", time="2:00:00")
    site.add("app")
    process = site.start("app")
    site.await_message(process, "for the reason PartitionTimeLimit")
    site.cluster.run("scancel", *site.queue())
    assert "was cancelled" in site.finish(process, 1)


def test_a_refusal_is_told_once(site):
    site.configure(partition="none; such")
    for name in "ab":
        site.add(name, large=True)
    messages = site.weft("install", "--slurm", "a", "b", status=1).stderr
    assert messages.count("Invalid partition name") == 1 and "under config:slurm" in messages
    assert not site.job_folders()


def test_a_busy_controller_is_waited_for_and_asked_seldom(site):
    """The first request meets a limit, and the second is taken but its answer is lost."""
    site.configure(poll_interval=60, account="a b", options=["--comment=$(x)"])
    calls = site.folder / "calls"
    site.wrap("squeue", f'echo squeue >> {calls}; exec "$real" "$@"')
    site.wrap(
        "sbatch",
        f"""echo sbatch >> {calls}
        case $(grep -c sbatch {calls}) in
        1) echo 'sbatch: error: QOSMaxSubmitJobPerUserLimit' >&2;;
        2) "$real" "$@"; echo 'sbatch: error: Socket timed out on send/recv operation' >&2;;
        esac; exit 1""",
    )
    site.weft.env["SQUEUE_PARTITION"] = "urgent"
    site.add("app", held=True)
    process = site.start("app")
    job = site.await_build("app").job
    site.await_message(process, f"attached to Slurm job {job}")
    asked = site.cluster.run("squeue", "--noheader", "--format=%a|%k|%C", "--jobs", job).stdout
    assert asked == "a b|$(x)|2\n"
    site.release("app")
    assert "so weft waits: QOSMaxSubmitJobPerUserLimit" in site.finish(process)
    counts = Counter(calls.read_text().split())
    assert counts["sbatch"] == 2 and counts["squeue"] <= 5


def test_jobs_need_no_source_to_be_reachable(site, tarball):
    server = Server()
    server.answers["/summed-1.0.tar.gz"] = archive = tar({"summed-1.0/file": "summed"})
    server.answers["/summed/summed-1.0.tar.gz"] = archive
    site.weft.env["no_proxy"] = "127.0.0.1"
    site.weft.configure("mirrors", {"site": f"http://127.0.0.1:{server.server_port}"})
    url, _ = tarball("bare-1.0", {"file": "bare"})
    origin = Origin(site.folder / "sources/origin")
    git = repr(origin.top.as_uri())
    summed = f'version("1.0", sha256="{sha256(archive)}", url="file:///none/summed-1.0.tar.gz")'
    site.repo.add("summed", f"{summed}\n{INSTALL}")
    site.repo.add("bare", f'version("1.0", url="{url}")\n{INSTALL}')
    site.repo.add(
        "cloned",
        f'version("main", git={git}, branch="main")\n'
        f'resource(name="more", git={git}, branch="main", placement="more")\n{INSTALL}',
    )
    site.repo.add("pinned", f'version("1.0", git={git}, commit="{origin.first}")\n{INSTALL}')
    site.configure(options=["--hold"])
    process = site.start("--no-checksum", "summed", "bare", "cloned", "pinned")
    site.cluster.wait_for(lambda: process.messages().count(" queued\n") == 4)
    site.cluster.wait_for(lambda: len(site.queue()) == len(site.job_folders()) - 1)
    server.stop()
    shutil.rmtree(site.folder / "sources")
    site.cluster.run("scontrol", "release", ",".join(site.queue()))
    site.finish(process)
    for name, text in [("summed", "summed"), ("bare", "bare"), ("pinned", "first")]:
        assert (installed(site.weft, name) / "src/file").read_text() == text
    assert (installed(site.weft, "cloned") / "src/more/file").read_text() == "first"
    assert not site.job_folders()


def test_scopes_environments_and_flags_reach_the_job(site):
    scope, env = site.folder / "it's $(a) scope", site.folder / "an `env`"
    for folder in (scope, env):
        folder.mkdir()
    (scope / "config.yaml").write_text(f"config: {{install_tree: {{root: {site.folder}/100%j}}}}")
    manifest = {"specs": ["app"], "view": False, "config": {"build_stage:": [f"{site.folder}/own"]}}
    (env / "spack.yaml").write_text(json.dumps({"spack": manifest}))
    site.add("app", body="print('saw', self.run_tests, os.environ.get('CFLAGS'))")
    site.weft.env["CFLAGS"] = "-mine"

    def install(*flags):
        words = ["-C", scope.name, "-e", f"./{env.name}", "install", "--slurm", "-v", *flags]
        return site.weft(*words, cwd=site.folder)

    assert "saw False None" in install().stderr
    assert not list(site.folder.glob("own/*"))
    result = install("--overwrite", "-y", "--test=root", "--dirty", "--keep-stage", "-j1")
    assert "saw True -mine" in result.stderr and "app with 1" in result.stderr
    assert f"{site.folder}/100%j/" in result.stdout
    assert len(list(site.folder.glob("own/app-*"))) == 1


def test_a_setting_on_the_command_line_reaches_the_job(site):
    site.add("app")
    setting = f"config:install_tree:root:{site.folder}/elsewhere"
    result = site.weft("-c", setting, "install", "--slurm", "app")
    assert f"{site.folder}/elsewhere/" in result.stdout


def test_a_compiled_package_has_a_job_to_itself_and_runs(site, tarball):
    site.weft.use(site.repo)
    url, digest = tarball("hi-1.0", {"hi.c": '#include <stdio.h>\nint main() { puts("hi"); }'})
    site.repo.add(
        "hi",
        f"""
        version("1.0", url="{url}", sha256="{digest}")
        depends_on("c", type="build")
        def install(self, spec, prefix):
            which("cc")("hi.c", "-o", prefix.hi)
        """,
    )
    site.wrap("sbatch", f'echo "$@" >> {site.folder}/calls; exec "$real" "$@"')
    site.weft("install", "--slurm", "hi")
    assert subprocess.check_output([installed(site.weft, "hi") / "hi"]) == b"hi\n"
    assert "--job-name=weft-hi-" in (site.folder / "calls").read_text()


def test_a_build_stops_where_it_is_asked_to(site):
    site.add("app", head='phases = ["look", "install"]\ndef look(self, spec, prefix): pass')
    assert "stopped after look" in site.weft("install", "--slurm", "--until=look", "app").stderr
    assert not site.builds("begun") and not site.names_installed()


def test_a_node_with_other_settings_says_so(site):
    site.configure(cores=1)
    site.wrap("sbatch", f'WEFT_HOME={site.folder}/other exec "$real" "$@"')
    site.add("app")
    messages = site.weft("install", "--slurm", "app", status=1).stderr
    assert f"the store is {site.folder}/other/store here" in messages and "again" not in messages


def test_plain_installs_on_the_nodes_of_an_allocation_share_the_work(site):
    leaves = [f"leaf{n}" for n in range(6)]
    for name in leaves:
        site.add(name, held=True)
    site.add("top", *leaves)
    command = [
        "srun",
        "--nodes=3",
        "--ntasks-per-node=1",
        site.weft.binary,
        "install",
        "-j1",
        "top",
    ]
    process = subprocess.Popen(command, env=site.weft.env, stdin=subprocess.DEVNULL)
    site.running.append(process)
    site.cluster.wait_for(lambda: len(site.builds("begun")) == 3)
    site.release(*leaves)
    assert process.wait(120) == 0
    assert sorted(build.name for build in site.builds("begun")) == [*leaves, "top"]
    assert {build.node for build in site.builds("built")} == set(site.cluster.nodes)


def test_mistakes_are_refused_before_anything_is_solved(weft, tmp_path):
    assert "needs sbatch" in weft("install", "--slurm", "x", status=1, env={"PATH": "/none"}).stderr
    (tmp_path / "sbatch").touch(0o755)
    file = weft.configure("config", "config:\n  slurm:\n    options: [--qos, high]\n")
    result = weft("install", "--slurm", "x", status=1, env={"PATH": str(tmp_path)})
    assert f"{file}:3" in result.stderr and "--mem=16G" in result.stderr
    (tmp_path / "order.json").write_text('{"version": 2}')
    assert "reads only 1" in weft("run-job", tmp_path, status=1).stderr


def test_cached_packages_are_unpacked_here_and_jobs_build_on_them(site, tmp_path):
    site.add("base")
    site.add("middle", "base")
    site.add("top", "middle")
    site.weft("config", "add", f"config:build_stage:[{tmp_path}/stage]")
    site.weft("mirror", "add", "--unsigned", "site", tmp_path / "cache")
    site.weft("install", "middle")
    site.weft("buildcache", "push", "--only", "package", "site", "middle")
    site.weft("uninstall", "-y", "--all")
    site.finish(site.start("top"))
    assert [build.name for build in site.builds("built") if build.job != "-"] == ["base", "top"]
    assert site.names_installed() == ["base", "middle", "top"]


def test_a_trace_has_the_queue_and_the_phases_of_jobs(site, tmp_path):
    site.add("low", large=True)
    site.add("high", "low")
    site.finish(site.start("--trace", tmp_path / "trace", "high"))
    trace = Trace(tmp_path / "trace")
    for name in ("low", "high"):
        assert [each.name for each in trace[name]] == ["queued", f"build {name}"]
        assert trace[name][1].inside[-1].name == "install"
    assert trace["low"][1].end < trace["high"][1].start and trace.slots == []

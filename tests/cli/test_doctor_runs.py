"""`doctor --run` and the check of Slurm, on a made-up library whose transports are real sockets.

tests/stack has the real libraries.
"""

import json
import os
import re
import signal
import socket
import subprocess
import textwrap
import time
from pathlib import Path

import pytest
from slurm_cluster import slurm  # noqa: F401

# ruff: noqa: F811

# $WIRE names the transport, and $FAULT what goes wrong.
PROGRAM = r"""
#include <arpa/inet.h>
#include "pair.h"

static int wire;
static const char* fault;

static void move(int sends, size_t size) {
    for (ssize_t at = 0, n; at < (ssize_t)size; at += n) {
        n = sends ? write(wire, out + at, size - at) : read(wire, in + at, size - at);
        if (n <= 0) fail("the wire", n);
    }
    if (!sends && size == LARGE && !strcmp(fault, "corrupt")) in[777] ^= 1;
}

static void exchange(size_t size, long rounds) {
    while (rounds-- > 0) move(rank == 0, size), move(rank == 1, size);
}

int main(void) {
    int ends[2], is_tcp = !strcmp(getenv("WIRE"), "tcp");
    fault = getenv("FAULT") ? getenv("FAULT") : "";
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    if (!strcmp(fault, "quit")) return 0;
    become_two();
    choose_memory(rank);
    if (!strcmp(fault, "crash") && rank == 1) abort();
    if (!strcmp(fault, "hang")) {
        setsid();
        signal(SIGTERM, SIG_IGN);
        FILE* pids = fopen(getenv("PIDS"), "a");
        fprintf(pids, "%d\n", getpid()), fclose(pids), pause();
    }
    wire = ends[rank];
    if (is_tcp) {
        struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        wire = socket(AF_INET, SOCK_STREAM, 0);
        MUST(bind(wire, (void*)&address, size) || getsockname(wire, (void*)&address, &size));
        if (rank == 0) listen(wire, 1);
        void* theirs = swap(&address, size, NULL);
        if (rank == 0) wire = accept(wire, NULL, NULL);
        else MUST(connect(wire, theirs, size));
    }
    if (strcmp(fault, "mute")) printf("chose %s\n", getenv("WIRE"));
    allocate_buffers();
    measure();
}
"""

DRIVER = r"""
#include <stdio.h>
#include <stdlib.h>
int cuInit(unsigned flags) { return 0; }
int cuDeviceGetCount(int* count) { return *count = 1, 0; }
int cuDeviceGet(int* device, int number) { return *device = 0, number; }
int cuDevicePrimaryCtxRetain(void** context, int device) { return *context = "", 0; }
int cuCtxSetCurrent(void* context) { return !context; }
int cuCtxSynchronize(void) { return 0; }
int cuMemAlloc_v2(void** to, size_t size) { return puts("on the GPU"), !(*to = malloc(size)); }
int cuMemcpy(char* to, const char* from, size_t size) {
    while (size--) *to++ = ~*from++;
    return 0;
}
"""

LIBRARY = """
library:
  probes:
    info: {read: features}
  capabilities:
    unix: {built: {in: info, yes: unix}, usable: if built}
    tcp: {built: {in: info, yes: tcp}, usable: if built}
    warp: {built: {in: info, yes: warp}, needs: infiniband}
    pmix: {built: {in: info, yes: pmix}}
    pmi2: {built: {in: info, yes: pmi2}}
    srun: {built: {in: info, yes: tcp, no: no-srun}}
    slurm: {built: {in: info, yes: slurm}}
"""

RUNS = """
runs:
  common:
    compile: $cc $here/wire.c -I$programs -ldl
  tests:
    unix:
      needs: unix
      environment: {WIRE: unix}
      through: {find: chose (.*), expect: unix}
      never: the data went through TCP
    tcp:
      needs: tcp
      network: true
      environment: {WIRE: tcp}
      through: {find: chose (.*), expect: tcp}
      never: the data did not go through TCP
    warp: {needs: warp}
"""


class Net:
    def __init__(self, weft, folder):
        self.weft = weft
        self.prefix = folder / "a net"
        self.scratch = folder / "scratch $(here)"
        self.prefix.mkdir()
        self.scratch.mkdir()
        weft.env["TMPDIR"] = str(self.scratch)
        external = {"spec": "net@1.0", "prefix": str(self.prefix)}
        weft.configure("packages", {"net": {"externals": [external]}})
        self.write("libraries/net.yaml", LIBRARY)
        self.write("runs/net.yaml", RUNS)
        self.write("runs/wire.c", PROGRAM)
        self.has("unix")

    def write(self, name, text):
        path = self.weft.scope / "doctor" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def has(self, features):
        (self.prefix / "features").write_text(features)

    def change(self, old, new):
        assert old in RUNS
        return self.write("runs/net.yaml", RUNS.replace(old, new, 1))

    def runs(self, status=0, **env):
        done = self.weft("doctor", "--run", "--json", "net", status=status, env=env)
        return {run["name"]: run for run in json.loads(done.stdout)["runs"]}

    def inside(self, slurm, nodes):
        done = subprocess.run(
            [*slurm.allocate(nodes), self.weft.binary, "doctor", "--run", "--json", "net"],
            env={**self.weft.env, **slurm.env},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return {run["name"]: run for run in json.loads(done.stdout)["runs"]}


@pytest.fixture
def net(weft, tmp_path):
    return Net(weft, tmp_path)


def test_each_usable_transport_is_measured_and_nothing_is_left(weft, net):
    net.has("unix tcp warp")
    lines = weft("doctor", "--run", "net").stdout.strip().splitlines()[-4:]
    assert [re.sub(r"[0-9.]+", "N", " ".join(line.split())) for line in lines] == [
        "run latency bandwidth through",
        "unix passed N us N MB/s unix",
        "tcp passed N us N MB/s tcp",
        "warp not run this host has no infiniband",
    ]
    assert not list(net.scratch.iterdir())


def test_nothing_runs_unless_asked_nor_what_is_not_built_in(weft, net):
    assert json.loads(weft("doctor", "--json", "net").stdout)["runs"] == []
    (run,) = net.runs().values()
    assert (run["name"], run["result"], run["through"]) == ("unix", "passed", ["unix"])
    assert run["latency_us"] > 0 and run["bandwidth_mb_s"] > 0


@pytest.mark.parametrize(
    "condition, results",
    [
        ("needs: below.unix", ["not run"]),
        ("assumes: below.unix", ["passed"]),
        ("assumes: warp", []),
    ],
)
def test_what_is_unknown_stops_a_run_that_needs_it_but_not_one_that_assumes_it(
    net, condition, results
):
    net.change("needs: unix", condition)
    assert [run["result"] for run in net.runs().values()] == results


@pytest.mark.parametrize(
    "fault, reason, output",
    [
        ("corrupt", "it ended with exit status 1", "the check of a byte failed (777)"),
        ("crash", "it ended with exit status 1", "rank 1: Aborted"),
        ("quit", "rank 0 did not check its data", ""),
    ],
)
def test_a_fault_fails_the_run(net, fault, reason, output):
    run = net.runs(status=1, FAULT=fault)["unix"]
    assert (run["result"], run["reason"], run["latency_us"]) == ("failed", reason, None)
    assert output in run["output"]


def test_a_fall_back_is_a_failure_and_the_kernel_sees_one_that_the_library_hides(net):
    net.change("WIRE: unix", "WIRE: tcp")
    assert net.runs(status=1)["unix"]["reason"] == "the data went through tcp, not unix"
    assert net.runs(status=1, FAULT="mute")["unix"]["reason"] == "the data went through TCP"


def test_a_transport_without_evidence_is_unknown(net):
    assert net.runs(FAULT="mute")["unix"]["through"] == ["unknown"]


def test_a_failure_shows_its_last_words_and_a_command_that_repeats_it(weft, net):
    net.change("WIRE: unix", "WIRE: unix, FAULT: corrupt, ODD: 'a; b'")
    said = weft("doctor", "--run", "net", status=1).stderr
    assert "failed the run 'unix'" in said and "the check of a byte failed" in said
    again = subprocess.run(
        ["sh", "-c", said.partition("to repeat it: ")[2]], capture_output=True, text=True
    )
    assert again.returncode == 1 and "the check of a byte failed" in again.stderr


def test_a_program_that_does_not_compile_fails_and_a_missing_tool_does_not(net):
    net.write("runs/wire.c", "#include <no-such-header.h>\n")
    run = net.runs(status=1)["unix"]
    assert run["reason"] == "its program does not compile" and "no-such-header" in run["output"]
    net.change("$cc", "$prefix/bin/netcc")
    run = net.runs()["unix"]
    assert (run["result"], run["reason"]) == ("not run", f"there is no {net.prefix}/bin/netcc")


def test_gpu_buffers_are_reached_only_through_the_driver(net, tmp_path):
    """The stand-in keeps a GPU's bytes inverted, so a plain copy of them fails the check."""
    (tmp_path / "driver.c").write_text(DRIVER)
    subprocess.run(
        ["cc", "-shared", "-fPIC", "driver.c", "-olibcuda.so.1"], cwd=tmp_path, check=True
    )
    run = net.runs(DOCTOR_MEMORY="cuda", LD_LIBRARY_PATH=str(tmp_path))["unix"]
    assert run["result"] == "passed" and run["output"].count("on the GPU") == 2


def pids_in(file):
    return file.read_text().split() if file.exists() else []


def test_a_run_that_hangs_is_ended_with_all_its_processes(net, tmp_path):
    net.change("needs: unix", "needs: unix\n      seconds: 2")
    run = net.runs(status=1, FAULT="hang", PIDS=str(tmp_path / "pids"))["unix"]
    assert run["reason"] == "it took over 2 s"
    assert [Path("/proc", pid).exists() for pid in pids_in(tmp_path / "pids")] == [False] * 2


def test_an_interrupt_leaves_no_process_and_no_file(weft, net, tmp_path):
    env = {**weft.env, "FAULT": "hang", "PIDS": str(tmp_path / "pids")}
    with weft.start("doctor", "--run", "net", env=env) as doctor:
        while len(pids_in(tmp_path / "pids")) < 2 and doctor.poll() is None:
            time.sleep(0.05)
        doctor.send_signal(signal.SIGINT)
    assert doctor.returncode == -signal.SIGINT
    assert [Path("/proc", pid).exists() for pid in pids_in(tmp_path / "pids")] == [False] * 2
    assert not list(net.scratch.iterdir())


def test_a_later_scope_adds_a_test_to_those_of_an_earlier_one(weft, net, tmp_path):
    file = tmp_path / "later/doctor/runs/net.yaml"
    file.parent.mkdir(parents=True)
    file.write_bytes(b"\xef\xbb\xbfruns:\r\n  tests:\r\n    ours: {environment: {WIRE: tcp}}\r\n")
    done = weft("-C", tmp_path / "later", "doctor", "--run", "--json", "net")
    runs = json.loads(done.stdout)["runs"]
    assert [(run["name"], run["result"]) for run in runs] == [
        ("unix", "passed"),
        ("ours", "passed"),
    ]


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("needs: unix", "need: unix", ":7:7: unknown key 'need'"),
        ("$cc", "$compiler", ":4:14: there is no variable '$compiler'"),
        ("chose (.*)", "chose (", ":9:23: bad regular expression"),
        ("compile: $cc $here/wire.c -I$programs -ldl", "seconds: 1", "a test needs 'compile'"),
    ],
)
def test_a_mistake_in_a_file_is_refused_with_its_place(weft, net, old, new, message):
    file = net.change(old, new)
    said = weft("doctor", "--run", "net", status=1).stderr
    assert said.startswith(f"error: {file}:") and message in said


def test_inside_an_allocation_a_network_is_tested_between_two_nodes(net, slurm):
    net.has("unix tcp")
    net.change(
        "needs: unix", "needs: unix\n      slurm: $srun --ntasks=1 --ntasks-per-node=1 $program"
    )
    runs = net.inside(slurm, 3)
    assert len(set(runs["tcp"]["hosts"]) & set(slurm.nodes)) == 2
    assert len(set(runs["unix"]["hosts"]) & set(slurm.nodes)) == 1
    assert not list(net.weft.home.rglob("weft-runs*"))


def test_inside_an_allocation_of_one_node_all_stays_on_this_host(net, slurm):
    net.has("tcp")
    assert net.inside(slurm, 1)["tcp"]["hosts"] == [socket.gethostname()] * 2


def slurm_findings(net, env):
    found = json.loads(net.weft("doctor", "--json", "net", env=env).stdout)["findings"]
    return [f"{each['message']}; {each['hint']}" for each in found if each["check"] == "slurm"]


@pytest.mark.parametrize(
    "features, chosen, complaint",
    [
        ("pmix pmi2", "", "plain srun, whose plug-in is none; use srun --mpi=pmix,"),
        ("pmi2", "pmix", "plain srun, whose plug-in is pmix; use srun --mpi=pmi2,"),
        ("slurm", "", "no plug-in for it; start it with its own mpiexec"),
        ("pmix no-srun", "pmix", "since it was built without Slurm"),
        ("pmix", "pmix_v4", None),
        ("pmix pmi2", "pmi2", None),
    ],
)
def test_an_mpi_is_compared_with_slurms_plug_ins(net, slurm, features, chosen, complaint):
    net.has(features)
    found = slurm_findings(net, {**slurm.env, "SLURM_MPI_TYPE": chosen})
    assert [complaint in each for each in found] == ([True] if complaint else [])


def test_a_controller_that_is_down_still_lets_a_missing_plug_in_be_seen(net, slurm, tmp_path):
    plugins = tmp_path / "plugins"
    plugins.mkdir()
    for plugin in slurm.folder.glob("root/usr/lib/*/slurm-wlm/*.so"):
        if "pmix" not in plugin.name:
            os.symlink(plugin, plugins / plugin.name)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings = re.sub("PluginDir=.*", f"PluginDir={plugins}", slurm.settings.read_text())
        port = silent.getsockname()[1]
        settings = re.sub("SlurmctldPort=.*", f"SlurmctldPort={port}", settings)
        (tmp_path / "slurm.conf").write_text(settings + "MessageTimeout=600\n")
        net.has("pmix")
        (finding,) = slurm_findings(net, {**slurm.env, "SLURM_CONF": str(tmp_path / "slurm.conf")})
    assert "which has no plug-in for pmix; rebuild it" in finding

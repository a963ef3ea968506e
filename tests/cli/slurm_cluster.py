"""A real Slurm on the loopback interface: munged, slurmctld and several slurmd.

Debian's packages are unpacked, not installed. An srun in /usr/bin would change what every other
test detects, and installing would start services on a developer's machine.
"""

import contextlib
import os
import pwd
import socket
import subprocess
import sysconfig
import tempfile
import time
import warnings
from pathlib import Path

import pytest
from debian_archive import unpack

SLURM = ["slurmctld", "slurmd", "slurm-client", "slurm-wlm-basic-plugins", "libhwloc15", "libnuma1"]
MUNGE = ["munge", "libmunge2"]
PMIX = ["libpmix2", "libevent-core-2.1-7", "libevent-pthreads-2.1-7"]
LIBRARIES = f"usr/lib/{sysconfig.get_config_var('MULTIARCH')}"

SETTINGS = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={port}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
PluginDir={plugins}
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdLogFile={folder}/%n.log
SlurmdSpoolDir={folder}/%n
TmpFS={folder}/%n
CommunicationParameters={binding}
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
ReturnToService=2
SlurmdTimeout=5
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
{nodes}
PartitionName=all Nodes=ALL Default=YES
PartitionName=urgent Nodes=ALL PriorityTier=2
PartitionName=brief Nodes=ALL MaxTime=1
"""


def free_ports(count):
    with contextlib.ExitStack() as held:
        sockets = [held.enter_context(socket.socket()) for _ in range(count)]
        for each in sockets:
            each.bind(("127.0.0.1", 0))
        return [each.getsockname()[1] for each in sockets]


def address_of(host):
    with contextlib.suppress(OSError):
        return socket.gethostbyname(host)


def skip_loudly(reason, details):
    warnings.warn(f"SLURM WAS NOT TESTED:\n{details}", stacklevel=1)
    pytest.skip(reason)


class Cluster:
    """`env` makes a program see this cluster, whose nodes n1, n2 ... have two CPUs each."""

    def __init__(self, folder, nodes):
        self.folder = folder
        self.nodes = [f"n{number + 1}" for number in range(nodes)]
        self.daemons = {}
        self.settings = folder / "slurm.conf"
        self.env = {
            "PATH": f"{folder}/bin:{os.environ['PATH']}",
            "SLURM_CONF": str(self.settings),
        }

    def lay_out(self):
        root = self.folder / "root"
        unpack("Slurm", [*SLURM, *MUNGE, *PMIX], root)
        libraries = root / LIBRARIES
        plugins = libraries / "slurm-wlm"
        # Slurm's programs alone get the loader and the libraries, and pass neither to a job.
        loader = next(Path("/", LIBRARIES).glob("ld-linux*.so.*"))
        (self.folder / "bin").mkdir()
        for program in [*root.glob("usr/bin/s*"), *root.glob("usr/sbin/*")]:
            script = self.folder / "bin" / program.name.removesuffix("-wlm")
            script.write_text(
                f'#!/bin/sh\nexec {loader} --library-path {libraries}:{plugins} {program} "$@"\n'
            )
            script.chmod(0o755)
        self.point_at_pmix(plugins / "mpi_pmix_v4.so", libraries / "pmix2/lib")

        port, *ports = free_ports(1 + len(self.nodes))
        host = socket.gethostname().partition(".")[0]
        nodes = "\n".join(
            f"NodeName={name} NodeHostname={host} NodeAddr=127.0.0.1 Port={own} CPUs=2"
            for name, own in zip(self.nodes, ports)
        )
        user = pwd.getpwuid(os.getuid()).pw_name
        # Slurm can listen on every address, or on that of the host's name.
        is_loopback = address_of(host) == "127.0.0.1"
        self.settings.write_text(
            SETTINGS.format(
                binding="NoCtldInAddrAny,NoInAddrAny" if is_loopback else "NoAddrCache",
                host=host,
                port=port,
                user=user,
                folder=self.folder,
                plugins=plugins,
                nodes=nodes,
            )
        )

    def point_at_pmix(self, plugin, pmix):
        """The plug-in loads PMIx from a folder that was compiled in, and no setting moves it."""
        (self.folder / "libpmix.so").symlink_to(pmix / "libpmix.so.2")
        built_in = f"/{LIBRARIES}/pmix2/lib".encode()
        ours = bytes(self.folder).ljust(len(built_in), b"/")
        assert len(ours) == len(built_in)
        plugin.write_bytes(plugin.read_bytes().replace(built_in, ours))

    def launch(self, name, *command, **env):
        pmix = self.folder / "root" / LIBRARIES / "pmix2"
        env.update({**os.environ, **self.env}, PMIX_MCA_mca_base_component_path=f"{pmix}/lib/pmix")
        with (self.folder / "daemons.log").open("a") as log:
            self.daemons[name] = subprocess.Popen(
                command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def kill(self, name):
        """Ends a node's slurmd as a crash would. Its jobs live on."""
        daemon = self.daemons.pop(name)
        daemon.kill()
        daemon.wait()

    def is_well(self):
        return all(daemon.poll() is None for daemon in self.daemons.values())

    def wait_for(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert self.is_well() and time.monotonic() < deadline, (
                self.folder / "daemons.log"
            ).read_text()
            time.sleep(0.1)

    def run(self, *command):
        return subprocess.run(
            command, env={**os.environ, **self.env}, capture_output=True, text=True, timeout=120
        )

    def start(self):
        key = self.folder / "munge.key"
        key.write_bytes(os.urandom(128))
        key.chmod(0o600)
        files = [f"--{each}-file={self.folder}/munge.{each}" for each in ("key", "pid", "seed")]
        files.append(f"--socket={self.folder}/munge.socket")
        self.launch("munge", "munged", "--foreground", *files)
        self.wait_for((self.folder / "munge.socket").exists)
        self.launch("controller", "slurmctld", "-D")
        self.start_nodes()

    def start_nodes(self):
        """Starts those that are down, and waits until all are idle."""
        for name in self.nodes:
            if name in self.daemons:
                continue
            (self.folder / name).mkdir(exist_ok=True)
            stepd = self.folder / "bin/slurmstepd"
            # PMIx tells which processes share a node by the host's name.
            self.launch(name, "slurmd", "-D", "-N", name, "-d", stepd, PMIX_HOSTNAME=name)
        idle = "sinfo --noheader --Node --partition=all --states=idle --responding --format=%N"
        self.wait_for(lambda: self.run(*idle.split()).stdout.split() == self.nodes)

    def stop(self):
        for daemon in reversed(self.daemons.values()):
            daemon.terminate()
            try:
                daemon.wait(10)
            except subprocess.TimeoutExpired:
                daemon.kill()
                daemon.wait()

    def allocate(self, nodes):
        """The words that run a command, on this host, inside a new allocation."""
        return [self.folder / "bin/salloc", "--quiet", f"--nodes={nodes}"]


@contextlib.contextmanager
def running_cluster(nodes):
    # Not pytest's folders: a socket's path must be short, and munged wants all above it open.
    with tempfile.TemporaryDirectory(prefix="slurm", dir="/tmp") as folder:
        os.chmod(folder, 0o755)
        cluster = Cluster(Path(folder), nodes)
        cluster.lay_out()
        try:
            try:
                cluster.start()
            except AssertionError as failure:
                if cluster.is_well():
                    raise
                skip_loudly("one of Slurm's daemons cannot start on this host", failure)
            yield cluster
        finally:
            cluster.stop()


@pytest.fixture(scope="module")
def slurm():
    with running_cluster(3) as cluster:
        yield cluster

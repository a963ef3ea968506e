"""The real thing: the embedded recipes, built from the distribution's sources and run.

docs/stack.md says what each set of builds costs. Set $WEFT_STACK_HOME to keep the store.
"""

import functools
import json
import os
import re
import subprocess
import warnings
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("WEFT_BINARY", ROOT / "build/bin/weft")).resolve()
STACK_LIBRARIES = re.compile(
    r"lib(mpi|open-|oshmem|uc[mpst]|pmix|prrte|hwloc|event|numa|fabric|ibverbs|rdmacm|mlx5|nl-)"
)

# Runs a command with loopback as its only network.
AIR_GAP = [
    "unshare",
    "-rn",
    "sh",
    "-c",
    'PATH="$PATH:/usr/sbin" ip link set lo up && exec "$@"',
    "-",
]


class Stack:
    binary = BINARY
    examples = ROOT / "examples"

    def __init__(self, home, scratch):
        self.home = home
        self.scratch = scratch
        unwanted = ("LD_LIBRARY_PATH", "FI_", "OMPI_", "PMIX_", "PRTE_", "UCX_")
        self.env = {
            name: text for name, text in os.environ.items() if not name.startswith(unwanted)
        }
        self.env.update(
            WEFT_HOME=str(home),
            WEFT_OFFLINE="1",
            # Test machines are often containers with one core and no user but root.
            OMPI_ALLOW_RUN_AS_ROOT="1",
            OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1",
            OMPI_MCA_rmaps_base_oversubscribe="1",
            PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",
            # TCP stays on the loopback interface.
            FI_TCP_IFACE="lo",
            OMPI_MCA_btl_tcp_if_include="lo",
            UCX_NET_DEVICES="lo",
        )

    def run(self, *command, timeout=300, **env):
        done = subprocess.run(
            command, env={**self.env, **env}, capture_output=True, text=True, timeout=timeout
        )
        if done.returncode and "create" in command and "no place has " in done.stderr:
            warnings.warn(f"THE STACK WAS NOT TESTED:\n{done.stderr}", stacklevel=1)
            pytest.skip("the distribution's archive cannot supply a source")
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def hash_of(self, spec):
        """Of the answer in an empty store: a richer build, if reused, would also meet `spec`."""
        return self.run(BINARY, "spec", "--fresh", "--format", "{hash}", spec).stdout.strip()

    @functools.cached_property
    def air_gap(self):
        if subprocess.run([*AIR_GAP, "true"], capture_output=True).returncode == 0:
            return AIR_GAP
        warnings.warn("no network namespace can be had, so builds keep the network", stacklevel=1)
        return []

    @functools.cached_property
    def sandbox(self):
        trial = [*self.air_gap, "sh", "-c", "bwrap --unshare-all --ro-bind / / --proc /proc true"]
        if subprocess.run(trial, capture_output=True).returncode == 0:
            return ["--sandbox"]
        warnings.warn("bubblewrap cannot run here, so builds have no sandbox", stacklevel=1)
        return []

    def install(self, spec):
        """From a mirror that is made first, and with no cache that could stand in for it."""
        mirror, scope = self.home / "mirror", self.scratch / "air-gap"
        scope.mkdir(exist_ok=True)
        (scope / "mirrors.yaml").write_text(json.dumps({"mirrors": {"made": str(mirror)}}))
        (scope / "config.yaml").write_text("config: {source_cache: sources}")
        self.run(BINARY, "mirror", "create", "--fresh", "-D", "-d", mirror, spec, timeout=1800)
        self.run(BINARY, "-C", scope, "mirror", "verify", "--fresh", spec)
        install = [BINARY, "-C", scope, "install", "--fresh", *self.sandbox, spec]
        self.run(*self.air_gap, *install, timeout=7200)
        return Path(self.run(BINARY, "location", "-i", f"/{self.hash_of(spec)}").stdout.strip())

    def compile(self, compiler, example):
        program = self.scratch / f"{compiler.parents[1].name}-{example}.out"
        if not program.exists():
            self.run(compiler, self.examples / example, "-o", program)
        return program

    def libraries(self, path):
        """Where the loader finds each library of the stack that `path` needs."""
        listing = self.run("ldd", path).stdout
        assert "not found" not in listing
        found = re.findall(r"(\S+) => (\S+)", listing)
        return {name: Path(where) for name, where in found if STACK_LIBRARIES.match(name)}

    def assert_self_contained(self, path, *expected):
        """The system has libraries of the same names, which would hide a missing run path."""
        found = self.libraries(path)
        assert {name.partition(".so")[0] for name in found} >= set(expected)
        assert [where for where in found.values() if self.home not in where.parents] == []


def pytest_addoption(parser):
    parser.addoption("--every-build", action="store_true", help="also run the tests marked costly")


def pytest_configure(config):
    config.addinivalue_line("markers", "costly: needs a build that only --every-build makes")


def pytest_runtest_setup(item):
    if item.get_closest_marker("costly") and not item.config.getoption("--every-build"):
        pytest.skip("its build is made only with --every-build")


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    home = os.environ.get("WEFT_STACK_HOME") or tmp_path_factory.mktemp("stack")
    # Padded, so that its binaries fit under the other roots of test_caches.py.
    Path(home, "config").mkdir(parents=True, exist_ok=True)
    Path(home, "config/config.yaml").write_text("config: {install_tree: {padded_length: 128}}")
    return Stack(Path(home), tmp_path_factory.mktemp("programs"))


@pytest.fixture(scope="session")
def cuda(stack):
    """Skips unless weft finds a CUDA toolkit that has NVML, which UCX and libfabric need."""
    found = subprocess.run(
        [BINARY, "spec", "--json", "cuda"], env=stack.env, capture_output=True, text=True
    )
    nodes = json.loads(found.stdout)["spec"]["nodes"] if found.returncode == 0 else []
    prefix = nodes and nodes[0]["external"]["path"]
    if not prefix or not Path(prefix, "include/nvml.h").exists():
        pytest.skip("there is no CUDA toolkit with nvml.h; CUDA_HOME can name one")

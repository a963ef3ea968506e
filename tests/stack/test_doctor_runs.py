"""`doctor --run` on the builds that the other tests here make."""

import json
import sys
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parents[1] / "cli"))
from slurm_cluster import running_cluster

UCX = "openmpi fabrics=ucx"

# What must have carried the data. UCX's choice among its kinds of shared memory is left open.
OWN = {"openmpi shm": "ob1 sm", "openmpi tcp": "ob1 tcp"}
BY_UCX = {
    "openmpi ucx-shm": "ucx shm",
    "openmpi ucx-tcp": "ucx tcp",
    "ucx shm": "shm",
    "ucx tcp": "tcp",
}
LIBFABRIC = {"libfabric shm": "shm", "libfabric tcp": "tcp"}
BY_OFI = {"openmpi ofi-tcp": "cm tcp;ofi_rxm", **LIBFABRIC}
MPICH = {"mpich shm": "shm", "mpich ofi-tcp": "netmod tcp", **LIBFABRIC}


def runs_of(stack, spec, *inside, **env):
    stack.install(spec)
    words = (stack.binary, "doctor", "--run", "--json", f"/{stack.hash_of(spec)}")
    runs = json.loads(stack.run(*inside, *words, **env).stdout)["runs"]
    return {f"{run['package']['name']} {run['name']}": run for run in runs}


def carrier(run):
    is_shared = lambda layer: set(layer.split("+")) <= {"posix", "sysv", "cma"}  # noqa: E731
    return " ".join("shm" if is_shared(layer) else layer for layer in run["through"])


def costly(*case):
    return pytest.param(*case, marks=pytest.mark.costly)


@pytest.mark.parametrize(
    "spec, expected",
    [
        (UCX, OWN | BY_UCX),
        ("libfabric", LIBFABRIC),
        costly("openmpi ~fortran fabrics=ofi", OWN | BY_OFI),
        costly(
            "openmpi@4.1.4 +openshmem fabrics=ofi,ucx",
            OWN | BY_UCX | BY_OFI | {"openmpi shm": "ob1 vader"},
        ),
        costly("mpich", MPICH),
    ],
)
def test_every_transport_carries_its_own_data(stack, spec, expected):
    runs = runs_of(stack, spec)
    assert {name: carrier(runs[name]) for name in expected} == expected


@pytest.mark.parametrize("spec, expected", [(UCX, OWN | BY_UCX), costly("mpich", MPICH)])
def test_under_slurm_tcp_crosses_nodes_and_shared_memory_stays_in_one(stack, spec, expected):
    stack.install(spec)
    with running_cluster(2) as slurm:
        runs = runs_of(stack, spec, *slurm.allocate(2), **slurm.env)
    assert {name: carrier(runs[name]) for name in expected} == expected
    for name in expected:
        assert len(set(runs[name]["hosts"]) & set(slurm.nodes)) == (2 if "tcp" in name else 1)

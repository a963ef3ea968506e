"""The real thing: Open MPI over UCX, and libfabric, built from the distribution's sources.

That takes some twenty minutes of CPU. Set $WEFT_STACK_HOME to keep the store between runs.
"""

import os
import re
import subprocess
import warnings
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("WEFT_BINARY", ROOT / "build/bin/weft")).resolve()
STACK_LIBRARIES = re.compile(r"lib(mpi|open-|uc[mpst]|pmix|hwloc|event|numa|fabric)")


class Stack:
    def __init__(self, home):
        self.home = home
        unwanted = ("LD_LIBRARY_PATH", "OMPI_", "PMIX_", "UCX_")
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
        )

    def run(self, *command, timeout=300):
        done = subprocess.run(
            command, env=self.env, capture_output=True, text=True, timeout=timeout
        )
        if done.returncode and "no place has " in done.stderr:
            warnings.warn(f"THE STACK WAS NOT TESTED:\n{done.stderr}", stacklevel=1)
            pytest.skip("the distribution's archive cannot supply a source")
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def install(self, spec):
        self.run(BINARY, "install", spec, timeout=7200)
        return self.prefix(spec)

    def prefix(self, spec):
        return Path(self.run(BINARY, "location", "-i", spec).stdout.strip())

    def libraries(self, path):
        """Where the loader finds each library of the stack that `path` needs."""
        listing = self.run("ldd", path).stdout
        assert "not found" not in listing
        found = re.findall(r"(\S+) => (\S+)", listing)
        return {name: Path(where) for name, where in found if STACK_LIBRARIES.match(name)}


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    return Stack(Path(os.environ.get("WEFT_STACK_HOME") or tmp_path_factory.mktemp("stack")))


@pytest.fixture(scope="module")
def mpi(stack):
    return stack.install("openmpi fabrics=ucx")


@pytest.fixture(scope="module")
def program(stack, mpi, tmp_path_factory):
    path = tmp_path_factory.mktemp("example") / "sum"
    stack.run(mpi / "bin/mpicc", ROOT / "examples/sum.c", "-o", path)
    return path


def selected_pml(stack, mpi, program, *options):
    done = stack.run(
        mpi / "bin/mpirun", "-n", "2", "--mca", "pml_base_verbose", "10", *options, program
    )
    assert done.stdout == "2 ranks: 1 + ... + 1000000 = 500000500000\n"
    return re.findall(r"select: component (\w+) selected", done.stderr)


@pytest.mark.parametrize("transports", ["all", "sm,self", "tcp,self"])
def test_two_ranks_add_up_through_ucx(stack, mpi, program, transports):
    # TCP stays on the loopback interface.
    options = ["--mca", "pml", "ucx", "-x", f"UCX_TLS={transports}", "-x", "UCX_NET_DEVICES=lo"]
    assert selected_pml(stack, mpi, program, *options) == ["ucx", "ucx"]


def test_ucx_is_not_forced_on_a_machine_without_infiniband(stack, mpi, program):
    assert selected_pml(stack, mpi, program, "-x", "UCX_NET_DEVICES=lo") == ["ob1", "ob1"]


def test_the_readme_commands_run_without_a_complaint(stack, mpi, tmp_path):
    script = """
        eval "$("$1" load --sh openmpi fabrics=ucx)"
        mpicc "$2" -o "$3"
        mpirun -n 2 --mca pml ucx "$3"
    """
    done = stack.run("sh", "-ec", script, "sh", BINARY, ROOT / "examples/sum.c", tmp_path / "sum")
    assert (done.stdout, done.stderr) == ("2 ranks: 1 + ... + 1000000 = 500000500000\n", "")


def test_libraries_come_from_the_store_though_the_system_has_its_own(stack, mpi, program):
    found = stack.libraries(program)
    for plugin in ("mca_pml_ucx.so", "mca_pmix_ext3x.so"):
        found.update(stack.libraries(mpi / "lib/openmpi" / plugin))
    names = {name.partition(".so")[0] for name in found}
    assert names >= {"libmpi", "libucp", "libnuma", "libpmix", "libhwloc", "libevent_core-2.1"}
    assert [path for path in found.values() if stack.home not in path.parents] == []


def test_mpicc_calls_the_real_compiler(stack, mpi):
    compiler = stack.run(mpi / "bin/mpicc", "--showme:command").stdout.strip()
    assert os.access(compiler, os.X_OK)
    assert stack.home not in Path(compiler).parents


def test_a_second_install_builds_nothing(stack, mpi):
    before = (mpi / "bin/ompi_info").stat().st_mtime_ns
    assert stack.install("openmpi fabrics=ucx") == mpi
    assert (mpi / "bin/ompi_info").stat().st_mtime_ns == before


def test_libfabric_has_the_providers_that_its_variant_names(stack):
    fi_info = stack.install("libfabric") / "bin/fi_info"
    providers = set(re.findall(r"^(\w+):$", stack.run(fi_info, "-l").stdout, re.MULTILINE))
    assert providers >= {"ofi_rxm", "shm", "tcp", "udp"}
    assert not providers & {"ofi_rxd", "sockets"}
    assert "provider: shm" in stack.run(fi_info, "-p", "shm").stdout
    assert all(stack.home in path.parents for path in stack.libraries(fi_info).values())

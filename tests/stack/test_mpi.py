"""Two processes of each MPI library, through each fabric, in C and Fortran."""

import os
import re
from pathlib import Path

import pytest

SUM = "2 ranks: 1 + ... + 1000000 = 500000500000\n"

# The Fortran bindings are a third of a build, and know nothing of fabrics or GPUs.
UCX = "openmpi fabrics=ucx"
OFI = "openmpi ~fortran fabrics=ofi"
OLD = "openmpi@4.1.4 +openshmem fabrics=ofi,ucx"
GPU = "openmpi +cuda +openshmem ~fortran fabrics=ucx"
MPICH = "mpich"


def over(*specs):
    cases = [pytest.param(s, marks=() if s == UCX else pytest.mark.costly) for s in specs]
    return pytest.mark.parametrize("mpi", cases, indirect=True)


@pytest.fixture
def mpi(stack, request):
    if "+cuda" in request.param:
        request.getfixturevalue("cuda")
    return stack.install(request.param)


def launch(stack, mpi, *command, **env):
    return stack.run(mpi / "bin/mpiexec", "-n", "2", *command, **env)


def add_up(stack, mpi, *options, **env):
    """Runs sum.c, and returns what the library logged."""
    done = launch(stack, mpi, *options, stack.compile(mpi / "bin/mpicc", "sum.c"), **env)
    assert done.stdout == SUM
    return done.stderr


def selected(framework, stack, mpi, *options, **env):
    log = add_up(stack, mpi, "--mca", f"{framework}_base_verbose", "10", *options, **env)
    return re.findall(r"select: component (\w+) selected", log)


@over(UCX, OLD, GPU)
@pytest.mark.parametrize("transports", ["all", "sm,self", "tcp,self"])
def test_two_ranks_add_up_through_ucx(stack, mpi, transports):
    assert selected("pml", stack, mpi, "--mca", "pml", "ucx", UCX_TLS=transports) == ["ucx"] * 2


@over(UCX, OLD)
def test_ucx_is_not_forced_on_a_machine_without_infiniband(stack, mpi):
    assert selected("pml", stack, mpi) == ["ob1"] * 2


@over(OFI, OLD)
def test_two_ranks_add_up_through_libfabric(stack, mpi):
    # Not plain tcp, which on loopback does not claim the remote reach that Open MPI asks for.
    options = ["--mca", "pml", "cm", "--mca", "mtl_ofi_provider_include", "tcp;ofi_rxm"]
    assert selected("mtl", stack, mpi, *options) == ["ofi"] * 2


@over(MPICH)
def test_mpich_adds_up_through_shared_memory_and_through_libfabric(stack, mpi):
    assert re.search(r"Device:\s+ch4:ofi", stack.run(mpi / "bin/mpichversion").stdout)
    assert add_up(stack, mpi, FI_PROVIDER="tcp") == ""
    log = add_up(stack, mpi, MPIR_CVAR_NOLOCAL="1", FI_PROVIDER="tcp", FI_LOG_LEVEL="info")
    assert ":tcp:" in log


@over(UCX, OLD, MPICH)
def test_fortran_has_mpi_f08(stack, mpi):
    assert launch(stack, mpi, stack.compile(mpi / "bin/mpifort", "sum.f90")).stdout == SUM


@over(UCX, OFI, OLD, GPU, MPICH)
def test_two_ranks_write_one_file(stack, mpi, tmp_path):
    launch(stack, mpi, stack.compile(mpi / "bin/mpicc", "shared_file.c"), tmp_path / "lines")
    assert (tmp_path / "lines").read_text() == "rank       0\nrank       1\n"


@over(OLD, GPU)
def test_openshmem_writes_into_the_other_process(stack, mpi):
    program = stack.compile(mpi / "bin/oshcc", "ring_shmem.c")
    lines = stack.run(mpi / "bin/oshrun", "-n", "2", program).stdout.splitlines()
    assert sorted(lines) == ["0 heard from 1", "1 heard from 0"]


@over(UCX, GPU)
def test_cuda_is_built_in_only_when_asked_for(stack, mpi, request):
    settings = stack.run(mpi / "bin/ompi_info", "--parsable", "--all").stdout
    expected = "true" if "+cuda" in request.node.name else "false"
    assert f"mpi_built_with_cuda_support:value:{expected}" in settings


@over(UCX)
def test_the_readme_commands_run_without_a_complaint(stack, mpi, tmp_path):
    script = """
        eval "$("$1" load --sh "/$2")"
        mpicc "$3" -o "$4"
        mpirun -n 2 --mca pml ucx "$4"
    """
    words = (stack.binary, stack.hash_of(UCX), stack.examples / "sum.c", tmp_path / "sum")
    done = stack.run("sh", "-ec", script, "sh", *words)
    assert (done.stdout, done.stderr) == (SUM, "")


@over(UCX, OFI, OLD, GPU, MPICH)
def test_libraries_come_from_the_store_though_the_system_has_its_own(stack, mpi):
    stack.assert_self_contained(stack.compile(mpi / "bin/mpicc", "sum.c"), "libmpi", "libhwloc")
    for plugin in (mpi / "lib").glob("**/mca_*_ucx.so"):
        stack.assert_self_contained(plugin, "libucp", "libnuma")


@over(UCX, OLD, MPICH)
@pytest.mark.parametrize("wrapper", ["mpicc", "mpicxx", "mpifort"])
def test_the_wrappers_call_the_real_compilers(stack, mpi, wrapper):
    compiler = stack.run(mpi / "bin" / wrapper, "-show").stdout.split()[0]
    assert os.access(compiler, os.X_OK)
    assert stack.home not in Path(compiler).parents


@over(UCX)
def test_a_second_install_builds_nothing(stack, mpi):
    before = (mpi / "bin/ompi_info").stat().st_mtime_ns
    assert stack.install(UCX) == mpi
    assert (mpi / "bin/ompi_info").stat().st_mtime_ns == before

"""UCX and libfabric by themselves: what was asked for is built in, and carries data."""

import re
import socket
import subprocess
import time

import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


def converse(stack, server, client, **env):
    """Starts the server, and returns the output of the client once that could connect."""
    options = {"env": {**stack.env, **env}, "text": True}
    with subprocess.Popen(server, stdout=subprocess.DEVNULL, **options) as running:
        try:
            while True:
                time.sleep(0.2)
                done = subprocess.run(client, capture_output=True, timeout=120, **options)
                if "refused" not in done.stdout + done.stderr or running.poll() is not None:
                    break
            assert (done.returncode, running.wait(60)) == (0, 0), done.stdout + done.stderr
            return done.stdout
        finally:
            running.kill()


def ucx_settings(stack, ucx):
    return dict(re.findall(r"#define (\w+) +(.*)", stack.run(ucx / "bin/ucx_info", "-b").stdout))


def providers(stack, libfabric):
    listing = stack.run(libfabric / "bin/fi_info", "-l").stdout
    return set(re.findall(r"^(\w+):$", listing, re.MULTILINE))


@pytest.fixture(scope="module")
def ucx(stack):
    return stack.install("ucx +cma +thread_multiple")


def test_ucx_has_what_its_variants_name_and_no_more(stack, ucx):
    settings = ucx_settings(stack, ucx)
    assert settings["ENABLE_MT"] == "1"
    assert not settings.keys() & {"HAVE_IB", "HAVE_CUDA"}
    assert "Transport: cma" in stack.run(ucx / "bin/ucx_info", "-d").stdout


@pytest.mark.parametrize("transports", ["posix,cma", "tcp"])
def test_two_processes_exchange_large_messages_through_ucx(stack, ucx, transports):
    server = [ucx / "bin/ucx_perftest", "-p", free_port()]
    test = ["127.0.0.1", "-t", "tag_lat", "-s", "1000000", "-n", "20", "-w", "2", "-M", "multi"]
    output = converse(stack, server, server + test, UCX_TLS=transports)
    assert re.search(r"Final: +20 ", output)


@pytest.mark.costly
def test_ucx_builds_for_infiniband(stack):
    ucx = stack.install("ucx +verbs +rc +ud")
    settings = ucx_settings(stack, ucx)
    assert [settings.get(f"HAVE_{name}") for name in ("IB", "TL_RC", "TL_UD")] == ["1"] * 3
    assert "HAVE_TL_DC" not in settings
    stack.assert_self_contained(ucx / "lib/ucx/libuct_ib.so", "libibverbs", "libnl-3")


@pytest.mark.costly
def test_ucx_builds_everything_for_mlx5_adapters(stack):
    ucx = stack.install("ucx +dc +dm +ib_hw_tm +rdmacm +thread_multiple +ud")
    wanted = {"HAVE_TL_DC", "HAVE_MLX5_DV", "HAVE_IBV_DM", "IBV_HW_TM"}
    assert wanted <= ucx_settings(stack, ucx).keys()
    stack.assert_self_contained(ucx / "lib/ucx/libuct_rdmacm.so", "librdmacm", "libmlx5")


@pytest.mark.costly
def test_ucx_builds_for_cuda(stack, cuda):
    ucx = stack.install("ucx +cuda +thread_multiple")
    assert ucx_settings(stack, ucx)["HAVE_CUDA"] == "1"
    # The toolkit's stand-in for the driver must not be found at run time.
    needs = stack.run("readelf", "-d", ucx / "lib/ucx/libuct_cuda.so").stdout
    assert "libcuda.so.1" in needs and "stubs" not in needs


def test_libfabric_has_the_providers_that_its_variant_names(stack):
    libfabric = stack.install("libfabric")
    assert providers(stack, libfabric) >= {"ofi_rxm", "shm", "tcp", "udp"}
    assert not providers(stack, libfabric) & {"efa", "ofi_rxd", "sockets", "verbs"}
    assert "provider: shm" in stack.run(libfabric / "bin/fi_info", "-p", "shm").stdout
    stack.assert_self_contained(libfabric / "bin/fi_info", "libfabric")


@pytest.mark.costly
def test_libfabric_builds_for_adapters_and_cuda_and_still_loads_without_them(stack, cuda):
    libfabric = stack.install("libfabric +cuda fabrics=efa,rxm,shm,tcp,verbs")
    library = libfabric / "lib/libfabric.so"
    stack.assert_self_contained(library, "libibverbs", "librdmacm")
    assert b"libcuda.so.1" in library.read_bytes()
    assert providers(stack, libfabric) >= {"shm", "tcp"}

"""The MPI stack, pushed to each kind of cache and run from another root while its store is gone."""

import contextlib
import json
import os
from pathlib import Path

import cache_servers
import pytest
from conftest import Stack
from test_mpi import UCX, selected


@contextlib.contextmanager
def hidden(folder):
    """As good as deleted, for whatever still names it. The other tests need it back."""
    folder.rename(aside := folder.with_name("aside"))
    try:
        yield
    finally:
        aside.rename(folder)


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    with cache_servers.keyring(home := tmp_path_factory.mktemp("keys")):
        yield str(home)


@pytest.fixture(scope="module")
def folder(stack, keys, tmp_path_factory):
    push(stack, made := tmp_path_factory.mktemp("cache"), WEFT_GNUPGHOME=keys)
    return made


def push(stack, mirror, **env):
    stack.install(UCX)
    stack.run(
        stack.binary,
        "buildcache",
        "push",
        "--update-index",
        mirror,
        f"/{stack.hash_of(UCX)}",
        **env,
    )


@pytest.fixture(params=["folder", "web", "registry"])
def mirror(request, stack, tmp_path):
    if request.param == "registry":
        with cache_servers.registry(tmp_path / "registry") as port:
            push(stack, url := f"oci+http://127.0.0.1:{port}/stack")
            yield url
    elif request.param == "web":
        with cache_servers.Front(request.getfixturevalue("folder")) as server:
            yield server.url
    else:
        yield request.getfixturevalue("folder")


def test_two_ranks_run_and_the_doctor_is_content(stack, mirror, tmp_path_factory):
    other = Stack(tmp_path_factory.mktemp("other"), tmp_path_factory.mktemp("programs"))
    with hidden(stack.home / "store"):
        other.run(other.binary, "mirror", "add", "site", os.fspath(mirror))
        other.run(other.binary, "buildcache", "keys", "--install", "--trust")
        other.run(other.binary, "install", "--cache-only", UCX)
        mpi = Path(other.run(other.binary, "location", "-i", "openmpi").stdout.strip())
        assert selected("pml", other, mpi, "--mca", "pml", "ucx") == ["ucx"] * 2
        other.assert_self_contained(other.compile(mpi / "bin/mpicc", "sum.c"), "libmpi", "libucp")
        found = json.loads(other.run(other.binary, "doctor", "--json", "openmpi").stdout)
    assert {report["name"] for report in found["libraries"]} >= {"openmpi", "ucx"}
    assert [each for each in found["findings"] if each["severity"] == "error"] == []

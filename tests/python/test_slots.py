"""Which commands reserve job slots, and what they are then told."""

import shlex
import socket

import pytest

from spack import settings, slots
from spack.build_environment import get_effective_jobs
from spack.spec import Spec


@pytest.fixture
def weft(monkeypatch):
    """The other end of a build with -j8 and Ninja 1.11. It will grant five slots."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    monkeypatch.setattr(settings, "jobs", 8)
    monkeypatch.setattr(slots, "_channel", theirs.fileno())
    monkeypatch.setattr(slots, "_ninja", Spec("ninja@=1.11.1"))
    monkeypatch.setattr(slots, "_has_reserved", False)
    monkeypatch.setattr(slots, "_inherited", {"SLURM_NPROCS": "8"})
    with ours, theirs:
        ours.send(b"5")
        ours.setblocking(False)
        yield ours


def run(line, **env):
    argv = shlex.split(line)
    with slots.reserved_for(argv, env):
        return shlex.join([*(f"{name}={value}" for name, value in env.items()), *argv])


@pytest.mark.parametrize(
    ("given", "lowered"),
    [
        ("ninja", "ninja -j5"),
        ("scons --jobs=8 level=8", "scons --jobs=5 level=8"),
        ("go build -p 8", "go build -p 5"),
        ("make JOBS=8", "make -j5 JOBS=5"),
        ("sh -c 'b2 -j8 all'", "sh -c 'b2 -j5 all'"),
        ("meson compile -C out", "meson compile -j5 -C out"),
        ("cmake --build .", "CMAKE_BUILD_PARALLEL_LEVEL=5 cmake --build ."),
        (
            "python -m pip install -Ccompile-args=-j8",
            "CMAKE_BUILD_PARALLEL_LEVEL=5 python -m pip install -Ccompile-args=-j5",
        ),
    ],
)
def test_a_number_of_jobs_is_reserved_and_lowered(weft, given, lowered):
    assert run(given) == lowered
    assert [weft.recv(64), weft.recv(64)] == [b"reserve 4 8", b"release"]


@pytest.mark.parametrize(
    "line", ["make", "ninja -j1", "ninja -t targets", "cargo build -j 8", "join -j 2", "cp -p 8 x"]
)
def test_other_commands_are_left_alone(weft, line):
    assert run(line, SLURM_NPROCS="8") == f"SLURM_NPROCS=8 {line}"
    with pytest.raises(BlockingIOError):
        weft.recv(64)


def test_an_install_after_a_build_does_not_wait(weft):
    weft.send(b"1")
    assert [run("ninja"), run("ninja install")] == ["ninja -j5", "ninja -j1 install"]
    assert [weft.recv(64) for _ in range(3)][-1] == b"reserve 1 8"


def test_a_recipe_is_given_a_number_if_its_ninja_cannot_join(weft, monkeypatch):
    monkeypatch.setenv("MAKEFLAGS", "-j8 --jobserver-auth=100,101")
    assert get_effective_jobs(8, supports_jobserver=True) == 8
    monkeypatch.setattr(slots, "_ninja", Spec("ninja@=1.13.1"))
    assert get_effective_jobs(8, supports_jobserver=True) is None

"""`serve FD`: imports the recipe API once, then runs each job that weft sends in a fork.

No recipe is loaded here, so no build sees what another did. src/build/launcher.hpp has the
protocol.
"""

from __future__ import annotations

import contextlib
import ctypes
import gc
import importlib
import os
import signal
import socket
import sys
import traceback
from typing import NoReturn

import spack.package
from spack import slots

_EVERY_BUILD_NEEDS = (
    "weft_worker.build",
    "spack.single_class",
    "spack.tester",
    "subprocess",
    "weakref",
)
_PR_SET_CHILD_SUBREAPER = 36


def _work(request: bytes, fds: list[int]) -> int:
    folder, numbers, command, *args = os.fsdecode(request).split("\0")
    for fd, number in zip(fds, numbers.split()):
        os.dup2(fd, int(number))
        os.close(fd)
    os.chdir(folder)
    return importlib.import_module(f"weft_worker.{command}").main(args)


def _be_the_fork(request: bytes, fds: list[int]) -> NoReturn:
    """Leaves without taking the interpreter apart, which would cost as much as a small build."""
    status = 1
    try:
        status = _work(request, fds)
    except BaseException:
        traceback.print_exc()
    finally:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(OSError, ValueError):
                stream.flush()
        os._exit(status)


def _wait_for(fork: int) -> tuple[int, float]:
    """Its exit status, negative for a signal, and its CPU time. Orphans are reaped on the way."""
    while True:
        pid, status, usage = os.wait4(-1, 0)
        if pid == fork:
            return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime


def _is_any_process_left() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def _end_with(status: int) -> NoReturn:
    if status < 0:
        with contextlib.suppress(OSError):  # SIGKILL has no handler to reset
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


def main(args: list[str]) -> int:
    channel = socket.socket(fileno=int(args[0]))
    channel.set_inheritable(False)
    slots.connect(channel.fileno())
    for name in _EVERY_BUILD_NEEDS:
        importlib.import_module(name)
    spack.package.Version("1")  # loads weft's library
    gc.freeze()  # or each fork's first collection would copy every page
    adopts = (
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0))) == 0
    )
    with open(os.devnull, "wb") as nowhere:  # lets go of the first build's log
        os.dup2(nowhere.fileno(), 1)
        os.dup2(nowhere.fileno(), 2)

    while True:
        request, fds, _, _ = socket.recv_fds(channel, 1 << 16, 16)
        if not request:
            return 0
        if (fork := os.fork()) == 0:
            _be_the_fork(request, fds)
        for fd in fds:
            os.close(fd)
        status, cpu_seconds = _wait_for(fork)
        channel.send(b"used %d" % (cpu_seconds * 1000))
        if status != 0 or not adopts or _is_any_process_left():
            _end_with(status)
        channel.send(b"ready")

"""The faults: a kill before the Nth call that changes a file, and a disk with little room."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import struct
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from faults.tiny import Site, require

PAGE = struct.Struct("4l")  # shim.c's
PR_SET_CHILD_SUBREAPER = 36
SECONDS_TO_END = 20


def compile_shim(folder: Path) -> Path:
    shim = folder / "shim.so"
    source = Path(__file__).with_name("shim.c")
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", shim, source, "-ldl"], check=True)
    return shim


def orphans() -> list[int]:
    """Those of this process's children that still run. It must have waited for its own."""
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
        found = []
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                if int(stat.read_text().rpartition(")")[2].split()[1]) == os.getpid():
                    found.append(int(stat.parent.name))
        return found
    return []


def kill_orphans() -> None:
    while pids := orphans():
        for pid in pids:
            os.kill(pid, signal.SIGKILL)


class Killer:
    def __init__(self, folder: Path) -> None:
        self.shim, self.page = compile_shim(folder), folder / "page"
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def run(self, site: Site, command: str, point: int, kills_all: bool, **env: str) -> int:
        """Gives the number of calls that were begun. Point 0 never comes."""
        self.page.write_bytes(PAGE.pack(point, kills_all, 0, 0))
        shim = str(self.shim)
        env.update(LD_PRELOAD=shim, FAULTS_SHIM=shim, FAULTS_PAGE=str(self.page))
        with site.start(command, **env) as weft:
            weft.wait(timeout=300)
            deadline = time.monotonic() + SECONDS_TO_END
            while not kills_all and orphans() and time.monotonic() < deadline:
                time.sleep(0.005)
            survivors = [] if kills_all else orphans()
            kill_orphans()
            message = weft.communicate()[1]
        require(not survivors, "a process outlives weft")
        require(weft.returncode in (0, -signal.SIGKILL), f"`{command}` fails: {message}")
        return int(PAGE.unpack(self.page.read_bytes())[2])


class Disk:
    """A tmpfs, which needs a mount namespace of one's own."""

    UNITS = ("blocks", "inodes")
    ROOMY = "nr_blocks=65536,nr_inodes=65536"

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        subprocess.run(["mount", "-t", "tmpfs", "-o", self.ROOMY, "tmpfs", folder], check=True)

    def close(self) -> None:
        subprocess.run(["umount", self.folder], check=True)

    def limit(self, options: str) -> None:
        ignore_old = ["--options-source", "disable"]  # which name users outside the namespace
        words = ["mount", *ignore_old, "-o", f"remount,{options}", "tmpfs", str(self.folder)]
        subprocess.run(words, check=True)

    @contextlib.contextmanager
    def with_room_for(self, count: int, unit: str) -> Iterator[None]:
        now = os.statvfs(self.folder)
        used = now.f_blocks - now.f_bfree if unit == "blocks" else now.f_files - now.f_ffree
        self.limit(f"nr_{unit}={used + count}")
        try:
            yield
        finally:
            self.limit(self.ROOMY)

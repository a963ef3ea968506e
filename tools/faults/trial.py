"""One operation in one layout: its state before and after, and what a fault in between may do."""

from __future__ import annotations

import functools
import shutil
import subprocess
from pathlib import Path

from faults.injection import Disk, Killer
from faults.operations import Operation
from faults.state import State
from faults.tiny import Site, require

NEW = {"EDITION": "2"}  # so that a mix of two builds shows
# What may happen before anyone looks.
AFTERMATHS = ("nothing", "reindex", "lost-index")


class Snapshots:
    """States of one site, since a store cannot be moved. Each is made from the one before it."""

    def __init__(self, site: Site, repo: Path, folder: Path) -> None:
        self.site, self.repo, self.folder = site, repo, folder
        self.saved: dict[tuple[str, ...], Path] = {}

    def restore(self, layout: str, *commands: str) -> None:
        home, key = self.site.home, (layout, *commands)
        shutil.rmtree(home, ignore_errors=True)
        if key in self.saved:
            subprocess.run(["cp", "-a", self.saved[key], home], check=True)
            return
        if not commands:
            self.site.configure(self.repo, layout)
        else:
            self.restore(layout, *commands[:-1])
            if commands[-1].startswith("rm "):
                (home / commands[-1].removeprefix("rm ")).unlink()
            else:
                self.site.run(commands[-1])
        self.saved[key] = self.folder / f"snapshot-{len(self.saved)}"
        subprocess.run(["cp", "-a", home, self.saved[key]], check=True)


class Trial:
    def __init__(
        self, operation: Operation, layout: str, snapshots: Snapshots, killer: Killer
    ) -> None:
        self.operation, self.killer, self.site = operation, killer, snapshots.site
        self.restore = functools.partial(snapshots.restore, layout, *operation.before)
        self.restore()
        self.before = State.of(self.site)
        self.restore()
        self.calls = killer.run(self.site, operation.command, 0, False, **NEW)
        self.after = State.of(self.site)
        self.after.require_between(self.before, self.after)
        self.rooms: dict[str, int] = {}

    def kill(self, point: int, kills_all: bool) -> bool:
        """Says whether the point came."""
        self.restore()
        return self.killer.run(self.site, self.operation.command, point, kills_all, **NEW) >= point

    def fill(self, disk: Disk, room: int, unit: str) -> bool:
        """Says whether weft met the end of the disk."""
        self.restore()
        with disk.with_room_for(room, unit):
            result = self.site.attempt(self.operation.command, **NEW)
            self.site.installs()  # which needs no room
        is_clean = result.returncode in (0, 1) and "a fault in weft" not in result.stderr
        require(is_clean, f"it ends with {result.returncode}: {result.stderr}")
        return result.returncode == 1 or "No space left" in result.stderr

    def room_needed(self, disk: Disk, unit: str) -> int:
        """To within a factor of two."""
        if unit not in self.rooms:
            room = 1
            while self.fill(disk, room, unit):
                room *= 2
            self.rooms[unit] = room
        return self.rooms[unit]

    def check(self, aftermath: str = "nothing") -> None:
        """Raises BrokenPromise unless all is whole now, and a second run ends the job."""
        if aftermath == "reindex":
            self.site.run("reindex")
        elif aftermath == "lost-index":
            for file in self.site.home.glob("store/.weft/index.sqlite*"):
                file.unlink()
        state = State.of(self.site)
        state.require_between(self.before, self.after)

        again = self.site.attempt(self.operation.command, **NEW)
        was_done = self.operation.fails_when_done and state.installs == self.after.installs
        require(again.returncode == 0 or was_done, f"the second run fails: {again.stderr}")
        state = State.of(self.site)
        state.require_between(self.after, self.after)
        if state.differences(self.after):
            self.site.run("gc -y /0000000")  # uninstalls nothing
            differences = State.of(self.site).differences(self.after)
            require(not differences, f"after a second run and gc, these differ: {differences}")

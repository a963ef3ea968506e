"""Kill weft, or fill its disk, at seeded points, and check what docs/reliability.md promises.

Exits 1 if a promise is broken. --fills needs `unshare -rm` to work.
"""

from __future__ import annotations

import argparse
import collections
import contextlib
import functools
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[1]
sys.path[0] = str(TOOLS)

from faults.injection import Disk, Killer  # noqa: E402
from faults.operations import OPERATIONS, Operation  # noqa: E402
from faults.tiny import LAYOUTS, BrokenPromise, Site, write_recipes  # noqa: E402
from faults.trial import AFTERMATHS, Snapshots, Trial  # noqa: E402

IN_NAMESPACE = "FAULTS_IN_NAMESPACE"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/faults", description=__doc__)
    add = parser.add_argument
    names = [operation.name for operation in OPERATIONS]
    add("--only", nargs="+", choices=names, default=names, metavar="NAME", help=", ".join(names))
    add("--layouts", nargs="+", choices=list(LAYOUTS), default=list(LAYOUTS))
    add("--kills", type=int, default=1000)
    add("--fills", type=int, default=100)
    add("--seed", type=int, default=1)
    add("--weft", type=Path, default=TOOLS.parent / "build/bin/weft", help="the program to test")
    return parser.parse_args()


class Campaign:
    """Takes the operations in turn. A point is tried once, and counts only if it came."""

    def __init__(self, args: argparse.Namespace, top: Path) -> None:
        self.site = Site(args.weft.resolve(), top / "disk/home")
        snapshots, killer = Snapshots(self.site, write_recipes(top / "recipes"), top), Killer(top)
        self.trial = functools.cache(lambda each, layout: Trial(each, layout, snapshots, killer))
        operations = [each for each in OPERATIONS if each.name in args.only]
        self.cases = [(each, layout) for layout in args.layouts for each in operations]
        self.random = random.Random(args.seed)
        self.counts: collections.Counter[tuple[str, str]] = collections.Counter()
        self.broken = 0

    def run(self, kind: str, wanted: int, disk: Disk | None = None) -> None:
        pending = collections.deque(
            self.fills(*case, disk) if disk else self.kills(*case) for case in self.cases
        )
        while pending and wanted > 0:
            points = pending.popleft()
            if name := next(points, None):
                self.counts[name, kind] += 1
                wanted -= 1
                pending.append(points)

    def kills(self, operation: Operation, layout: str) -> Iterator[str]:
        trial = self.trial(operation, layout)
        points = [(call, whom) for call in range(1, trial.calls + 1) for whom in ("weft", "all")]
        for call, whom in self.random.sample(points, len(points)):
            aftermath = "nothing" if operation.needs_index else self.random.choice(AFTERMATHS)
            with self.noting(f"{operation.name}, {layout}, {whom} at call {call}, {aftermath}"):
                if not trial.kill(call, whom == "all"):
                    continue
                trial.check(aftermath)
            yield operation.name

    def fills(self, operation: Operation, layout: str, disk: Disk) -> Iterator[str]:
        trial = self.trial(operation, layout)
        points = [(n, unit) for unit in disk.UNITS for n in range(trial.room_needed(disk, unit))]
        for room, unit in self.random.sample(points, len(points)):
            with self.noting(f"{operation.name}, {layout}, room for {room} {unit}"):
                if not trial.fill(disk, room, unit):
                    continue
                trial.check()
            yield operation.name

    @contextlib.contextmanager
    def noting(self, point: str) -> Iterator[None]:
        try:
            yield
        except BrokenPromise as promise:
            self.broken += 1
            print(f"BROKEN {point}: {str(promise).strip()}", flush=True)

    def report(self) -> None:
        names = dict.fromkeys(operation.name for operation, _ in self.cases)
        for name in names:
            kills, fills = self.counts[name, "kill"], self.counts[name, "fill"]
            print(f"{name:22}{kills:5} kills{fills:5} fills")
        kills, fills = (sum(self.counts[name, kind] for name in names) for kind in ("kill", "fill"))
        print(f"{kills} kills, {fills} full disks, {self.broken} broken promises")


def main() -> int:
    args = parse_arguments()
    if args.fills and IN_NAMESPACE not in os.environ:
        os.environ[IN_NAMESPACE] = "1"
        os.execvp("unshare", ["unshare", "-rm", sys.executable, *sys.argv])
    with tempfile.TemporaryDirectory(prefix="faults") as name, contextlib.ExitStack() as stack:
        top = Path(name).resolve()
        (top / "disk").mkdir()
        disk = stack.enter_context(contextlib.closing(Disk(top / "disk"))) if args.fills else None
        campaign = Campaign(args, top)
        campaign.run("kill", args.kills)
        campaign.run("fill", args.fills, disk)
        campaign.report()
    return 1 if campaign.broken else 0


if __name__ == "__main__":
    sys.exit(main())

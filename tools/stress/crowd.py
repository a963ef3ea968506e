"""Many users at one store, and the books that show whether each package was made once."""

from __future__ import annotations

import collections
import random
import re
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from faults.tiny import NEEDS, BrokenPromise, Site, require, require_whole


@dataclass(frozen=True)
class Deed:
    command: str  # {} is a package
    weight: int
    excuses: str = "$^"  # the errors that others' work may rightly cause


GONE = "no installed package matches|no package matches|is not installed"
IN_USE = r"another weft.* is using"
# A reader does not wait for a rebuild or an uninstall, and says what it then lacks.
WARNING = r"warning: (?!\S+ is needed, and )"
CACHED = "install --cache-only {}"
DEEDS = (
    Deed("install --no-cache {}", 5),
    Deed(CACHED, 3),
    Deed("install --no-cache -y --overwrite {}", 2, IN_USE),
    Deed("uninstall -y {}", 3, f"{GONE}|{IN_USE}|which these still need"),
    Deed("uninstall -y -R {}", 3, f"{GONE}|{IN_USE}|which these still need"),
    Deed("gc -y", 2),
    Deed("find", 3),
    Deed("load --sh {}", 3, GONE),
    Deed("reindex", 1),
    Deed("module tcl refresh -y --delete-tree", 1),
)


class Crowd:
    def __init__(self, families: int, notes: Path) -> None:
        self.names = [f"{kind}{family}" for kind in NEEDS for family in range(families)]
        self.notes = notes  # where each build writes
        self.mutex = threading.Lock()
        self.deeds: collections.Counter[tuple[str, bool]] = collections.Counter()
        self.unpacked: collections.Counter[str] = collections.Counter()
        self.removed: collections.Counter[str] = collections.Counter()
        self.faults: list[str] = []

    def work(self, site: Site, seed: str, seconds: float) -> None:
        dice, deadline = random.Random(seed), time.monotonic() + seconds
        while time.monotonic() < deadline:
            (deed,) = dice.choices(DEEDS, [each.weight for each in DEEDS])
            try:
                self.do(site, deed, dice.choice(self.names))
            except BrokenPromise as promise:
                self.faults.append(str(promise))

    def do(self, site: Site, deed: Deed, name: str) -> None:
        command = deed.command.format(name)
        result = site.attempt(command, BUILD_NOTES=str(self.notes))
        with self.mutex:
            self.deeds[deed.command, result.returncode == 0] += 1
            self.removed.update(re.findall(r"uninstalled (\w+)@", result.stderr))
            if deed.command == CACHED:
                self.unpacked.update(set(re.findall(r"(\w+)@\S+ fetch", result.stderr)))
        is_excused = result.returncode == 1 and re.search(deed.excuses, result.stderr)
        is_quiet = result.returncode == 0 and not re.search(WARNING, result.stderr)
        require(is_quiet or is_excused, f"`{command}` says: {result.stderr}")

    def audit(self, site: Site) -> collections.Counter[str]:
        """Gives the number of each kind of note."""
        notes = [line.split() for line in self.notes.read_text().splitlines()]
        installs = site.installs()
        require_whole(installs)
        for name in self.names:
            events = [event for event, whose in notes if whose == name]
            require("robbed" not in events, f"a build of {name} lost a dependency")
            turns = [event for event in events if event != "anew"]
            require(turns == ["began", "ended"] * (len(turns) // 2), f"builds of {name} overlap")
            made = events.count("anew") + self.unpacked[name]
            ended = self.removed[name] + (name in installs)
            require(made == ended, f"{name} was made {made} times, for {ended} installs")
        modules = site.run("module tcl find --full-path " + min(installs)) if installs else ""
        if modules:
            written = {file.parent.name for file in Path(modules.strip()).parents[1].glob("*/1.0*")}
            require(written == set(installs), f"wrong modules: {written ^ set(installs)}")
        site.run("verify --all")
        return collections.Counter(event for event, _ in notes)

"""The list of tarballs, and the order in which a seed takes them."""

from __future__ import annotations

import csv
import random
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

# Taken in turn, since half of the list is R and Perl. Every other build system shares one turn.
KINDS = ("autotools", "cmake", "makefile", "python_pip", "perl", "r", "meson", "other")


@dataclass(frozen=True, order=True)
class Tarball:
    package: str
    version: str
    size: int

    @property
    def spec(self) -> str:
        return f"{self.package}@={self.version}"


def read_list(path: Path) -> tuple[list[Tarball], list[str]]:
    """The tarballs, and the suites that have them."""
    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        try:
            suites = {
                Tarball(r["package"], r["version"], int(r["bytes"])): r["suite"] for r in rows
            }
        except (KeyError, TypeError, ValueError):
            wanted = "the columns package, version, suite and bytes, parted by tabs"
            raise SystemExit(f"error: {path}:{rows.line_num}: expected {wanted}") from None
    return sorted(suites), sorted({*suites.values()})


def deal(
    tarballs: list[Tarball], seed: int, kind_of: Callable[[Tarball], str | None]
) -> Iterator[tuple[str, Tarball]]:
    """One version of each package, a kind at a time. What has no kind is left out."""
    deck = iter(random.Random(seed).sample(tarballs, len(tarballs)))
    piles: dict[str, deque[Tarball]] = defaultdict(deque)
    taken: set[str] = set()

    def next_of(kind: str) -> Tarball | None:
        while not piles[kind] and (tarball := next(deck, None)):
            if tarball.package not in taken and (found := kind_of(tarball)):
                taken.add(tarball.package)
                piles[found if found in KINDS else "other"].append(tarball)
        return piles[kind].popleft() if piles[kind] else None

    while hand := [(kind, tarball) for kind in KINDS if (tarball := next_of(kind))]:
        yield from hand

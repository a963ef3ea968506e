"""What became of a package, and how a failure of `weft install` is sorted."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum


class Fate(Enum):
    BUILT = "built"
    # These are never built, and do not count as drawn.
    NO_SOLUTION = "no solution with this host's externals"
    NO_SOURCE = "a source is not to be had"
    TOO_LARGE = "too large"
    # These were tried.
    OUT_OF_TIME = "out of time"
    COMMAND_FAILED = "a command of the build failed"
    RECIPE_FAILED = "the recipe raised an error"
    FAILS_IN_SPACK = "fails in Spack too"
    FAULT = "a fault of weft's"

    @property
    def was_tried(self) -> bool:
        return self not in (Fate.NO_SOLUTION, Fate.NO_SOURCE, Fate.TOO_LARGE)

    @property
    def is_in_doubt(self) -> bool:
        return self in (Fate.COMMAND_FAILED, Fate.RECIPE_FAILED)


@dataclass(frozen=True)
class Outcome:
    fate: Fate
    detail: str = ""


def first_error(messages: str) -> str:
    found = re.search(r"^error: (.*)", messages, re.MULTILINE)
    return found[1] if found else messages.strip().rpartition("\n")[2]


def sort_install(status: int, messages: str) -> Outcome:
    if status == 0:
        return Outcome(Fate.BUILT)
    error = first_error(messages)
    if status != 1 or "a fault in weft" in messages:
        return Outcome(Fate.FAULT, error)
    if "no place has" in error:
        return Outcome(Fate.NO_SOURCE, error)
    by_command = re.search(r"exited with status|was killed by|does not apply", error)
    return Outcome(Fate.COMMAND_FAILED if by_command else Fate.RECIPE_FAILED, error)


def sort_by_spack(ours: Outcome, status: int, messages: str) -> Outcome:
    """Spack's failure clears weft only if it is the same package that failed."""
    if status == 0:
        return Outcome(Fate.FAULT, ours.detail)
    failed = re.findall(r"^\[x\] \w+ (\S+)", messages, re.MULTILINE)
    same = ours.detail.partition(": ")[0] in failed
    return Outcome(Fate.FAILS_IN_SPACK, ours.detail) if same else ours

"""Types of dependency, as the names that recipes write and the bits that edges hold."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Union

LINK, RUN, BUILD, TEST = 1, 2, 4, 8
NONE, ALL, DEFAULT = 0, LINK | RUN | BUILD | TEST, BUILD | LINK

_BITS = {"build": BUILD, "link": LINK, "run": RUN, "test": TEST}
ALL_TYPES = tuple(_BITS)

DepTypes = Union[int, str, Iterable[str]]


def canonicalize(types: DepTypes) -> int:
    """The bits for "link", ("build", "run") or "all"."""
    if isinstance(types, int):
        return types
    if types == "all":
        return ALL
    names = {types} if isinstance(types, str) else set(types)
    if unknown := names.difference(_BITS):
        raise ValueError(f"{min(unknown)!r} is not a type of dependency")
    return sum(_BITS[name] for name in names)


def flag_to_tuple(bits: int) -> tuple[str, ...]:
    return tuple(name for name, bit in _BITS.items() if bits & bit)

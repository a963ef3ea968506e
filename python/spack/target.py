"""CPU microarchitectures, with archspec's interface, and a spec's platform, OS and target."""

from __future__ import annotations

import functools
from typing import Any

from spack import _capi


class UnsupportedMicroarchitecture(ValueError):
    """The compiler is too old for the target."""


class Target:
    """The order is partial: `a < b` when b runs a's code. A name can stand for either side."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._facts = _capi.data("target_describe", name)
        self.vendor: str = self._facts["vendor"]
        self.features = set(self._facts["features"])
        self.generation: int = self._facts["generation"]

    @property
    def compilers(self) -> dict[str, list[dict[str, str]]]:
        """By compiler: for ranges of its `versions`, its `flags` and its `name` for the target."""
        return self._facts["compilers"]

    @property
    def parents(self) -> list[Target]:
        return [target_named(name) for name in self._facts["parents"]]

    @property
    def ancestors(self) -> list[Target]:
        return [target_named(name) for name in self._facts["ancestors"]]

    @property
    def family(self) -> Target:
        return target_named(self._facts["family"])

    @property
    def generic(self) -> Target:
        return target_named(self._facts["generic"])

    def optimization_flags(self, compiler: str, version: object) -> str:
        return _capi.text(
            "target_flags", self.name, compiler, str(version), error=UnsupportedMicroarchitecture
        )

    def __contains__(self, feature: str) -> bool:
        return _capi.truth("target_has_feature", self.name, feature)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (Target, str)) and self.name == str(other)

    def __hash__(self) -> int:
        return hash(self.name)

    def __lt__(self, other: Target | str) -> bool:
        return self in _known(other).ancestors

    def __gt__(self, other: Target | str) -> bool:
        return _known(other) in self.ancestors

    def __le__(self, other: Target | str) -> bool:
        return self == other or self < other

    def __ge__(self, other: Target | str) -> bool:
        return self == other or self > other

    def __repr__(self) -> str:
        return self.name


@functools.cache
def target_named(name: str) -> Target:
    return Target(name)


@functools.cache
def target_names() -> tuple[str, ...]:
    return tuple(_capi.text("target_names").split())


def _known(target: Target | str) -> Target:
    if isinstance(target, Target):
        return target
    if target not in target_names():
        raise ValueError(f"'{target}' is not a known target")
    return target_named(target)


class Arch:
    """A part that an abstract spec leaves open is None."""

    def __init__(self, platform: str, os: str, target: str) -> None:
        self.platform = platform or None
        self.os = os or None
        self.target: Any = target_named(target) if target else None

    platform_os = property(lambda self: self.os)  # its name until 2019

    def __contains__(self, text: str) -> bool:
        return text in str(self) or (self.target is not None and text in self.target)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Arch) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __repr__(self) -> str:
        return f"{self.platform}-{self.os}-{self.target}"


@functools.cache
def host_arch() -> Arch:
    return Arch(**_capi.data("host_describe"))


def host_os() -> str:
    return str(host_arch().os)


def host_target() -> Target:
    return host_arch().target

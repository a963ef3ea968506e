"""Versions, ranges and lists of them. Each is its text, until a question is put to the library."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, total_ordering
from typing import Any

from spack import _capi
from spack.error import SpackError


class VersionError(SpackError, ValueError):
    """Text that is not a version, or a range that is empty."""


class VersionType:
    """Whatever can follow an `@`."""

    _constraint: str  # that text; empty for a list of no versions

    def satisfies(self, other: Any) -> bool:
        mine, theirs = self._constraint, ver(other)._constraint
        if not mine or not theirs:
            return not mine
        return _capi.truth("versions_satisfy", mine, theirs, error=VersionError)

    def intersection(self, other: Any) -> VersionList:
        pair = self._constraint, ver(other)._constraint
        if not all(pair):
            return VersionList()
        return VersionList(_capi.text("versions_intersection", *pair, error=VersionError))

    def intersects(self, other: Any) -> bool:
        return bool(self.intersection(other))

    overlaps = intersects

    def union(self, other: Any) -> VersionList:
        return VersionList([self, other])

    def __contains__(self, other: Any) -> bool:
        return ver(other).satisfies(self)


class Word(str):
    """A component of letters. It is below every number, unless it is develop or its kin."""

    def __lt__(self, other: Any) -> bool:
        return Version(self) < Version(other)

    def __le__(self, other: Any) -> bool:
        return Version(self) <= Version(other)

    def __gt__(self, other: Any) -> bool:
        return Version(self) > Version(other)

    def __ge__(self, other: Any) -> bool:
        return Version(self) >= Version(other)


@total_ordering
class ConcreteVersion(VersionType):
    def __init__(self, string: str) -> None:
        self.string = string
        self._constraint = "=" + string

    @classmethod
    def from_string(cls, string: str) -> Any:
        return cls(string)

    @cached_property
    def _key(self) -> str:
        return _capi.text("version_key", self.string, error=VersionError)

    @cached_property
    def _facts(self) -> dict[str, Any]:
        return _capi.data("version_describe", self.string, error=VersionError)

    @property
    def _plain(self) -> str:
        """The text that has the components."""
        return self.string

    @cached_property
    def _components(self) -> tuple[Any, ...]:
        return tuple(int(c) if c.isdigit() else Word(c) for c in self._facts["components"])

    @property
    def _separators(self) -> list[str]:
        """What follows each component."""
        return re.findall(r"(?:[0-9]+|[A-Za-z]+)([_.-]*)", self._plain)

    @property
    def version(self) -> tuple[tuple[Any, ...], tuple[int, ...]]:
        """The components, then the stage (3 for a final release) with its number, if any."""
        stage, *number = re.findall(r"[0-9]+|[A-Za-z]+", self._plain)[len(self) :] or ["final"]
        return self._components, (("alpha", "beta", "rc", "final").index(stage), *map(int, number))

    def isdevelop(self) -> bool:
        return self._facts["develop"]

    def is_prerelease(self) -> bool:
        return self._facts["prerelease"]

    def _separated_by(self, separator: str) -> StandardVersion:
        return StandardVersion(re.sub(r"[_.-]", separator, self._plain))

    dotted = property(lambda self: self._separated_by("."))
    dashed = property(lambda self: self._separated_by("-"))
    underscored = property(lambda self: self._separated_by("_"))
    joined = property(lambda self: self._separated_by(""))
    up_to_1 = property(lambda self: self[:1])
    up_to_2 = property(lambda self: self[:2])
    up_to_3 = property(lambda self: self[:3])

    @property
    def dotted_numeric_string(self) -> str:
        numbers = [c if isinstance(c, int) else 0 for c in self]
        if self.is_prerelease():
            numbers += [0, *self.version[1][1:]]
        return ".".join(map(str, numbers))

    def up_to(self, index: int) -> StandardVersion:
        return self[:index]

    def __getitem__(self, index: int | slice) -> Any:
        if not isinstance(index, slice):
            return self._components[index]
        pairs = list(zip(self._components, self._separators))[index]
        return StandardVersion("".join(f"{c}{after}" for c, after in pairs).rstrip("_.-"))

    def __iter__(self) -> Iterator[Any]:
        return iter(self._components)

    def __len__(self) -> int:
        return len(self._components)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ConcreteVersion) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __lt__(self, other: object) -> bool:
        if isinstance(other, ConcreteVersion):
            return self._key < other._key
        if isinstance(other, ClosedOpenRange):  # a range sorts just above its oldest version
            return other.lo is not None and self._key <= other.lo._key
        return NotImplemented

    def __str__(self) -> str:
        return self.string

    def __repr__(self) -> str:
        return f'Version("{self}")'


class StandardVersion(ConcreteVersion):
    """1.2.3, 2.0rc1, develop."""


class GitVersion(ConcreteVersion):
    """A ref, which otherwise behaves as the version that it stands for: git.main=1.2."""

    @property
    def ref(self) -> str:
        return self._facts["ref"]

    @property
    def is_commit(self) -> bool:
        return _is_commit(self.ref)

    @property
    def commit_sha(self) -> str | None:
        return self.ref if self.is_commit else None

    @property
    def _plain(self) -> str:
        return self._facts["stands_for"] or "develop"

    @property
    def ref_version(self) -> StandardVersion:
        return StandardVersion(self._plain)


class _VersionSet(VersionType):
    @cached_property
    def _facts(self) -> dict[str, Any]:
        if not self._constraint:
            return {"text": "", "parts": [], "single": None}
        return _capi.data("versions_describe", self._constraint, error=VersionError)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.satisfies(other) and other.satisfies(self)

    def __hash__(self) -> int:
        return hash(re.sub(r"\D", "", str(self)).replace("0", ""))  # as 1.02 equals 1_2

    def __repr__(self) -> str:
        return self._facts["text"]


class ClosedOpenRange(_VersionSet):
    """1.2:1.4, which takes in 1.4.9; or 1.2, which is 1.2:1.2."""

    def __init__(self, text: str) -> None:
        self._constraint = text

    @property
    def lo(self) -> StandardVersion | None:
        oldest = str(self).partition(":")[0]
        return StandardVersion(oldest) if oldest else None


class VersionList(_VersionSet):
    def __init__(self, members: Any = ()) -> None:
        if isinstance(members, str):
            self._constraint = members
        else:
            members = [members] if isinstance(members, VersionType) else members
            self._constraint = ",".join(filter(None, (ver(m)._constraint for m in members)))

    @cached_property
    def versions(self) -> list[Any]:
        return [
            Version(part["exact"]) if part["exact"] else ClosedOpenRange(part["text"])
            for part in self._facts["parts"]
        ]

    @property
    def concrete(self) -> ConcreteVersion | None:
        return self[0] if len(self) == 1 and isinstance(self[0], ConcreteVersion) else None

    @property
    def concrete_range_as_version(self) -> ConcreteVersion | None:
        return self._facts["single"] and Version(self._facts["single"])

    def lowest(self) -> StandardVersion | None:
        return min((v for v in self if isinstance(v, StandardVersion)), default=None)

    def highest(self) -> StandardVersion | None:
        return max((v for v in self if isinstance(v, StandardVersion)), default=None)

    def __getitem__(self, index: Any) -> Any:
        return self.versions[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.versions)

    def __len__(self) -> int:
        return len(self.versions)


def _is_commit(text: str) -> bool:
    return len(text) == 40 and not text.strip("0123456789abcdefABCDEF")


def _is_git(text: str) -> bool:
    return text.startswith("git.") or "=" in text[1:] or _is_commit(text)


def Version(string: str | int) -> Any:
    """One version. A float is refused, because 1.10 would be read as 1.1."""
    if not isinstance(string, (str, int)):
        raise TypeError(f"a version is made from a string, not from {string!r}")
    text = str(string)
    return GitVersion(text) if _is_git(text) else StandardVersion(text)


def VersionRange(lo: str | StandardVersion, hi: str | StandardVersion) -> ClosedOpenRange:
    return ClosedOpenRange(f"{lo}:{hi}")


def ver(value: VersionType | str | float | Iterable[Any]) -> Any:
    """What `value` means after an `@`: "1.2" is a range, and "=1.2" one version."""
    if isinstance(value, VersionType):
        return value
    if not isinstance(value, (str, int, float)):
        return VersionList(value)
    text = str(value).replace(" ", "")
    if "," in text:
        return VersionList(text)
    if text.startswith("=") or _is_git(text):
        return Version(text.removeprefix("="))
    return ClosedOpenRange(text)


from_string = ver
any_version = VersionList(":")

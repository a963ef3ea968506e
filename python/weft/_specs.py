"""Versions and abstract specs.

The recipe API's classes do the work. They are wrapped because they are mutable, parse late and have
all of Spack's many names, none of which this module should promise.
"""

from __future__ import annotations

from functools import total_ordering
from typing import Union

import spack.spec
import spack.version
from weft._errors import SpecError, own_errors

VariantValue = Union[bool, str, tuple[str, ...]]


@total_ordering
class Version:
    """One version, which compares as the solver compares it."""

    def __init__(self, text: str) -> None:
        self._inner = spack.version.Version(text)
        with own_errors():
            self._hash = hash(self._inner)  # parses it

    def satisfies(self, versions: str) -> bool:
        """Whether it is among `versions`, which is what would follow an @: "1.2:1.4,2"."""
        with own_errors():
            return self._inner.satisfies(versions)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Version) and self._inner == other._inner

    def __lt__(self, other: Version) -> bool:
        return self._inner < other._inner if isinstance(other, Version) else NotImplemented

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Version, (str(self),)

    def __str__(self) -> str:
        return str(self._inner)

    def __repr__(self) -> str:
        return f"Version({str(self)!r})"


class SpecView:
    """What a Spec and a Node answer alike."""

    _inner: spack.spec.Spec

    @property
    def name(self) -> str:
        """Empty in a spec such as "+mpi"."""
        return self._inner.name

    @property
    def namespace(self) -> str | None:
        return self._inner.namespace

    @property
    def variants(self) -> dict[str, VariantValue]:
        return {name: variant.value for name, variant in self._inner.variants.items()}

    def format(self, pattern: str) -> str:
        """Fills in a format string, such as "{name}{@version}", or for a node "{^mpi.prefix}"."""
        with own_errors():
            return self._inner.format(pattern)


class Spec(SpecView):
    """A request or a constraint, such as "hdf5@1.14: +mpi ^mpich". It never changes."""

    def __init__(self, text: str | Spec) -> None:
        self._inner = text._inner if isinstance(text, Spec) else spack.spec.Spec(text)
        with own_errors():
            self._text = str(self._inner)  # parses it

    @property
    def versions(self) -> str:
        """What follows the @; ":" if any will do."""
        return str(self._inner.versions)

    @property
    def version(self) -> Version | None:
        """The version of "@1.2" or "@=1.2". None for a range or a list."""
        single = self._inner.versions.concrete_range_as_version
        return Version(str(single)) if single else None

    def dependencies(self) -> list[Spec]:
        """What follows each ^, and each % of the spec's own package."""
        return [Spec(str(each)) for each in self._inner.dependencies()]

    def satisfies(self, other: str | Spec) -> bool:
        """Whether all that matches this spec matches `other`."""
        with own_errors():
            return self._inner.satisfies(Spec(other)._inner)

    def intersects(self, other: str | Spec) -> bool:
        """Whether something could match both."""
        with own_errors():
            return self._inner.intersects(Spec(other)._inner)

    def constrained(self, other: str | Spec) -> Spec:
        """The spec with the constraints of both."""
        if not self.intersects(other):
            raise SpecError(f"'{self}' contradicts '{other}'")
        with own_errors():
            return Spec(str(self._inner.constrained(Spec(other)._inner)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spec) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Spec, (self._text,)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Spec({self._text!r})"

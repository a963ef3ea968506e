"""What the module raises."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import spack.error
from spack.version import VersionError


class Error(Exception):
    """What the program would print after `error:`, and after `hint:`."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\nhint: {self.hint}" if self.hint else self.message


class SpecError(Error, ValueError):
    """A spec, version or format string is malformed, or two specs contradict each other."""


@dataclass(frozen=True)
class Cause:
    """One of the constraints that clash."""

    text: str
    file: str  # or a label, such as "command line"
    line: int  # 0 if there is none


@dataclass(frozen=True)
class Change:
    """A way out of a refusal."""

    text: str
    request: tuple[str, ...]  # the specs to ask for afterwards


class NoSolution(Error):
    """The solver's refusal. Its text is the whole explanation."""

    causes: tuple[Cause, ...] = ()
    changes: tuple[Change, ...] = ()


@contextmanager
def own_errors() -> Iterator[None]:
    """Around each use of the recipe API's classes, whose exceptions are not this module's."""
    try:
        yield
    except spack.error.SpackError as error:
        message, _, hint = error.message.partition("\nhint: ")
        kind = SpecError if isinstance(error, (spack.error.SpecError, VersionError)) else Error
        raise kind(message, hint or error.long_message or "") from None

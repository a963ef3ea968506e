"""How a class comes by its directives.

A directive only notes its arguments, as text, and the next class to be created takes the notes.
Nothing is parsed here: the indexer hands the text to C++, and a build reads it through the lazy
views of `spack.declarations`.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Optional

from spack.error import SpackError

#: Specs that must all hold; None when a condition is the constant False.
Conditions = Optional[tuple[str, ...]]


class DirectiveError(SpackError):
    """A directive was called wrongly."""

    #: Set when the fault is found after the call has returned.
    place: tuple[str, int] | None = None


class Directive:
    """One call of a directive."""

    __slots__ = ("args", "file", "kind", "line", "when")
    file: str
    line: int

    def __init__(self, kind: str, when: Any, args: dict[str, Any]) -> None:
        self.kind = kind
        self.when = conditions(when, _scope.conditions)
        self.args = args

    def changed(self, when: Conditions, **args: Any) -> Directive:
        """A copy with these conditions, and some other arguments."""
        made = Directive(self.kind, None, {**self.args, **args})
        made.when, made.file, made.line = when, self.file, self.line
        return made

    def error(self, message: str) -> DirectiveError:
        error = DirectiveError(message)
        error.place = (self.file, self.line)
        return error


class _Scope:
    """What the module now being run has said since its last class."""

    def __init__(self) -> None:
        self.pending: list[Directive] = []
        self.conditions: Conditions = ()
        self.defaults: dict[str, Any] = {}


_scope = _Scope()


@contextmanager
def module_scope() -> Iterator[None]:
    """Keeps one module's directives from reaching another's classes, even if it fails midway."""
    global _scope
    outer, _scope = _scope, _Scope()
    try:
        yield
    finally:
        _scope = outer


@contextmanager
def recorded() -> Iterator[list[Directive]]:
    """Collects the directives that are called within, which then reach no class."""
    with module_scope():
        yield _scope.pending


def conditions(when: Any, outer: Conditions = ()) -> Conditions:
    """Adds the value of a `when` argument to the conditions around it."""
    if when is None or when is True:
        return outer
    if when is False or outer is None:
        return None
    return (*outer, str(when))


def directive(function: Callable[..., Directive]) -> Callable[..., Directive]:
    """Makes `function` obey `default_args`, and queues its result for the next class."""

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Directive:
        if _scope.defaults:
            kwargs = {**_scope.defaults, **kwargs}
        made = function(*args, **kwargs)
        caller = sys._getframe(1)
        made.file = caller.f_code.co_filename
        made.line = caller.f_lineno
        _scope.pending.append(made)
        return made

    return call


def withdraw(made: Directive) -> None:
    """Takes back a directive that turned out to be the argument of another."""
    if made in _scope.pending:
        _scope.pending.remove(made)


class WhenContext:
    """`with when(condition):` adds the condition to each directive in the block."""

    def __init__(self, condition: Any) -> None:
        self.condition = condition

    def __enter__(self) -> None:
        self._outer = _scope.conditions
        _scope.conditions = conditions(self.condition, self._outer)

    def __exit__(self, *exception: object) -> None:
        _scope.conditions = self._outer


@contextmanager
def default_args(**kwargs: Any) -> Iterator[None]:
    """Gives these keyword arguments to each directive in the block that lacks them."""
    outer = _scope.defaults
    _scope.defaults = {**outer, **kwargs}
    try:
        yield
    finally:
        _scope.defaults = outer


class DirectiveMeta(type):
    """Gives a class `_directives`: those of its bases, last base first, and then its own."""

    _directives: list[Directive]

    def __new__(cls, name: str, bases: tuple[type, ...], attrs: dict[str, Any]) -> Any:
        inherited = [made for base in reversed(bases) for made in getattr(base, "_directives", ())]
        if len(bases) > 1:
            inherited = list(dict.fromkeys(inherited))
        attrs["_directives"] = inherited + _scope.pending
        _scope.pending = []
        return super().__new__(cls, name, bases, attrs)

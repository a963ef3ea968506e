"""`@run_before` and `@run_after`: methods that run around a phase of the build."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from spack.class_body import current_body

Function = TypeVar("Function", bound=Callable[..., Any])

_ATTRIBUTE = "_phase_callbacks"


class Callback(NamedTuple):
    moment: str  # "before" or "after"
    phase: str
    when: Any
    function: Callable[[Any], Any]


def _register(moment: str, phase: str, when: Any) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        body = current_body(f"run_{moment}")
        body.setdefault(_ATTRIBUTE, []).append(Callback(moment, phase, when, function))
        return function

    return decorate


def run_before(phase: str, when: Any = None) -> Callable[[Function], Function]:
    """Calls the method before `phase`, for specs that satisfy `when`."""
    return _register("before", phase, when)


def run_after(phase: str, when: Any = None) -> Callable[[Function], Function]:
    """Calls the method after `phase`, for specs that satisfy `when`."""
    return _register("after", phase, when)


def callbacks_of(cls: type) -> Iterator[Callback]:
    yield from vars(cls).get(_ATTRIBUTE, ())
    for base in cls.__bases__:
        yield from callbacks_of(base)


def run_callbacks(owner: Any, moment: str, phase: str) -> None:
    """Runs a package's or builder's callbacks: its class's first, then each base's, once each."""
    for callback in dict.fromkeys(callbacks_of(type(owner))):
        if (callback.moment, callback.phase) != (moment, phase):
            continue
        if callback.when is None or owner.spec.satisfies(callback.when):
            callback.function(owner)

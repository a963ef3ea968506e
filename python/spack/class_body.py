"""Lets a decorator see the class body that it is being called from.

`@when` looks there for the method it adds to, and `@run_after` leaves its callback there. What a
body collects lives in its own namespace, so a recipe that fails half-way leaks nothing into the
next one.
"""

from __future__ import annotations

from typing import Any

from spack.error import SpackError

_open_bodies: list[dict[str, Any]] = []


class ClassBodyMeta(type):
    """The metaclass of packages and builders."""

    @classmethod
    def __prepare__(cls, name: str, bases: tuple[type, ...], /, **kwargs: Any) -> dict[str, Any]:
        _open_bodies.append({})
        return _open_bodies[-1]

    def __init__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> None:
        if _open_bodies and _open_bodies[-1] is body:
            _open_bodies.pop()
        super().__init__(name, bases, body)


def current_body(user: str) -> dict[str, Any]:
    """The names defined so far by the innermost `class` statement that is running."""
    if not _open_bodies:
        raise SpackError(f"{user} works only in the body of a package or builder class")
    return _open_bodies[-1]

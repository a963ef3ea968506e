"""Small extensions of the language that recipes import."""

from __future__ import annotations

import functools
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, Callable, Generic, TypeVar, Union

T = TypeVar("T")

memoized = functools.cache


def dedupe(sequence: Iterable[T], key: Callable[[T], Hashable] | None = None) -> Iterator[T]:
    """The first of each set of equal items, in order."""
    first: dict[object, T] = {}
    for item in sequence:
        first.setdefault(key(item) if key else item, item)
    return iter(first.values())


class classproperty(Generic[T]):
    """A read-only property that is computed from the class."""

    def __init__(self, callback: Callable[[Any], T]) -> None:
        self.callback = callback
        self.__doc__ = callback.__doc__

    def __get__(self, instance: object, owner: type) -> T:
        return self.callback(owner)


#: Annotates an attribute that a subclass may give as a plain value.
ClassProperty = Union[T, classproperty[T]]

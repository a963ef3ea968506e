"""`@when`: several definitions of one method, chosen among by the spec being built."""

from __future__ import annotations

from collections.abc import Callable
from types import MethodType
from typing import Any

from spack.class_body import current_body
from spack.directives_meta import WhenContext
from spack.error import SpackError


class NoSuchMethodError(SpackError):
    """No definition of a method applies to the spec."""


class MultiMethod:
    """The first definition whose condition holds, else the plain one, else the inherited one."""

    def __init__(self, name: str, default: Callable[..., Any] | None) -> None:
        self.__name__ = name
        self.default = default
        self.cases: list[tuple[Any, Callable[..., Any]]] = []
        self.owner: type | None = None

    def __set_name__(self, owner: type, name: str) -> None:
        self.owner = self.owner or owner

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __call__(self, instance: Any, /, *args: Any, **kwargs: Any) -> Any:
        for condition, method in self.cases:
            if condition is True or instance.spec.satisfies(condition):
                return method(instance, *args, **kwargs)
        if self.default is not None:
            return self.default(instance, *args, **kwargs)
        inherited = self.owner and getattr(super(self.owner, instance), self.__name__, None)
        if inherited:
            return inherited(*args, **kwargs)
        conditions = ", ".join(f"'{condition}'" for condition, _ in self.cases)
        raise NoSuchMethodError(
            f"{self.__name__}() is defined only for {conditions}, "
            f"not for {instance.spec.format('{name}{@version}{variants}')}"
        )


class when(WhenContext):
    """A condition on the directives in a `with` block, or on the method it decorates."""

    def __call__(self, method: Callable[..., Any]) -> Any:
        earlier = current_body("@when").get(method.__name__)
        if not isinstance(earlier, MultiMethod):
            earlier = MultiMethod(method.__name__, default=earlier)
        if self.condition is not False:
            earlier.cases.append((self.condition, method))
        return earlier

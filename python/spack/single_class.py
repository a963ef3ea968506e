"""Joins a recipe that has no builder class to the default builder of its build system.

Calls go both ways. The builder asks the package for each thing that a package may override. The
package gains a last base class that holds the builder's defaults, which is what `super().install()`
and `self.build_directory` find when the recipe itself has no such name.
"""

from __future__ import annotations

from typing import Any

_HOOKS = ("setup_build_environment", "setup_dependent_build_environment")


def _overridable(base: type) -> list[str]:
    names = list(_HOOKS)
    for kind in ("methods", "long_methods", "attributes"):
        names += getattr(base, f"package_{kind}", getattr(base, f"legacy_{kind}", ()))
    return names


class _Forward:
    """An attribute found elsewhere. Unlike a property, it gives way to an assignment."""

    def __init__(self, find: Any, name: str) -> None:
        self.find, self.name = find, name

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return self if instance is None else self.find(self.name)


def adapt(pkg: Any, base: Any) -> Any:
    """A builder derived from `base` that gives way to whatever `pkg` defines."""
    phases = tuple(getattr(pkg, "phases", base.phases))
    shared = [*_overridable(base), *base.phases, *phases]

    # A phase takes (spec, prefix) on a package, and (pkg, spec, prefix) on a builder.
    def from_builder(name: str) -> Any:
        value = getattr(super(adapter, builder), name)
        return (lambda spec, prefix: value(pkg, spec, prefix)) if name in base.phases else value

    def from_package(name: str) -> Any:
        value = getattr(pkg, name)
        is_phase = name in phases or name in base.phases
        return (lambda _, spec, prefix: value(spec, prefix)) if is_phase else value

    def anything_else(self: Any, name: str) -> Any:
        if hasattr(base, name):
            return from_builder(name)
        return object.__getattribute__(self, name)  # fails again, with the true cause

    adapter: Any = type(base)(
        base.__name__,
        (base,),
        {
            **{name: _Forward(from_package, name) for name in shared},
            "phases": phases,
            "_callback_owners": lambda self: [pkg, self],
        },
    )
    defaults = type(
        "BuilderDefaults",
        (),
        {
            **{name: _Forward(from_builder, name) for name in shared if hasattr(base, name)},
            "__getattr__": anything_else,
        },
    )
    recipe: Any = type(pkg)
    builder = adapter.__new__(adapter)
    pkg.__class__ = type(recipe)(
        recipe.__name__,
        (recipe, defaults),
        {"__module__": recipe.__module__, "__doc__": recipe.__doc__, "_stands_for": recipe},
    )
    builder.__init__(pkg)
    return builder

"""What answers for an install whose recipe is in none of the repositories."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any, NamedTuple

import spack.repo
from spack.builder import Builder
from spack.package_base import PackageBase
from spack.recipe_globals import Guard


class Lack(NamedTuple):
    name: str
    repo: str  # empty if no repository has a recipe of this name


class _NoRecipe(PackageBase):
    """Has no hooks, so its prefix gives the usual paths and no more."""

    def __init__(self, spec: Any) -> None:
        super().__init__(spec)
        self._builder = Builder(self)


def _recipe(name: str) -> Any:
    try:
        return spack.repo.get_pkg_class(name)
    except spack.repo.UnknownPackageError:
        return None


def stand_in(specs: Iterable[Any], guard: Guard = nullcontext) -> list[Lack]:
    """Gives each that has no recipe one of the same name from elsewhere, or else a blank one."""
    lacks = []
    for spec in specs:
        namesake = None
        with guard(spec):  # one that does not load
            if _recipe(spec.fullname):
                continue
            namesake = _recipe(spec.name)
            lacks.append(Lack(spec.name, spec.namespace if namesake else ""))
        if "package" not in vars(spec):
            recipe = namesake or type("NoRecipe", (_NoRecipe,), {"name": spec.name})
            spec.package = recipe(spec)
    return lacks

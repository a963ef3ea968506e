"""The dependencies that a recipe had without asking, and those that it should not get today.

Until 2025 every package had C, C++ and Fortran compilers, and the host's make. Today's build
systems, in turn, ask for packages that a whole repository of an earlier age does not have, or has
in a form that cannot serve them.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

import spack.repo
from spack import directives
from spack.compilers import LANGUAGES
from spack.declarations import implied_dependency
from spack.directives import CHECKSUMS
from spack.directives_meta import Directive, recorded
from spack.eras.imports import build_system

_NAME = re.compile(r"[\w-]+")


def needed(call: Directive) -> str:
    """The package that a `depends_on` is about; empty for any other directive."""
    match = call.kind == "depends_on" and _NAME.search(call.args["spec"])
    return match[0] if match else ""


def declares_language(recipe: Any) -> bool:
    return any(needed(call) in LANGUAGES for call in recipe._directives)


def supplier(recipe: Any, name: str) -> spack.repo.Repository | None:
    """The recipe's own repository if that has the package, else upstream's if that does."""
    for namespace in (recipe.namespace, "builtin"):
        for repository in spack.repo.repositories:
            if repository.namespace == namespace:
                folder = os.path.dirname(repository.file(name))
                if spack.repo.observer.is_folder(folder, recipe.__module__):
                    return repository
    return None


def _implied(package: Any) -> list[Directive]:
    with recorded() as calls:
        if package.implicit_compilers:
            for name in (*LANGUAGES, "gmake"):
                directives.depends_on(name, type="build")
        if getattr(package, "runs_setup_py", False) and package.has_pip:
            directives.depends_on("py-setuptools", type="build")  # it has distutils from 3.12 on
        # CMake's generator was an attribute until 2023.
        if getattr(package, "generator", None) == "Ninja" and package.has_variant("generator"):
            build_system("cmake").generator("ninja")
    for call in calls:
        call.file, call.line = package.module.__file__, 0
    return calls


def _unwanted(package: Any) -> set[str]:
    """What build systems and `_implied` ask for in vain."""
    names = {package.name}
    # An old recipe for make needs make, and so does all that it depends on: use the host's.
    if (repository := supplier(package, "gmake")) and repository.api < 2:
        names.add("gmake")
    if getattr(package, "runs_setup_py", False) and not package.has_pip:
        names.update(("py-pip", "py-wheel"))
    return names


def _without_checksums(call: Directive) -> dict[str, Any]:
    """Those of a bundle were passed over."""
    return {key: value for key, value in call.args["fetch"].items() if key not in CHECKSUMS}


def adjusted(package: Any, calls: list[Directive]) -> Iterator[Directive]:
    unwanted = _unwanted(package)
    for call in (*calls, *_implied(package)):
        if call.kind == "version" and not package.has_code:
            yield call.changed(call.when, fetch=_without_checksums(call))
        elif call.kind != "depends_on":
            yield call
        elif needed(call) in unwanted and not (call.line and call.file.endswith("/package.py")):
            continue
        elif (name := implied_dependency(package.name, call)) and not supplier(package, name):
            yield call.changed(call.when, alone=True)
        elif "^" in call.args["spec"]:
            # It used to constrain a dependency of the dependency, which now becomes a direct one.
            first, *below = call.args["spec"].split("^")
            yield call.changed(call.when, spec=first)
            yield from (call.changed(call.when, spec=s, extends=False, patches=()) for s in below)
        else:
            yield call

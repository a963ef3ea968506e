"""Lets a recipe look for other packages' programs while it builds."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import Any

from spack.repo import get_pkg_class


def by_path(names: Iterable[str], *, path_hints: list[str] | None = None) -> dict[str, list[Any]]:
    """The external specs that each package's hooks find in these folders, or on PATH."""
    hints = os.get_exec_path() if path_hints is None else path_hints
    folders = [f for hint in hints for f in (hint, os.path.join(hint, "bin")) if os.path.isdir(f)]
    found: dict[str, list[Any]] = {}
    for package in map(get_pkg_class, names):
        pattern = re.compile("|".join(package.platform_executables()))
        for folder in dict.fromkeys(os.path.realpath(each) for each in folders):
            files = [
                os.path.join(folder, f) for f in sorted(os.listdir(folder)) if pattern.search(f)
            ]
            if specs := files and package.determine_spec_details(folder, files):
                found.setdefault(package.name, []).extend(specs)
    return found

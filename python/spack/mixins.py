"""Directive-like helpers that add a step to a recipe's build."""

from __future__ import annotations

import os
from typing import Any

from spack.compilers import DRIVERS
from spack.phase_callbacks import run_after
from spack.util.filesystem import filter_file, find


def _replacements(spec: Any) -> dict[str, str]:
    found = {"-Wl,--enable-new-dtags": ""}
    for driver, (language, attribute) in DRIVERS.items():
        variable = driver.upper()
        if variable in os.environ and spec.has_virtual_dependency(language):
            compiler = spec[language].package
            found[f"{compiler.linker_arg}--enable-new-dtags"] = ""
            if real := getattr(compiler, attribute):
                found[os.environ[variable]] = real
                found.setdefault(os.path.realpath(os.environ[variable]), real)
    return found


def filter_compiler_wrappers(
    *files: str,
    after: str = "install",
    relative_root: str | None = None,
    ignore_absent: bool = True,
    backup: bool = False,
    recursive: bool = False,
    **ignored: Any,
) -> None:
    """Puts the real compilers where installed files, such as `mpicc`, name weft's wrappers."""

    @run_after(after)
    def replace_wrappers(owner: Any) -> None:
        root = os.path.join(owner.prefix, relative_root or "")
        paths = [p for p in find(root, files, recursive=recursive) if not os.path.islink(p)]
        replacements = _replacements(owner.spec)
        # The longest first: the path of `clang` begins that of `clang++`.
        for old in sorted(replacements, key=len, reverse=True):
            filter_file(
                old,
                replacements[old],
                *paths,
                string=True,
                backup=backup,
                ignore_absent=ignore_absent,
            )

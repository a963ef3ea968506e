"""Licensed software. All installs of a package link to one licence file, which outlives them."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable
from typing import Any

from spack.util.filesystem import force_symlink


def _ways_to_license(pkg: Any) -> list[str]:
    ways = []
    if pkg.license_vars:
        ways.append(f"{' or '.join(pkg.license_vars)} can name a licence file or server.")
    if pkg.license_url:
        ways.append(f"See {pkg.license_url}")
    return ways


def prepare_license(pkg: Any, warn: Callable[[str], None]) -> None:
    """Makes the file if there is none. Builds run side by side, so no editor is opened."""
    path = pkg.global_license_file
    ways = _ways_to_license(pkg)
    if path is None:
        warn(" ".join(["a licence is needed to use it.", *ways]))
    elif not os.path.exists(path):
        lines = [f"Put the licence of {pkg.name}, or its server's address, above this line.", *ways]
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with contextlib.suppress(FileExistsError), open(path, "x", encoding="utf-8") as file:
            file.writelines(f"{pkg.license_comment} {line}\n" for line in lines)
        warn(" ".join([f"a licence is needed to use it: put yours in {path}.", *ways]))


def link_license(pkg: Any) -> None:
    """Links replace any samples that were installed."""
    for name in pkg.license_files:
        link = os.path.abspath(os.path.join(pkg.prefix, name))
        if link == pkg.global_license_file:
            continue
        os.makedirs(os.path.dirname(link), exist_ok=True)
        force_symlink(pkg.global_license_file, link)

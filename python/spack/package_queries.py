"""Answers `spec["mpi"].libs` and its kin, from the package or else from its prefix."""

from __future__ import annotations

from typing import Any

from spack.error import NoHeadersError, NoLibrariesError
from spack.util.filesystem import find_headers, find_libraries


def _default_headers(spec: Any) -> Any:
    home = spec.package.home
    if headers := find_headers("*", root=home.include, recursive=True):
        return headers
    raise NoHeadersError(f"{spec.name} has no headers in {home}")


def _default_libs(spec: Any) -> Any:
    home = spec.package.home
    pattern = "lib" + spec.name.removeprefix("lib").replace("-", "?")
    for shared, ruled_out_by in ((True, "~shared"), (False, "+shared")):
        if not spec.satisfies(ruled_out_by) and (
            libs := find_libraries(pattern, home, shared=shared, recursive=True)
        ):
            return libs
    raise NoLibrariesError(f"{spec.name} has no library {pattern} in {home}")


_DEFAULTS = {"headers": _default_headers, "libs": _default_libs}


def query(spec: Any, name_asked_for: str, attribute: str) -> Any:
    """`attribute` of the package; asked for as the virtual `mpi`, it may have `mpi_ATTRIBUTE`."""
    names = [attribute]
    if name_asked_for != spec.name:
        names.insert(0, f"{name_asked_for}_{attribute}")
    for name in names:
        try:
            value = getattr(spec.package, name)
        except AttributeError:
            continue
        if value is None:
            raise AttributeError(f"the recipe of {spec.name} found no {name} in {spec.prefix}")
        return value
    if attribute in _DEFAULTS:
        return _DEFAULTS[attribute](spec)
    raise AttributeError(f"the recipe of {spec.name} has no attribute '{attribute}'")

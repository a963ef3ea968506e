"""Finding files by glob pattern. Results come in the same order on every file system."""

from __future__ import annotations

import contextlib
import os
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from spack.util.filesystem.lists import HeaderList, LibraryList
from spack.util.filesystem.paths import StrPath
from spack.util.lang import dedupe

library_extensions = ["a", "la", "so", "tbd", "dylib"]

_HEADER_EXTENSIONS = ("h", "hpp", "hxx", "hh", "H", "txx", "tcc", "icc", "mod", "inc")
_SYSTEM_LIBRARY_FOLDERS = [
    f"{root}/{lib}" for root in ("", "/usr", "/usr/local") for lib in ("lib64", "lib")
]


def _one_or_many(value: Any) -> list[str]:
    many = [value] if isinstance(value, (str, os.PathLike)) else value
    return [str(os.fspath(item)) for item in many]


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _folders(
    roots: list[str], max_depth: int | None, follow_links: bool
) -> Iterator[tuple[str, list[str]]]:
    """Each readable folder once, with the names it holds; shallow ones first."""
    queue = deque((root, 0) for root in roots)
    seen = set()
    while queue:
        folder, depth = queue.popleft()
        try:
            identity = _identity(os.stat(folder))
            if identity in seen:
                continue
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            continue
        seen.add(identity)
        yield folder, [entry.name for entry in entries]
        for entry in entries if max_depth is None or depth < max_depth else ():
            with contextlib.suppress(OSError):  # a link that points at itself
                if entry.is_dir(follow_symlinks=follow_links):
                    queue.append((entry.path, depth + 1))


def find(
    root: StrPath | Iterable[StrPath],
    files: str | Iterable[str],
    recursive: bool = True,
    max_depth: int | None = None,
) -> list[str]:
    """The absolute paths that match: those of the first pattern, sorted, then the next one's.

    A pattern may name folders too, as in ``lib*/*.so``. Links to folders are followed.
    """
    import fnmatch
    import glob

    if max_depth and not recursive:
        raise ValueError("max_depth needs recursive=True")
    roots = [os.path.abspath(path) for path in _one_or_many(root)]
    found: dict[str, list[str]] = {pattern: [] for pattern in _one_or_many(files)}
    for folder, names in _folders(roots, max_depth if recursive else 0, follow_links=True):
        for pattern, paths in found.items():
            if "/" in pattern:
                paths += glob.glob(os.path.join(glob.escape(folder), pattern))
            else:
                paths += [os.path.join(folder, name) for name in fnmatch.filter(names, pattern)]

    # Through a linked folder, a pattern with a slash reaches one file by two paths.
    by_file = any("/" in pattern for pattern in found)
    ordered = (path for paths in found.values() for path in sorted(paths))
    return list(dedupe(ordered, key=lambda path: _identity(os.lstat(path)) if by_file else path))


def find_first(root: StrPath, files: str | Iterable[str], bfs_depth: int = 2) -> str | None:
    """A shallowest match, found without reading the rest of the tree."""
    import fnmatch

    patterns = _one_or_many(files)
    for folder, names in _folders(_one_or_many(root), None, follow_links=False):
        for pattern in patterns:
            if matches := fnmatch.filter(names, pattern):
                return os.path.join(folder, matches[0])
    return None


def find_headers(
    headers: str | Iterable[str], root: StrPath, recursive: bool = False
) -> HeaderList:
    """``headers`` are patterns without an extension."""
    patterns = [f"{name}.{ext}" for name in _one_or_many(headers) for ext in _HEADER_EXTENSIONS]
    return HeaderList(find(root, patterns, recursive))


def find_all_headers(root: StrPath) -> HeaderList:
    return find_headers("*", root, recursive=True)


def find_libraries(
    libraries: str | Iterable[str],
    root: StrPath,
    shared: bool = True,
    recursive: bool = False,
    runtime: bool = True,
    max_depth: int | None = None,
) -> LibraryList:
    """``libraries`` are patterns such as "libz", without an extension.

    A recursive search ends early if lib or lib64 has a match. ``runtime`` matters on Windows only.
    """
    patterns = [f"{name}.{'so' if shared else 'a'}" for name in _one_or_many(libraries)]
    for usual in ("lib", "lib64") if recursive else ():
        folder = os.path.join(root, usual)
        if os.path.isdir(folder) and (found := find(folder, patterns, recursive=False)):
            return LibraryList(found)
    return LibraryList(find(root, patterns, recursive, max_depth))


def find_all_libraries(root: StrPath, recursive: bool = False) -> LibraryList:
    return find_libraries("*", root, True, recursive) + find_libraries("*", root, False, recursive)


def find_system_libraries(libraries: str | Iterable[str], shared: bool = True) -> LibraryList:
    """Each library from the first of the system's library folders that has it."""
    found = LibraryList([])
    for name in _one_or_many(libraries):
        searches = (find_libraries(name, root, shared, True) for root in _SYSTEM_LIBRARY_FOLDERS)
        found += next(filter(None, searches), LibraryList([]))
    return found

"""Copying files and trees. A source may be a glob pattern.

`install` and `install_tree` also give each copy the modes of an installed file, whatever the
source's were: readable by all, writable by the owner, executable if it was.
"""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from typing import Any, Callable, Optional

from spack.util.filesystem.paths import StrPath, path_contains_subdirectory

Ignore = Optional[Callable[[str], bool]]


def move(src: StrPath, dst: StrPath, *args: Any, **kwargs: Any) -> str:
    """shutil.move, without the cost of importing shutil until it is needed."""
    import shutil

    return str(shutil.move(src, dst, *args, **kwargs))


def tree_entries(
    root: str, ignore: Ignore = None, follow_links: bool = False, below: str = ""
) -> Iterator[tuple[str, bool]]:
    """Each path relative to ``root``, starting with "", and whether it is a folder."""
    if ignore and ignore(below):
        return
    yield below, True
    for entry in sorted(os.scandir(os.path.join(root, below)), key=lambda entry: entry.name):
        path = os.path.join(below, entry.name)
        if entry.is_dir(follow_symlinks=follow_links):
            yield from tree_entries(root, ignore, follow_links, path)
        elif not (ignore and ignore(path)):
            yield path, False


def _matches(pattern: StrPath) -> list[str]:
    import glob

    text = str(os.fspath(pattern))
    # A path that merely contains brackets is no pattern.
    found = sorted(glob.glob(text)) or ([text] if os.path.lexists(text) else [])
    if not found:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), text)
    return found


def _give_installed_mode(source: str, target: StrPath) -> None:
    if not os.path.islink(target):
        base = 0o755 if os.path.isdir(target) else 0o644
        inherited = os.stat(target).st_mode & 0o2000 if os.path.isdir(target) else 0  # setgid
        os.chmod(target, base | inherited | os.stat(source).st_mode & 0o111)


def copy(src: StrPath, dest: StrPath, _permissions: bool = False) -> None:
    import shutil

    sources = _matches(src)
    if len(sources) > 1 and not os.path.isdir(dest):
        raise ValueError(f"{src} matches {len(sources)} files, but {dest} is not a folder")
    for source in sources:
        target = shutil.copy(source, dest)
        if _permissions:
            _give_installed_mode(source, target)


def install(src: StrPath, dest: StrPath) -> None:
    copy(src, dest, _permissions=True)


def copy_tree(
    src: StrPath,
    dest: StrPath,
    symlinks: bool = True,
    ignore: Ignore = None,
    _permissions: bool = False,
) -> None:
    """Copies what ``src`` holds into ``dest``, which may exist.

    Links stay links unless ``symlinks`` is false; an absolute one into the source is pointed into
    the copy. ``ignore`` is given each relative path, and says whether to leave it out.
    """
    import shutil

    to = os.path.abspath(dest)
    for root in [os.path.abspath(match) for match in _matches(src)]:
        if path_contains_subdirectory(to, root):
            raise ValueError(f"cannot copy {root} into itself, at {to}")
        for path, is_folder in tree_entries(root, ignore, follow_links=not symlinks):
            source, target = os.path.join(root, path), os.path.join(to, path)
            if is_folder:
                os.makedirs(target, exist_ok=True)
            elif symlinks and os.path.islink(source):
                _copy_link(source, target, root, to, ignore)
            else:
                shutil.copy2(source, target)
            if _permissions and os.path.lexists(target):
                _give_installed_mode(source, target)


def _copy_link(source: str, target: str, root: str, to: str, ignore: Ignore) -> None:
    points_to = os.readlink(source)
    parts = points_to.split(os.sep)
    if ignore and any(ignore(os.sep.join(parts[: n + 1])) for n in range(len(parts))):
        return  # it would dangle
    if os.path.isabs(points_to) and path_contains_subdirectory(points_to, root):
        points_to = os.path.join(to, os.path.relpath(points_to, root))
    if os.path.islink(target):
        os.remove(target)
    os.symlink(points_to, target)


def install_tree(src: StrPath, dest: StrPath, symlinks: bool = True, ignore: Ignore = None) -> None:
    copy_tree(src, dest, symlinks, ignore, _permissions=True)

"""Makes the files of one tree appear in another, as links."""

from __future__ import annotations

import contextlib
import os
from typing import Callable

from spack.error import SpackError
from spack.util.filesystem.copying import Ignore, tree_entries

# Keeps a folder that was empty before a merge from being removed by the unmerge.
_KEEP = ".spack-empty"


class MergeConflictError(SpackError):
    """Something is already where a merge would put a file or a folder."""


def _remove_link(source: str, link: str) -> None:
    if os.path.islink(link) and os.path.realpath(link) == os.path.realpath(source):
        os.remove(link)


class LinkTree:
    """``ignore`` is given each path relative to the source, and says whether to leave it out."""

    def __init__(self, source_root: str) -> None:
        if not os.path.exists(source_root):
            raise FileNotFoundError(f"cannot link from {source_root}: there is no such folder")
        self._root = source_root

    def _pairs(self, dest_root: str, ignore: Ignore) -> list[tuple[str, str, bool]]:
        """Source, destination, and whether it is a folder; parents come first."""
        return [
            (os.path.join(self._root, path), os.path.join(dest_root, path), is_folder)
            for path, is_folder in tree_entries(self._root, ignore)
        ]

    def find_conflict(
        self, dest_root: str, ignore: Ignore = None, ignore_file_conflicts: bool = False
    ) -> str | None:
        for source, dest, is_folder in self._pairs(dest_root, ignore):
            if os.path.lexists(dest):
                mismatch = os.path.isdir(source) != os.path.isdir(dest)
                if mismatch or not (is_folder or ignore_file_conflicts):
                    return dest
        return None

    def merge(
        self,
        dest_root: str,
        ignore_conflicts: bool = False,
        ignore: Ignore = None,
        link: Callable[[str, str], object] = os.symlink,
        relative: bool = False,
    ) -> None:
        """Makes the folders and links the files. After a conflict nothing has changed."""
        if conflict := self.find_conflict(dest_root, ignore, ignore_conflicts):
            raise MergeConflictError(
                f"cannot link {self._root} into {dest_root}: {conflict} exists"
            )
        for source, dest, is_folder in self._pairs(dest_root, ignore):
            if not is_folder:
                if not os.path.lexists(dest):
                    link(
                        os.path.relpath(source, os.path.dirname(dest)) if relative else source, dest
                    )
            elif not os.path.isdir(dest):
                os.makedirs(dest)
            elif not os.listdir(dest):
                open(os.path.join(dest, _KEEP), "wb").close()

    def unmerge(
        self,
        dest_root: str,
        ignore: Ignore = None,
        remove_file: Callable[[str, str], object] = _remove_link,
    ) -> None:
        """Removes this tree's links, and the folders that were made for them."""
        for source, dest, is_folder in reversed(self._pairs(dest_root, ignore)):
            if not is_folder:
                remove_file(source, dest)
                continue
            with contextlib.suppress(OSError):  # it still holds something
                os.rmdir(dest)
            with contextlib.suppress(FileNotFoundError):
                os.remove(os.path.join(dest, _KEEP))

"""Removing files and trees."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import Any

from spack.util.filesystem.copying import move
from spack.util.filesystem.paths import StrPath


def rmtree(path: StrPath, *args: Any, **kwargs: Any) -> None:
    """shutil.rmtree, without the cost of importing shutil until it is needed."""
    import shutil

    shutil.rmtree(path, *args, **kwargs)


def force_remove(*paths: StrPath) -> None:
    """Removes what it can of these files, like `rm -f`."""
    for path in paths:
        with contextlib.suppress(OSError):
            os.remove(path)


def remove_directory_contents(dir: StrPath) -> None:
    for entry in list(os.scandir(dir)) if os.path.exists(dir) else ():
        if entry.is_dir(follow_symlinks=False):
            rmtree(entry.path)
        else:
            os.remove(entry.path)


def remove_linked_tree(path: StrPath) -> None:
    """Removes a tree, or a link and the tree that it points to."""
    rmtree(os.path.realpath(path), ignore_errors=True)
    if os.path.islink(path):
        os.remove(path)


@contextlib.contextmanager
def safe_remove(*files_or_dirs: StrPath) -> Iterator[dict[str, str]]:
    """Removes what the patterns match, and puts it back if the block fails.

    The block is told where each path is kept meanwhile.
    """
    import glob
    import tempfile

    matches = {os.path.abspath(m) for pattern in files_or_dirs for m in glob.glob(str(pattern))}
    attic = tempfile.mkdtemp()
    kept: dict[str, str] = {}
    try:
        for path in sorted(matches):  # a folder comes before what it holds, and takes that along
            if os.path.lexists(path):
                kept[path] = move(path, os.path.join(attic, str(len(kept))))
        yield kept
    except BaseException:
        for path, place in kept.items():
            move(place, path)
        rmtree(attic)  # not reached if something could not be put back
        raise
    rmtree(attic, ignore_errors=True)

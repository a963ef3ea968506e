"""One path at a time: spelling it, asking about it, making it, setting its mode."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import Union

StrPath = Union[str, "os.PathLike[str]"]


def join_path(prefix: object, *args: object) -> str:
    """As os.path.join, for anything that prints as a path, such as a version."""
    return os.path.join(str(prefix), *map(str, args))


def ancestor(dir: StrPath, n: int = 1) -> str:
    return os.path.abspath(os.path.join(dir, *[os.pardir] * n))


def path_contains_subdirectory(path: StrPath, root: StrPath) -> bool:
    """Whether ``path`` is ``root`` or lies below it."""
    top = os.path.abspath(root)
    return os.path.commonpath([os.path.abspath(path), top]) == top


def is_exe(path: StrPath) -> bool:
    return os.access(path, os.X_OK) and os.path.isfile(path)


def can_access(file_name: StrPath) -> bool:
    return os.access(file_name, os.R_OK | os.W_OK)


def has_shebang(path: StrPath) -> bool:
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return file.read(2) == b"#!"
    return False


def set_executable(path: StrPath) -> None:
    """Lets whoever may read the file run it."""
    mode = os.stat(path).st_mode
    os.chmod(path, mode | (mode & 0o444) >> 2)


def set_install_permissions(path: StrPath) -> None:
    if not os.path.islink(path):
        os.chmod(path, 0o755 if os.path.isdir(path) else 0o644)


def touch(path: StrPath) -> None:
    try:
        os.utime(path)
    except FileNotFoundError:
        open(path, "ab").close()


def force_symlink(src: StrPath, dest: StrPath) -> None:
    if os.path.lexists(dest):
        os.remove(dest)
    os.symlink(src, dest)


def mkdirp(
    *paths: StrPath,
    mode: int | None = None,
    group: str | int | None = None,
    default_perms: str | None = None,
) -> None:
    """Makes folders and their parents.

    Each new folder gets ``mode`` and ``group``. With ``default_perms="parents"`` only the last
    does, and the others copy the folder above them.
    """
    if default_perms not in (None, "args", "parents"):
        raise ValueError(f"default_perms must be 'args' or 'parents', not {default_perms!r}")
    for path in paths:
        missing, existing = [], os.path.abspath(path)
        while not os.path.exists(existing):
            missing.append(existing)
            existing = os.path.dirname(existing)
        os.makedirs(path, exist_ok=True)
        for folder in missing:  # deepest first, since a mode may bar the way
            if default_perms == "parents" and folder != missing[0]:
                above = os.stat(existing)
                _set_access(folder, above.st_mode, above.st_gid)
            else:
                _set_access(folder, mode, group)


def _set_access(folder: str, mode: int | None, group: str | int | None) -> None:
    if group is not None:
        import shutil

        shutil.chown(folder, group=group)
    if mode is not None:  # second, since chown clears the setgid bit
        os.chmod(folder, mode)


@contextlib.contextmanager
def working_dir(dirname: StrPath, *, create: bool = False) -> Iterator[None]:
    if create:
        mkdirp(dirname)
    previous = os.getcwd()
    os.chdir(dirname)
    try:
        yield
    finally:
        os.chdir(previous)


@contextlib.contextmanager
def keep_modification_time(*filenames: StrPath) -> Iterator[None]:
    """Hides the block's edits from make, which would regenerate the files."""
    times = {name: os.stat(name) for name in filenames if os.path.exists(name)}
    yield
    for name, then in times.items():
        with contextlib.suppress(FileNotFoundError):
            os.utime(name, ns=(then.st_atime_ns, then.st_mtime_ns))

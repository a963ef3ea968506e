"""What is done to every prefix once its recipe has filled it. It is walked only once."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterator
from typing import Any

from spack import settings
from spack.hooks.sbang import filter_shebang


def _entries(folder: str, umask: int) -> Iterator[tuple[str, int]]:
    """Gives all below `folder` its installed mode, and yields each file with that."""
    for entry in list(os.scandir(folder)):
        if entry.is_symlink():
            continue
        found = entry.stat().st_mode
        usual = 0o755 if stat.S_ISDIR(found) or found & 0o111 else 0o644
        # Where the umask lets a group write, that is the site's wish.
        mode = found & 0o7000 | (usual | found & 0o020) & ~umask
        if mode != stat.S_IMODE(found):
            os.chmod(entry.path, mode)
        if stat.S_ISDIR(found):
            yield from _entries(entry.path, umask)
        elif stat.S_ISREG(found):
            yield entry.path, mode


def finish(pkg: Any, warn: Callable[[str], None]) -> None:
    if pkg.license_required:
        from spack.hooks.licensing import link_license

        link_license(pkg)

    os.umask(umask := os.umask(0o077))
    binaries = []
    for path, mode in _entries(pkg.prefix, umask):
        with open(path, "rb", buffering=0) as file:
            magic = file.read(4)
        if magic == b"\x7fELF":
            binaries.append(path)
        elif magic.startswith(b"#!") and mode & 0o111:
            filter_shebang(path)
    if not binaries:
        return

    from spack.hooks import linking

    for path in binaries:
        linking.drop_dead_run_paths(path)
    if settings.bind:
        linking.bind(pkg, binaries, warn)
    if settings.missing_libraries != "ignore":
        linking.report_missing(pkg, binaries, warn)

"""Where a host keeps shared libraries, and which of them its programs can use."""

from __future__ import annotations

import functools
import glob
import os
import re
import sys
from collections.abc import Iterator

from spack.util.elf import ElfParsingError, get_elf_compat

_LAST_RESORTS = ("/lib64", "/usr/lib64", "/lib", "/usr/lib")


def _configured(file: str, seen: set[str]) -> Iterator[str]:
    if os.path.realpath(file) in seen:
        return
    seen.add(os.path.realpath(file))
    try:
        with open(file, encoding="utf-8", errors="surrogateescape") as text:
            lines = [line.partition("#")[0].strip() for line in text]
    except OSError:
        return
    for line in lines:
        if line.startswith("/"):
            yield line
        elif line.split()[:1] == ["include"]:
            for pattern in line.split()[1:]:
                for included in sorted(glob.glob(os.path.join(os.path.dirname(file), pattern))):
                    yield from _configured(included, seen)


def loader_path() -> list[str]:
    """The folders that the dynamic loader searches, in its order."""
    named = filter(os.path.isabs, os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    return [*named, *_configured("/etc/ld.so.conf", set()), *_LAST_RESORTS]


@functools.cache
def _kind(file: str) -> tuple[bool, bool, int] | None:
    try:
        return get_elf_compat(file)
    except (OSError, ElfParsingError):
        return None


def is_native(file: str) -> bool:
    """False for a linker script, an archive, or a library for another machine."""
    return os.path.isfile(file) and _kind(file) == _kind(sys.executable)


def prefix_of(folder: str) -> str:
    found = re.match(r"(.*)/lib(?:64)?/", f"{folder}/")
    return (found[1] or "/") if found else folder

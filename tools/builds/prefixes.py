"""Compares two installs of one spec: their files, and the run paths in them."""

from __future__ import annotations

import os
import re
import subprocess
from pathlib import Path

_METADATA = (".spack", ".weft")


def _describe(path: Path, store: Path) -> str:
    if path.is_symlink():
        return f"a link to {os.readlink(path)}".replace(str(store), "STORE")
    if path.is_dir():
        return "a folder"
    what = "a program" if os.access(path, os.X_OK) else "a file"
    with open(path, "rb") as file:
        if file.read(4) != b"\x7fELF":
            return what
    dynamic = subprocess.run(["readelf", "-d", path], capture_output=True, text=True).stdout
    found = re.findall(r"\((RPATH|RUNPATH)\).*\[(.*)\]", dynamic)
    return " with ".join([what, *map(" ".join, found)]).replace(str(store), "STORE")


def contents(prefix: Path, store: Path) -> dict[str, str]:
    names = (path.relative_to(prefix) for path in prefix.rglob("*"))
    return {str(n): _describe(prefix / n, store) for n in names if n.parts[0] not in _METADATA}


def differences(ours: dict[str, str], theirs: dict[str, str]) -> list[str]:
    return [
        f"{name}: {ours.get(name, 'absent')} in weft, {theirs.get(name, 'absent')} in Spack"
        for name in sorted({*ours, *theirs})
        if ours.get(name) != theirs.get(name)
    ]

"""Reads what is installed on the host, and notes all that it looks at.

weft keeps the outcome until one of those files or variables changes. So a recipe's detection must
read through a Place, also to learn that something is absent.
"""

from __future__ import annotations

import fnmatch
import mmap
import os
import re
import subprocess
import sysconfig
from collections.abc import Iterable

_MULTIARCH = sysconfig.get_config_var("MULTIARCH") or f"{os.uname().machine}-linux-gnu"
_LIBRARY_FOLDERS = ("lib64", "lib", f"lib/{_MULTIARCH}")


class Survey:
    def __init__(self) -> None:
        self.paths: dict[str, None] = {}  # an ordered set
        self.variables: dict[str, str] = {}

    def folders_in(self, variable: str) -> list[str]:
        value = self.variables[variable] = os.environ.get(variable, "")
        return [os.path.normpath(folder) for folder in value.split(":") if os.path.isabs(folder)]

    def matches(self, pattern: str) -> list[str]:
        """The paths that exist and match, in order. Any part may have a `*`."""
        if "*" not in pattern:
            self.paths[pattern] = None
            return [pattern] if os.path.exists(pattern) else []
        above, name = os.path.split(pattern)
        patterns = []
        for folder in self.matches(above):
            names = fnmatch.filter(_listing(folder), name) if "*" in name else [name]
            patterns += [os.path.join(folder, each) for each in names]
        self.paths.update(dict.fromkeys(patterns))
        return list(filter(os.path.exists, patterns))


def _listing(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


class Place:
    """A prefix in which a package may be installed. Patterns are relative to it."""

    def __init__(self, survey: Survey, prefix: str) -> None:
        self._survey = survey
        self.prefix = prefix

    def files(self, *patterns: str) -> list[str]:
        paths = (os.path.join(self.prefix, pattern) for pattern in patterns)
        return [found for path in paths for found in self._survey.matches(path)]

    def libraries(self, *patterns: str) -> list[str]:
        """The same, in the folders where libraries are kept."""
        return self.files(*(f"{lib}/{each}" for each in patterns for lib in _LIBRARY_FOLDERS))

    def macros(self, *headers: str) -> dict[str, str]:
        """What the headers `#define`, as the first word of each value."""
        definition = r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]*(\S*)"
        found: dict[str, str] = {}
        for path in reversed(self.files(*(f"include/{header}" for header in headers))):
            with open(path, errors="replace") as header:
                found.update(re.findall(definition, header.read()))
        return found

    def pkg_config_version(self, *modules: str) -> str | None:
        files = self.libraries(*(f"pkgconfig/{module}.pc" for module in modules))
        return text_in(files, r"(?m)^Version:\s*(\d[\d.]*)")

    def output(self, program: str, *arguments: str) -> str:
        """What a program prints; nothing if it is absent."""
        for path in self.files(program):
            return subprocess.run(
                [path, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**os.environ, "LC_ALL": "C"},
                errors="replace",
                timeout=20,
            ).stdout
        return ""


def first_group(pattern: str, text: str) -> str | None:
    match = re.search(pattern, text)
    return match[1] if match else None


def text_in(paths: Iterable[str], pattern: str) -> str | None:
    """The first group of the first match in any of these files, which may be binary."""
    for path in filter(os.path.getsize, paths):
        with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
            if match := re.search(pattern.encode(), data):
                return match[1].decode()
    return None


def dotted(macros: dict[str, str], template: str, parts: str = "MAJOR MINOR PATCH") -> str | None:
    """The version that macros spell, whose names are `template` with each part for its `{}`."""
    values = [macros.get(template.format(part), "") for part in parts.split()]
    if not all(values):
        return None
    return ".".join(str(int(value, 16 if "x" in value else 10)) for value in values)

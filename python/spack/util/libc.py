"""Finds which C library a compiler links against, through its dynamic linker."""

from __future__ import annotations

import functools
import os
import re

from spack.spec import Spec
from spack.util.executable import Executable, ProcessError


def parse_dynamic_linker(output: str) -> str | None:
    """The dynamic linker that the last link command in a compiler's verbose output names."""
    named = re.findall(r"""-dynamic-linker(?:=|["']?\s+["']?)([^\s"']+)""", output)
    return named[-1] if named else None


@functools.cache
def default_folders(dynamic_linker: str) -> set[str]:
    """The real paths of the folders that it searches unasked. glibc tells since 2.33."""
    try:
        text = Executable(dynamic_linker)(
            "--help", output=str, error=os.devnull, extra_env={"LC_ALL": "C"}
        )
    except ProcessError:
        return set()
    lines = (line.partition(" (system search path)") for line in text.splitlines())
    return {os.path.realpath(folder.strip()) for folder, marked, _ in lines if marked}


def _identify(program: str) -> str | None:
    """A spec such as "glibc@=2.36", from what ld.so or ldd says of itself."""
    try:
        banner = Executable(program)(
            "--version", output=str, error=str, fail_on_error=False, extra_env={"LC_ALL": "C"}
        )
    except ProcessError:
        return None
    if musl := re.search(r"^musl libc.*\nVersion (\S+)", banner, re.MULTILINE):
        return f"musl@={musl[1]}"
    # The first line ends in the version, after any of the distribution's own in brackets.
    glibc = re.match(r".* (\d+(?:\.\d+)+)\.?\n", banner)
    return f"glibc@={glibc[1]}" if glibc and "Free Software Foundation" in banner else None


def libc_from_dynamic_linker(dynamic_linker: str) -> Spec | None:
    """The C library that a dynamic linker belongs to, as an external spec."""
    folder = os.path.dirname(os.path.realpath(dynamic_linker))
    # PREFIX/lib, or PREFIX/lib/x86_64-linux-gnu as on Debian.
    libs = [f for f in (folder, os.path.dirname(folder)) if f.endswith(("/lib", "/lib64"))]
    if not libs or not os.path.exists(dynamic_linker):
        return None
    prefix = os.path.dirname(libs[0])

    # Before glibc 2.33 only ldd has --version.
    probes = [(dynamic_linker, prefix), (os.path.join(prefix, "bin/ldd"), prefix)]
    if prefix == "/":
        probes.append(("/usr/bin/ldd", "/usr"))
    for program, home in probes:
        if text := _identify(program):
            return Spec(text, external_path=home)
    return None

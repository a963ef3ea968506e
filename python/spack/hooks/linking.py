"""How installed programs and libraries find each other: `config:shared_linking`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from typing import Any

from spack import settings
from spack.error import InstallError
from spack.util.elf import ElfFile, ElfParsingError, parse_elf, shorten_rpath
from spack.util.executable import which

# What the host supplies, or a compiler's runtime finds by itself. Each is followed by ".so.*".
_OF_THE_HOST = (
    "ld-linux* ld-musl-* ld64 linux-vdso libc libm libmvec libdl librt libpthread libutil libanl "
    "libnsl libnss_* libresolv libthread_db libmemusage libpcprofile libSegFault "
    "libgcc_s libstdc++ libgfortran libquadmath libgomp libatomic libitm libssp libcc1 "
    "lib[alt]san libubsan libselinux libudev libcuda libur_loader"
)


def _parsed(path: str) -> ElfFile | None:
    try:
        with open(path, "rb") as file:
            return parse_elf(file, interpreter=True, dynamic_section=True)
    except (OSError, ElfParsingError):
        return None


def drop_dead_run_paths(path: str) -> None:
    """The wrapper had to guess, and the loader would try each guess for every library."""
    if (elf := _parsed(path)) is None:
        return
    kept = b":".join(
        folder
        for folder in elf.dt_rpath_str.split(b":")
        if folder.startswith(b"$") or (os.path.isabs(folder) and os.path.lexists(folder))
    )
    if kept != elf.dt_rpath_str:
        try:
            with open(path, "rb+") as file:
                shorten_rpath(file, elf, kept)
        except OSError as error:  # such as a program that the build left running
            print(f"==> The run paths of {path} stay as they are: {error.strerror}")


def _unbindable(pkg: Any) -> list[str]:
    """The files and folders that the recipe names, or that links of those names lead to."""
    return [
        os.path.realpath(os.path.join(folder, name))
        for folder, folders, files in os.walk(pkg.prefix)
        for name in (*folders, *files)
        if name in pkg.non_bindable_shared_objects
    ]


def bind(pkg: Any, binaries: list[str], warn: Callable[[str], None]) -> None:
    """Makes each library's path its soname, so that what links it needs no search."""
    spared = tuple(f"{path}/" for path in _unbindable(pkg))
    libraries = {}
    for path in binaries:
        elf = _parsed(path)
        is_library = elf and elf.has_pt_dynamic and (elf.has_soname or not elf.has_pt_interp)
        if is_library and not f"{os.path.realpath(path)}/".startswith(spared):
            libraries[os.stat(path).st_ino] = path
    patchelf = which("patchelf")
    for path in libraries.values():
        if patchelf is None:
            warn("its libraries are not bound: config:shared_linking:bind needs patchelf on PATH")
            return
        complaint = patchelf("--set-soname", path, path, error=str, fail_on_error=False)
        if patchelf.returncode != 0:
            warn(f"{path} is not bound: {complaint.strip()}")


def _faults(path: str, allowed: list[str]) -> Iterator[str]:
    from fnmatch import fnmatchcase

    if (elf := _parsed(path)) is None or not elf.has_needed:
        return
    origin = os.path.dirname(path)
    listed = os.fsdecode(elf.dt_rpath_str).replace("${ORIGIN}", origin).replace("$ORIGIN", origin)
    folders = list(filter(None, listed.split(":")))
    yield from (f"has the relative run path {f}" for f in folders if not os.path.isabs(f))
    for name in map(os.fsdecode, elf.dt_needed_strs):
        if "/" not in name and any(fnmatchcase(name, pattern) for pattern in allowed):
            continue
        places = [name] if "/" in name else [os.path.join(folder, name) for folder in folders]
        candidates = filter(None, map(_parsed, filter(os.path.isabs, places)))
        if not any(candidate.kind == elf.kind for candidate in candidates):
            yield f"needs {name}"


def report_missing(pkg: Any, binaries: list[str], warn: Callable[[str], None]) -> None:
    """A library counts as found only through a file's own run paths."""
    allowed = [*(f"{name}.so.*" for name in _OF_THE_HOST.split()), *pkg.unresolved_libraries]
    faults = [
        f"\n  {os.path.relpath(path, pkg.prefix)} {fault}"
        for path in sorted(binaries)
        for fault in _faults(path, allowed)
    ]
    if not faults:
        return
    message = "some files cannot find their libraries through their run paths:" + "".join(faults)
    if settings.missing_libraries == "error":
        raise InstallError(message)
    warn(message)

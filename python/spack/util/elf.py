"""Reads the dynamic section of an ELF file, and edits it in place."""

from __future__ import annotations

import struct
from typing import BinaryIO, Callable

from spack.error import SpackError

_PT_LOAD, _PT_DYNAMIC, _PT_INTERP = 1, 2, 3
_DT_NULL, _DT_NEEDED, _DT_STRTAB, _DT_STRSZ, _DT_SONAME = 0, 1, 5, 10, 14
_DT_RPATH, _DT_RUNPATH = 15, 29


class ElfParsingError(SpackError):
    """The file is no ELF file, or is cut short."""


class ElfFile:
    """What `parse_elf` found. Strings are bytes, and empty where the file has none."""

    def __init__(self, is_64_bit: bool, is_little_endian: bool) -> None:
        self.is_64_bit = is_64_bit
        self.is_little_endian = is_little_endian
        self.machine = 0
        self.pt_interp_str = b""
        self.dt_soname_str = b""
        self.dt_rpath_str = b""
        self.dt_needed_strs: list[bytes] = []
        self.is_runpath = False
        self.dynamic_offset = 0
        self.dynamic: list[tuple[int, int]] = []  # tag and value, without the final DT_NULL
        self.strings = b""
        self.strings_offset = 0

    has_pt_interp = property(lambda self: bool(self.pt_interp_str))
    has_pt_dynamic = property(lambda self: bool(self.dynamic))
    has_soname = property(lambda self: bool(self.dt_soname_str))
    has_rpath = property(lambda self: bool(self.dt_rpath_str))
    has_needed = property(lambda self: bool(self.dt_needed_strs))

    @property
    def kind(self) -> tuple[bool, bool, int]:
        """Equal for two files that can be linked together."""
        return self.is_64_bit, self.is_little_endian, self.machine

    def layout(self, narrow: str, wide: str) -> struct.Struct:
        """A record of this file, given its 32-bit and its 64-bit format."""
        order = "<" if self.is_little_endian else ">"
        return struct.Struct(order + (wide if self.is_64_bit else narrow))

    def string(self, offset: int) -> bytes:
        return self.strings[offset:].partition(b"\0")[0]


def _read(file: BinaryIO, offset: int, size: int) -> bytes:
    if offset + size > file.seek(0, 2):
        raise ElfParsingError("the ELF file is cut short")
    file.seek(offset)
    return file.read(size)


def parse_elf(
    f: BinaryIO, interpreter: bool = False, dynamic_section: bool = False, only_header: bool = False
) -> ElfFile:
    ident = _read(f, 0, 6)
    if ident[:4] != b"\x7fELF" or ident[4] not in (1, 2) or ident[5] not in (1, 2):
        raise ElfParsingError("not an ELF file")
    elf = ElfFile(is_64_bit=ident[4] == 2, is_little_endian=ident[5] == 1)
    header = elf.layout("18xH8xI10xHH", "18xH12xQ14xHH")
    elf.machine, table, stride, count = header.unpack(_read(f, 0, header.size))
    if only_header:
        return elf

    record = elf.layout("III4xI", "I4xQQ8xQ")  # type, offset, address, size in the file
    segments = [record.unpack(_read(f, table + i * stride, record.size)) for i in range(count)]
    for kind, offset, _, size in segments:
        if kind == _PT_INTERP and interpreter:
            elf.pt_interp_str = _read(f, offset, size).partition(b"\0")[0]
        elif kind == _PT_DYNAMIC and dynamic_section:
            elf.dynamic_offset = offset
            _parse_dynamic(f, elf, size, segments)
    return elf


def _parse_dynamic(f: BinaryIO, elf: ElfFile, size: int, segments: list[tuple[int, ...]]) -> None:
    entry = elf.layout("iI", "qQ")
    for tag, value in entry.iter_unpack(_read(f, elf.dynamic_offset, size - size % entry.size)):
        if tag == _DT_NULL:
            break
        elf.dynamic.append((tag, value))

    values = dict(elf.dynamic)
    address = values.get(_DT_STRTAB, -1)
    for kind, offset, start, length in segments:
        if kind == _PT_LOAD and start <= address < start + length:
            elf.strings_offset = offset + address - start
            elf.strings = _read(f, elf.strings_offset, values.get(_DT_STRSZ, 0))

    elf.dt_needed_strs = [elf.string(value) for tag, value in elf.dynamic if tag == _DT_NEEDED]
    elf.is_runpath = _DT_RUNPATH in values
    nowhere = len(elf.strings)
    elf.dt_soname_str = elf.string(values.get(_DT_SONAME, nowhere))
    elf.dt_rpath_str = elf.string(values.get(_DT_RUNPATH, values.get(_DT_RPATH, nowhere)))


def _delete_entries(f: BinaryIO, elf: ElfFile, unwanted: Callable[[int, int], bool]) -> None:
    kept = [entry for entry in elf.dynamic if not unwanted(*entry)]
    padding = [(_DT_NULL, 0)] * (len(elf.dynamic) - len(kept))
    f.seek(elf.dynamic_offset)
    f.write(b"".join(elf.layout("iI", "qQ").pack(*entry) for entry in kept + padding))
    elf.dynamic = kept


def delete_needed_from_elf(f: BinaryIO, elf: ElfFile, needed: bytes) -> None:
    """Drops the dependency on one library. ``f`` is open for update and ``elf`` describes it."""
    _delete_entries(f, elf, lambda tag, value: tag == _DT_NEEDED and elf.string(value) == needed)


def delete_rpath(path: str) -> None:
    with open(path, "rb+") as f:
        elf = parse_elf(f, dynamic_section=True)
        _delete_entries(f, elf, lambda tag, _: tag in (_DT_RPATH, _DT_RUNPATH))


def shorten_rpath(f: BinaryIO, elf: ElfFile, rpath: bytes) -> None:
    """Overwrites the run path with a shorter one."""
    values = dict(elf.dynamic)
    f.seek(elf.strings_offset + values[_DT_RUNPATH if elf.is_runpath else _DT_RPATH])
    # The last word stays: a linker stores a symbol called `lib` as the end of `/opt/lib`.
    f.write((rpath + b"\0").ljust(elf.dt_rpath_str.rfind(b"/"), b"\0"))


def get_elf_compat(path: str) -> tuple[bool, bool, int]:
    with open(path, "rb") as f:
        return parse_elf(f, only_header=True).kind

"""Lists of headers and libraries that know the compiler flags which find them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from spack.util.lang import dedupe

Self = TypeVar("Self", bound="FileList")


def _stem(name: str, extensions: Iterable[str]) -> str:
    """Cuts at the first of the extensions that the name has: libz.so.1 gives libz."""
    return next((name.rpartition(ext)[0] for ext in extensions if ext in name), name)


class FileList(Sequence[str]):
    """Paths in order, each once."""

    def __init__(self, files: str | Iterable[str]) -> None:
        self.files = list(dedupe([files] if isinstance(files, str) else files))

    @property
    def directories(self) -> list[str]:
        return list(dedupe(os.path.dirname(file) for file in self.files if os.sep in file))

    @property
    def basenames(self) -> list[str]:
        return list(dedupe(os.path.basename(file) for file in self.files))

    def joined(self, separator: str = " ") -> str:
        return separator.join(self.files)

    def __getitem__(self, item: int | slice) -> Any:
        return type(self)(self.files[item]) if isinstance(item, slice) else self.files[item]

    def __len__(self) -> int:
        return len(self.files)

    def __add__(self: Self, other: Iterable[str]) -> Self:
        return type(self)([*self.files, *other])

    # Ours come first on either side, as recipes that were written for Spack expect.
    __radd__ = __add__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FileList) and self.files == other.files

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.files!r})"

    def __str__(self) -> str:
        return self.joined()


class HeaderList(FileList):
    def __init__(self, files: str | Iterable[str]) -> None:
        super().__init__(files)
        self._macros: list[str] = []
        self._directories: list[str] | None = None

    @property
    def headers(self) -> list[str]:
        return self.files

    @property
    def directories(self) -> list[str]:
        """What -I needs: each header's folder, cut after "include". It can be assigned."""
        folders = self._directories
        if folders is None:
            folders = [re.sub(r"\b(include)\b.*", r"\1", path) for path in super().directories]
        return list(dedupe(folders))

    @directories.setter
    def directories(self, value: str | Iterable[str] | None) -> None:
        folders = [value] if value and isinstance(value, str) else value or []
        self._directories = [os.path.normpath(folder) for folder in folders]

    @property
    def names(self) -> list[str]:
        return list(dedupe(_stem(name, (".cuh", ".hpp", ".hh", ".h")) for name in self.basenames))

    @property
    def include_flags(self) -> str:
        return " ".join(f"-I{folder}" for folder in self.directories)

    def add_macro(self, macro: str) -> None:
        self._macros.append(macro)

    @property
    def macro_definitions(self) -> str:
        return " ".join(self._macros)

    @property
    def cpp_flags(self) -> str:
        return " ".join([self.include_flags, *self._macros])


class LibraryList(FileList):
    @property
    def libraries(self) -> list[str]:
        return self.files

    @property
    def names(self) -> list[str]:
        """As -l takes them."""
        bare = (name.removeprefix("lib") for name in self.basenames)
        return list(dedupe(_stem(name, (".dylib", ".so", ".a")) for name in bare))

    @property
    def search_flags(self) -> str:
        return " ".join(f"-L{folder}" for folder in self.directories)

    @property
    def link_flags(self) -> str:
        return " ".join(f"-l{name}" for name in self.names)

    @property
    def ld_flags(self) -> str:
        return f"{self.search_flags} {self.link_flags}"

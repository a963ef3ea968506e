"""The folder of one build, as recipes see it. weft has filled it before the worker starts."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

SOURCE_FOLDER = "spack-src"


class Stage:
    """The main source. Indexing gives it first, then the stage of each resource."""

    def __init__(self, path: str, folder: str = SOURCE_FOLDER) -> None:
        self.path = path
        self.source_path = os.path.join(path, folder)
        self.archive_file: str | None = None  # the download; a clone has none
        self.resource: Any = None
        self.resource_stages: list[Stage] = []

    def __iter__(self) -> Iterator[Stage]:
        return iter([self, *self.resource_stages])

    def __getitem__(self, index: Any) -> Any:
        return [self, *self.resource_stages][index]

    def __len__(self) -> int:
        return 1 + len(self.resource_stages)

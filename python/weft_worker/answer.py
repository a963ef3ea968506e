"""Standard output, for the commands that answer on it."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable
from typing import Any


class Answer:
    """Make it before any recipe runs: what they and their programs print then goes to stderr."""

    def __init__(self) -> None:
        self._file = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def json(self, value: Any) -> None:
        with self._file as file:
            file.write(json.dumps(value).encode() + b"\n")

    def words(self, words: Iterable[str]) -> None:
        """Each is followed by a NUL."""
        with self._file as file:
            file.writelines(os.fsencode(word) + b"\0" for word in words)

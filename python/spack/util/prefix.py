"""Paths spelt as attributes."""

from __future__ import annotations

import os


class Prefix(str):
    """A path whose attributes are the paths below it: ``prefix.share.man``."""

    def __getattr__(self, name: str) -> Prefix:
        # copy, pickle and inspect probe for special methods; a path is not one.
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        return self.join(name)

    def join(self, string: str) -> Prefix:  # type: ignore[override]
        """The path below this one, for names that cannot be attributes."""
        return Prefix(os.path.join(self, string))

"""What the package API once had, beyond what it has today."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from spack import directives
from spack.directives_meta import Directive, directive
from spack.util import filesystem, tty

__all__ = ["find", "find_headers", "find_libraries", "version"]


@directive
def version(ver: Any, checksum: str | None = None, **kwargs: Any) -> Directive:
    """A number was as good as a string, and an unknown keyword was passed over."""
    known = {key: value for key, value in kwargs.items() if key in directives.VERSION_KEYWORDS}
    return directives.version.__wrapped__(str(ver), checksum, **known)  # type: ignore[attr-defined]


def _taking_recurse(search: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(search)
    def call(*args: Any, **kwargs: Any) -> Any:
        if "recurse" in kwargs:
            kwargs["recursive"] = kwargs.pop("recurse")
        return search(*args, **kwargs)

    return call


find = _taking_recurse(filesystem.find)
find_headers = _taking_recurse(filesystem.find_headers)
find_libraries = _taking_recurse(filesystem.find_libraries)


def send_warning_to_tty(message: object, *_: object) -> None:
    tty.warn(message)

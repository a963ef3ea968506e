"""Messages from recipes. They go to a build's log, so they carry no colour."""

from __future__ import annotations

import os
import sys
from typing import NoReturn, TextIO


def _say(stream: TextIO, label: str, message: object, details: tuple[object, ...]) -> None:
    print(f"==> {label}{message}", *details, sep="\n  ", file=stream, flush=True)


def msg(message: object, *details: object, **_: object) -> None:
    _say(sys.stdout, "", message, details)


info = msg


def warn(message: object, *details: object, **_: object) -> None:
    _say(sys.stderr, "Warning: ", message, details)


def error(message: object, *details: object, **_: object) -> None:
    _say(sys.stderr, "Error: ", message, details)


def debug(message: object, *details: object, **_: object) -> None:
    """Shown only if $WEFT_DEBUG is set."""
    if os.environ.get("WEFT_DEBUG"):
        _say(sys.stderr, "", message, details)


def die(message: object, *details: object, **_: object) -> NoReturn:
    error(message, *details)
    sys.exit(1)

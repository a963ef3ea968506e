"""Editing files line by line, as sed does."""

from __future__ import annotations

import os
import re
from typing import Any, Callable, Union

from spack.util.filesystem.paths import StrPath

Replacement = Union[str, Callable[["re.Match[str]"], str]]


def _expander(template: str) -> Callable[[re.Match[str]], str]:
    r"""Only \1 to \9 and \\ are special, so that paths and shell text need no escaping."""
    pieces = re.split(r"\\([1-9])", template.replace("\\\\", "\\"))
    return lambda match: "".join(
        (match[int(piece)] or "") if i % 2 else piece for i, piece in enumerate(pieces)
    )


def _region(lines: list[str], start_at: str | None, stop_at: str | None) -> range:
    """The lines between the two markers."""

    def position(marker: str | None, start: int) -> int:
        return next((i for i in range(start, len(lines)) if lines[i].strip() == marker), len(lines))

    first = 0 if start_at is None else position(start_at, 0) + 1
    return range(first, len(lines) if stop_at is None else position(stop_at, first))


def filter_file(
    regex: str,
    repl: Replacement,
    *filenames: StrPath,
    string: bool = False,
    backup: bool = False,
    ignore_absent: bool = False,
    start_at: str | None = None,
    stop_at: str | None = None,
    encoding: str | None = "utf-8",
) -> None:
    """Replaces each match of ``regex``, or of that very text if ``string``, in each line.

    Only lines after the one that reads ``start_at`` and before the one that reads ``stop_at`` are
    edited. Line endings and bytes that do not decode are kept. ``backup`` leaves NAME~.
    """
    pattern = re.compile(re.escape(regex) if string else regex)
    replace = repl if callable(repl) else _expander(repl)
    exactly: dict[str, Any] = {"encoding": encoding, "errors": "surrogateescape", "newline": ""}
    for name in filenames:
        if ignore_absent and not os.path.exists(name):
            continue
        with open(name, **exactly) as file:
            lines = file.readlines()
        for i in _region(lines, start_at, stop_at):
            lines[i] = pattern.sub(replace, lines[i])
        edited = "".join(lines).encode(encoding or "utf-8", "surrogateescape")
        if backup:
            import shutil

            shutil.copy(name, f"{name}~")
        _overwrite(name, edited)


def _overwrite(name: StrPath, content: bytes) -> None:
    """In place, to keep links and the mode; some releases ship their files read-only."""
    mode = os.stat(name).st_mode
    read_only = not mode & 0o200
    if read_only:
        os.chmod(name, mode | 0o200)
    with open(name, "wb") as file:
        file.write(content)
    if read_only:
        os.chmod(name, mode)


class FileFilter:
    """`filter_file`, with the files named once."""

    def __init__(self, *filenames: StrPath) -> None:
        self.filenames = filenames

    def filter(self, regex: str, repl: Replacement, string: bool = False, **options: Any) -> None:
        filter_file(regex, repl, *self.filenames, string=string, **options)


def change_sed_delimiter(old_delim: str, new_delim: str, *filenames: StrPath) -> None:
    """Turns sed's ``s@a@b@`` into ``s|a|b|g``, say, where paths would contain the delimiter.

    A command is recognised if it is quoted, or is a whole line and ends in a flag.
    """
    for delimiter in (old_delim, new_delim):
        if len(delimiter) != 1 or delimiter in "'\"":
            raise ValueError(f"a delimiter is one character and no quote, unlike {delimiter!r}")
    old = re.escape(old_delim)

    def rewrite(match: re.Match[str]) -> str:
        quote = match.groupdict().get("quote", "")
        return quote + new_delim.join(["s", match["find"], match["put"], "g"]) + quote

    inside = r"(?:\\(?P=quote)|(?!(?P=quote)).)"
    for command in (
        rf"^s{old}(?P<find>[^{old}]*){old}(?P<put>.*){old}[gIp]$",
        rf"""(?P<quote>['"])s{old}(?P<find>{inside}*?){old}(?P<put>{inside}*){old}[gIp]?(?P=quote)""",
    ):
        filter_file(command, rewrite, *filenames)

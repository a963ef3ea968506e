"""Finds the version in a download's URL, so that another can be put in its place."""

from __future__ import annotations

import re
from typing import Any

_EXTENSION = re.compile(
    r"\.(tar[._](gz|bz2|xz|zst|lz|Z)|tar|tgz|tbz2?|txz|zip|whl|gz|bz2|xz|Z)$", re.IGNORECASE
)


def archive_extension(url: str) -> str:
    """`tar.gz`, `zip` and so on, or nothing if the URL does not name an archive."""
    for part in (url, url.partition("?")[0], url.removesuffix("/download")):
        if match := _EXTENSION.search(part):
            return match[1]
    return ""


def find_version(url: str) -> str:
    match = re.search(r"\d[\d.]*\d|\d", url.rpartition("/")[2])
    return match[0] if match else ""


def substitute_version(url: str, new_version: Any) -> str:
    """`url` with every mention of its version replaced."""
    old = find_version(url)
    return url.replace(old, str(new_version)) if old else url

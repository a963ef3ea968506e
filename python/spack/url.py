"""Finds the version in a download's URL, so that another can be put in its place.

A file is taken to be named NAME, VERSION, LABELS, EXTENSION. The extension and the labels are
peeled off its end. The version is then what the rest ends with: one that the recipe declares, if
there is such, else a guess. A file without one is looked for in a folder that has.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

_EXTENSION = re.compile(r"\.((tar|TAR)\.(gz|bz2|xz|zst|Z)|tar|tgz|tbz2?|txz|zip|whl|gz|bz2|xz|Z)$")

# Words that say what a file holds, or which system it is for.
_CONTENTS = (
    r"all|bin|binary|code|complete|cpp|dist|dynamic|file|final|full|gem|gpl|gtk|incubating"
    r"|install|jar|orig|oss|public|rel|release|rock|run|sh|single|sources?|src(_0)?|stable|tar"
    r"|universal|with[a-z_-]+|\+"
)
_SYSTEMS = (
    r"amd64|apple|armv?(7l|6l|64)?|centos|darwin(64)?|i[36]86|ia32|intel|linux(_?64)?|(mac)?osx?"
    r"|ppc64(le)?|uni?x|x64|x86([_-]64)?|64bit"
)
_LABELS = re.compile(rf"([._-]?({_CONTENTS}|{_SYSTEMS}))+$|-(py|cp)[23].*", re.IGNORECASE)

# A number that begins a word, and all that follows it. In `bzip2-1.0.8` that is not the `2`.
_TAIL = re.compile(r"(?:^|(?<=[-_=])|(?<=[^\d]\.))[vV]?(?=(\d[\w.-]*)$)")


def _split(url: str) -> tuple[str, str]:
    """The URL up to its archive extension, and that extension."""
    for part in (url.removesuffix("/download"), re.split("[?#]", url)[0]):
        if match := _EXTENSION.search(part):
            return part[: match.start()], match[1]
    return url.removesuffix("/download"), ""


def archive_extension(url: str) -> str:
    """`tar.gz`, `zip` and so on, or nothing if the URL does not name an archive."""
    return _split(url)[1]


def _guess(name: str) -> str:
    tails = _TAIL.findall(name) or re.findall(r"\d[\w.-]*$", name)
    # The name may hold a number too, as in `font-100dpi-1.0.3`; the version is the one with dots.
    dotted = [tail for tail in tails if re.match(r"\d+\.\d", tail)]
    return next(iter(dotted or tails), "")


def _mentions(name: str, version: str) -> bool:
    """Whether `version` is there whole: `1.2` is not in `1.2.3`, `11.2`, `1.2b` or `1.2-rc1`."""
    after = r"(?:$|[._-](?!rc|alpha|beta|pre|dev|post)[a-z]{2})"
    return bool(re.search(rf"(?<!\d)(?<!\d\.){re.escape(version)}{after}", name, re.IGNORECASE))


def find_version(url: str, known: Iterable[str] = ()) -> str:
    """The version as the URL spells it, or nothing. One of the `known` ones is believed first."""
    *folders, file = _split(url)[0].split("/")
    places = (file, url.partition("?")[2], *reversed(folders[3:]))
    names = [_LABELS.sub("", place) for place in places]
    numbered = sorted((text for text in known if text[:1].isdigit()), key=len, reverse=True)
    guess = next(filter(None, map(_guess, names)), "")
    if guess in numbered:
        return guess
    # A guess from the file's name is better than a declared version in a folder's.
    searched = names[:1] if re.fullmatch(r"[\d._-]+|\d+\.\d.*", _guess(names[0])) else names
    return next((text for name in searched for text in numbered if _mentions(name, text)), guess)


def substitute_version(url: str, new_version: Any, known: Iterable[str] = ()) -> str:
    """`url` with every mention of its version replaced."""
    old = find_version(url, known)
    return url.replace(old, str(new_version)) if old else url

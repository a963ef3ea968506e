"""Which versions of a package there are, and where each is."""

from __future__ import annotations

import os
import re
from typing import Any

import spack.repo
from spack.error import FetchError
from spack.spec import Spec
from spack.url import find_version
from spack.version import Version
from weft_worker.sources import download

_RELEASE = r"(\d+(?:\.\d+)*(?:[a-z]|[-.]?(?:alpha|beta|rc|p)\d+)?)"


def _package(recipe: str) -> Any:
    pkg = spack.repo.get_pkg_class(recipe)(Spec(recipe))
    if not pkg.has_code:
        raise FetchError(f"{pkg.name} has no source")
    return pkg


def _sample(pkg: Any) -> str:
    """The URL of a recent release."""
    numbered = [version for version in pkg.versions if str(version)[0].isdigit()]
    return str(pkg.all_urls_for_version(max(numbered, default=Version("1.0")))[0])


def page(recipe: str) -> dict[str, Any]:
    """The address that lists the releases."""
    pkg = _package(recipe)
    return {"url": str(pkg.list_url or _sample(pkg).rpartition("/")[0] + "/")}


def _names_in(folder: str) -> str:
    return "\n".join(os.listdir(folder)) if os.path.isdir(folder) else ""


def listed(recipe: str, listing: str, mirrors: list[str]) -> dict[str, Any]:
    """The versions in `listing`, a page or a folder, and in the mirrors. All are local paths."""
    pkg = _package(recipe)
    text = _names_in(listing)
    if os.path.isfile(listing):
        with open(listing, encoding="utf-8", errors="replace") as file:
            text = file.read()
    found = []
    name = os.path.basename(_sample(pkg).removesuffix("/download"))
    if version := find_version(name, map(str, pkg.versions)):
        before, _, after = (re.escape(part) for part in name.partition(version))
        found += re.findall(rf"(?<![\w.-]){before}{_RELEASE}{after}", text)
    for mirror in mirrors:
        names = _names_in(f"{mirror}/{pkg.name}")
        found += re.findall(rf"(?m)^{pkg.name}-{_RELEASE}\.(?:t|zip)", names)
    return {"versions": sorted(set(found))}


def locate(recipe: str, versions: list[str]) -> dict[str, Any]:
    """The download of each version, with the recipe's checksum if it has one."""
    pkg = _package(recipe)
    newest = pkg.versions[max(pkg.versions)] if pkg.versions else {}
    usual = {key: newest[key] for key in ("expand", "extension") if key in newest}
    return {
        str(version): download(pkg.all_urls_for_version(version), pkg.versions.get(version, usual))
        for version in map(Version, versions)
    }

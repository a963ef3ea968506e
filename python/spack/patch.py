"""A declared patch, once it is known which class it is for."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

import spack.repo
from spack.directives_meta import Directive, DirectiveError
from spack.error import SpackError


class Patch:
    """Has a `path` or a `url`. `owner` is the full name of the package that declares it."""

    def __init__(self, package: Any, call: Directive) -> None:
        args = call.args
        self.owner: str = package.fullname
        self.call = call
        self.level: int = args["level"]
        self.working_dir: str = args["working_dir"]
        self.reverse: bool = args["reverse"]
        self.archive_sha256: str | None = args["archive_sha256"]
        self.path_or_url: str = args["source"]
        self.url: str | None = None
        self.path: str | None = None
        if "://" in self.path_or_url:
            self.url = self.path_or_url
            self.sha256: str = args["sha256"]
        else:
            self.path, self.sha256 = _locate(package, self.path_or_url)


def _locate(package: type, name: str) -> tuple[str, str]:
    """The path and digest of a file beside the recipe, or else beside one of its base classes."""
    import hashlib

    for folder in spack.repo.folders_of(package):
        path = os.path.join(folder, name)
        content = spack.repo.read(path)
        if content is not None:
            return path, hashlib.sha256(content).hexdigest()
    raise DirectiveError(f"the patch file '{name}' does not exist")


def find_patch(spec: Any, sha256: str, owners: Iterable[str] = ()) -> Patch:
    """The patch of `spec` with this digest: its recipe's own, or one that an owner puts on it."""

    def candidates() -> Iterable[list[Patch]]:
        # The same file may be declared twice with different options, so those that apply go first.
        own = type(spec.package).patches
        yield from (patches for when, patches in own.items() if spec.satisfies(when))
        for owner in owners:
            for by_name in spack.repo.get_pkg_class(owner).dependencies.values():
                if spec.name in by_name:
                    yield from by_name[spec.name].patches.values()
        yield from own.values()

    for patches in candidates():
        for patch in patches:
            if patch.sha256 == sha256:
                return patch
    raise SpackError(f"no recipe has {spec.name}'s patch {sha256} any longer: solve it again")

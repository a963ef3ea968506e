"""What the package API once had, beyond what it has today."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any

from spack import build_environment, directives
from spack.directives_meta import Directive, DirectiveError, directive
from spack.error import InstallError
from spack.util import executable, filesystem
from spack.util.link_tree import LinkTree

__all__ = [
    "Executable",
    "MakeExecutable",
    "alldeps",
    "extends",
    "filter_file",
    "find",
    "find_headers",
    "find_libraries",
    "flatten_dependencies",
    "install_dependency_symlinks",
    "nolink",
    "patch",
    "variant",
    "version",
]

_PATCH_KEYWORDS = (
    *("url_or_filename", "level", "when", "working_dir", "reverse", "sha256", "archive_sha256"),
)

alldeps = ("build", "link", "run")
nolink = ("build", "run")


def _today(name: str) -> Callable[..., Directive]:
    """A directive without its wrapper, which would take this file for the recipe."""
    return getattr(directives, name).__wrapped__


@directive
def version(ver: Any, checksum: str | None = None, **kwargs: Any) -> Directive:
    """A number was as good as a string, and an unknown keyword was passed over."""
    known = {key: value for key, value in kwargs.items() if key in directives.VERSION_KEYWORDS}
    return _today("version")(str(ver), checksum, **known)


@directive
def variant(name: str, default: Any = None, *args: Any, **kwargs: Any) -> Directive:
    """One that named neither a default nor values was off."""
    if default is None and len(args) < 2 and "values" not in kwargs:
        default = False
    return _today("variant")(name, default, *args, **kwargs)


@directive
def extends(spec: Any, *args: Any, **kwargs: Any) -> Directive:
    """Other keywords, such as `ignore`, were for linking it into its host's prefix."""
    known = {key: kwargs[key] for key in ("when", "type", "patches") if key in kwargs}
    return _today("extends")(spec, *args, **known)


@directive
def patch(*args: Any, **kwargs: Any) -> Directive:
    if "md5" in kwargs:
        raise DirectiveError("a patch is known by its SHA-256: give sha256= in place of md5=")
    return _today("patch")(*args, **{k: v for k, v in kwargs.items() if k in _PATCH_KEYWORDS})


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


def filter_file(*args: Any, **kwargs: Any) -> None:
    """An unknown keyword was passed over."""
    known = ("regex", "repl", *filesystem.filter_file.__kwdefaults__)
    filesystem.filter_file(*args, **{k: v for k, v in kwargs.items() if k in known})


class Executable(executable.Executable):
    """Its name could be a whole command line."""

    def __init__(self, name: Any) -> None:
        super().__init__(name)
        if " " in self.path and not os.path.exists(self.path):
            import shlex

            self.exe = shlex.split(self.path)


class MakeExecutable(build_environment.MakeExecutable):
    def __init__(self, name: str, jobs: int, supports_jobserver: bool = True) -> None:
        super().__init__(name, jobs=jobs, supports_jobserver=supports_jobserver)


def flatten_dependencies(spec: Any, flat_dir: str) -> None:
    """Makes a folder of links in `flat_dir` for each dependency."""
    for dep in spec.traverse(root=False, deptype=("link", "run")):
        if dep.external and dep.prefix in ("/", "/usr"):
            continue
        folder = os.path.join(flat_dir, dep.name)
        tree = LinkTree(dep.prefix)
        os.mkdir(folder)
        if conflict := tree.find_conflict(folder):
            raise InstallError(f"{conflict} is in the way of {dep.name}")
        tree.merge(folder)


def install_dependency_symlinks(pkg: Any, spec: Any, prefix: str) -> None:
    flatten_dependencies(spec, prefix)

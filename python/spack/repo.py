"""Importing recipes from the repositories that $WEFT_REPOS lists.

API 2 repositories are the packages `spack_repo.NAMESPACE`, and API 1 recipes the modules
`spack.pkg.NAMESPACE.NAME`. They are always compiled from source: a .pyc file can miss an edit made
within a second of the last, and weft does not write into other people's repositories.
"""

from __future__ import annotations

import importlib
import json
import keyword
import os
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple

from spack.directives_meta import module_scope
from spack.error import SpackError

_UPSTREAM_BUILD_SYSTEMS = "spack_repo.builtin.build_systems"


class UnknownPackageError(SpackError):
    """No repository has a recipe of that name."""


class Repository(NamedTuple):
    namespace: str
    root: str
    api: int = 2
    subdirectory: str = "packages"

    def folder(self, package: str) -> str:
        if self.api < 2:
            return package
        folder = package.replace("-", "_")
        return f"_{folder}" if folder[:1].isdigit() or keyword.iskeyword(folder) else folder

    def file(self, package: str) -> str:
        return os.path.join(self.root, self.subdirectory, self.folder(package), "package.py")

    def module(self, package: str) -> str:
        if self.api < 2:
            return f"spack.pkg.{self.namespace}.{package}"
        parts = (self.namespace, self.subdirectory, self.folder(package))
        return f"spack_repo.{'.'.join(filter(None, parts))}.package"

    def load(self, package: str) -> Any:
        """Imports a recipe and gives its class."""
        module = importlib.import_module(self.module(package))
        name = class_name(package)
        if not isinstance(getattr(module, name, None), type):
            raise SpackError(f"the recipe of {package} must define the class {name}")
        recipe = getattr(module, name)
        if self.api < 2 and hasattr(recipe, "_directives"):
            from spack import eras

            return eras.upgrade(recipe)
        return recipe


class Observer:
    """Sees all that decides what a module holds. The indexer puts its own in place."""

    def read(self, path: str, module: str | None) -> bytes | None:
        """The content of a file that `module` is made from, or None if there is no such file."""
        try:
            with open(path, "rb") as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def is_folder(self, path: str, module: str) -> bool:
        return os.path.isdir(path)

    def resolved(self, namespace: str, module: str) -> None:
        """`module` depends on which repository, if any, has this namespace."""


observer = Observer()
repositories = [Repository(**entry) for entry in json.loads(os.environ.get("WEFT_REPOS", "[]"))]

# Its build systems serve other repositories even when the settings hide its recipes.
EMBEDDED = Repository(
    "weft", os.path.normpath(os.path.join(__file__, "../../../recipes/spack_repo/weft"))
)


def use(chosen: Iterable[Repository]) -> None:
    """Replaces the repositories, and forgets what was imported from the old ones."""
    repositories[:] = chosen
    for name in [name for name in sys.modules if is_repository_module(name)]:
        del sys.modules[name]


def read(path: str) -> bytes | None:
    """Reads a file that a recipe names, such as a patch."""
    return observer.read(path, None)


def class_name(package: str) -> str:
    name = "".join(word.capitalize() for word in package.replace("_", "-").split("-"))
    return f"_{name}" if name[:1].isdigit() or keyword.iskeyword(name) else name


def is_repository_module(name: str) -> bool:
    return f"{name}.".startswith(("spack_repo.", "spack.pkg."))


def is_old_style(module: str) -> bool:
    """Whether this is a recipe of an API 1 repository."""
    return module.startswith("spack.pkg.")


def identify(module: str) -> tuple[str, str]:
    """The namespace and the package that a module is the recipe of."""
    parts = module.split(".")
    if parts[:2] == ["spack", "pkg"]:
        return ".".join(parts[2:-1]), parts[-1]
    if parts[0] == "spack_repo" and parts[-1] == "package":
        owner = _owner(".".join(parts[1:]))
        return owner.namespace if owner else parts[1], parts[-2].lstrip("_").replace("_", "-")
    return "", parts[-1]


def folders_of(package: type) -> Iterator[str]:
    """The folders of a class and of its bases, as far as they come from repositories."""
    for base in package.__mro__:
        if is_repository_module(base.__module__):
            yield os.path.dirname(sys.modules[base.__module__].__file__ or "")


def get_pkg_class(name: str) -> Any:
    """The class of `NAMESPACE.NAME`, or of `NAME` in the first repository that has it."""
    namespace, _, package = name.rpartition(".")
    for repository in repositories:
        if namespace in ("", repository.namespace) and os.path.isfile(repository.file(package)):
            return repository.load(package)
    raise UnknownPackageError(f"no repository has a recipe for {name}")


class _Path:
    """All the repositories as one, under the name that Spack gives them."""

    get_pkg_class = staticmethod(get_pkg_class)

    @staticmethod
    def get(spec: Any) -> Any:
        """The package object of a concrete spec."""
        try:
            return get_pkg_class(f"{spec.namespace or ''}.{spec.name}")(spec)
        except UnknownPackageError:
            # An install outlives the repository that it came from.
            return get_pkg_class(spec.name)(spec)


PATH = _Path()


def _owner(dotted: str) -> Repository | None:
    """The repository whose namespace starts `dotted`. Namespaces may nest: the longest wins."""
    owners = [r for r in (*repositories, EMBEDDED) if f"{dotted}.".startswith(f"{r.namespace}.")]
    return max(owners, key=lambda r: len(r.namespace)) if owners else None


class _Source:
    """Loads a module from text that has been read already."""

    def __init__(self, path: str, text: bytes) -> None:
        self.path, self.text = path, text

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = self.path
        text, self.text = self.text, b""
        with module_scope():
            if is_old_style(module.__name__):
                from spack import eras

                eras.run(module, text, self.path)
            else:
                exec(compile(text, self.path, "exec", dont_inherit=True), module.__dict__)


class _Alias:
    """Loads a module as another name for an existing one."""

    def __init__(self, target: str) -> None:
        self.target = target

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        statement = f"import {self.target}"  # a statement, so that the indexer sees it
        exec(statement, module.__dict__)
        sys.modules[module.__name__] = sys.modules[self.target]


def _spec(name: str, loader: Any = None, is_package: bool = True) -> ModuleSpec:
    return ModuleSpec(name, loader, is_package=is_package)


def _source(name: str, path: str, is_package: bool = False) -> ModuleSpec | None:
    text = observer.read(path, name)
    return None if text is None else _spec(name, _Source(path, text), is_package)


class _Finder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not is_repository_module(name):
            return None
        old_style = name.startswith("spack.")
        dotted = name[len("spack.pkg." if old_style else "spack_repo.") :]
        if not dotted:
            return _spec(name)

        owner = _owner(dotted)
        namespace = owner.namespace if owner else dotted
        observer.resolved(namespace, name)
        if owner is None or (owner.api < 2 and not old_style):
            return self._without_repository(name, dotted)
        parts = dotted[len(namespace) + 1 :].split(".")
        if old_style:
            return self._old_style(name, owner, parts)
        return self._new_style(name, owner, parts)

    @staticmethod
    def _without_repository(name: str, dotted: str) -> ModuleSpec | None:
        if name.startswith(f"{_UPSTREAM_BUILD_SYSTEMS}."):
            return _spec(name, _Alias(name.replace("builtin", "weft", 1)), is_package=False)
        leads_on = any(r.namespace.startswith(f"{dotted}.") for r in repositories)
        if leads_on or f"{_UPSTREAM_BUILD_SYSTEMS}.".startswith(f"{name}."):
            return _spec(name)
        return None

    @staticmethod
    def _old_style(name: str, owner: Repository, parts: list[str]) -> ModuleSpec | None:
        if parts == [""]:
            return _spec(name)
        if owner.api >= 2:
            package = parts[0].replace("_", "-")
            # Its own past, if that is there too, is what an old import was written for.
            observer.resolved(f"{owner.namespace}_v1", name)
            past = _owner(f"{owner.namespace}_v1")
            if past and past.api < 2 and observer.read(past.file(package), name) is not None:
                owner = past
            return _spec(name, _Alias(owner.module(package)), is_package=False)
        for folder in dict.fromkeys((parts[0], parts[0].replace("_", "-"))):
            if found := _source(name, owner.file(folder)):
                return found
        return None

    @staticmethod
    def _new_style(name: str, owner: Repository, parts: list[str]) -> ModuleSpec | None:
        path = os.path.join(owner.root, *parts)
        if parts[:-1] == [owner.subdirectory]:
            # A recipe's folder. Looking no further keeps a recipe down to one file to watch.
            return _spec(name)
        found = None if parts == [""] else _source(name, f"{path}.py")
        found = found or _source(name, os.path.join(path, "__init__.py"), is_package=True)
        return found or (_spec(name) if observer.is_folder(path, name) else None)


sys.meta_path.insert(0, _Finder())

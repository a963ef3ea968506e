"""The modules `spack` and `llnl` as old recipes knew them.

An old recipe has an `__import__` of its own, so today's modules stay as they are, and a modern
recipe in the same process cannot come to lean on an old name.
"""

from __future__ import annotations

import builtins
import functools
import importlib
import importlib.util
from types import ModuleType
from typing import Any

_BUILD_SYSTEMS = "spack_repo.builtin.build_systems"
_API = ("spack.eras.api", f"{_BUILD_SYSTEMS}._package_api_v1", "spack.package")

#: Where the names of an old module are today. Any other module is where it always was.
_HOMES: dict[str, tuple[str, ...]] = {
    "llnl": (),
    "llnl.util": (),
    "llnl.util.filesystem": ("spack.eras.api", "spack.util.filesystem"),
    "llnl.util.lang": ("spack.util.lang",),
    "llnl.util.link_tree": ("spack.util.link_tree",),
    "llnl.util.tty": ("spack.util.tty",),
    "spack.build_systems": (),
    "spack.directives": ("spack.eras.api", "spack.directives"),
    "spack.main": ("spack.eras.api",),
    "spack.package": _API,
    "spack.pkgkit": _API,
}


@functools.cache
def _homes(name: str) -> tuple[str, ...] | None:
    """None if there never was such a module, or weft has nothing of it."""
    if name in _HOMES:
        return _HOMES[name]
    if name.startswith("spack.build_systems."):
        name = name.replace("spack.build_systems", _BUILD_SYSTEMS)
    try:
        return (name,) if importlib.util.find_spec(name) else None
    except ImportError:
        return None


class OldModule(ModuleType):
    """Finds each name when it is asked for. Its submodules need no import, as they never did."""

    def __getattr__(self, name: str) -> Any:
        homes = [importlib.import_module(home) for home in _homes(self.__name__) or ()]
        if name == "__all__":
            return [each for home in homes for each in _public(home)]
        for home in homes:
            found = getattr(home, name, self)
            is_submodule = getattr(found, "__name__", "") == f"{self.__name__}.{name}"
            if found is not self and not is_submodule:
                return found
        if not name.startswith("__") and _homes(f"{self.__name__}.{name}") is not None:
            return OldModule(f"{self.__name__}.{name}")
        raise AttributeError(f"weft has no {self.__name__}.{name}, which was internal to Spack")


def _public(module: ModuleType) -> list[str]:
    return getattr(module, "__all__", None) or [n for n in vars(module) if not n.startswith("_")]


@functools.cache
def _everything(build_systems: ModuleType) -> ModuleType:
    """What `from spack import *` gave. It is made once, since thousands of recipes ask."""
    api, top = OldModule("spack.package"), OldModule("spack")
    made = ModuleType("spack")
    vars(made).update({name: getattr(api, name) for name in api.__all__}, spack=top)
    vars(made).update(__all__=_public(made), __getattr__=top.__getattr__)
    return made


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    top = name.partition(".")[0]
    if level or top not in ("spack", "llnl"):
        return builtins.__import__(name, globals, locals, fromlist, level)
    if f"{name}.".startswith("spack.pkg."):
        found = builtins.__import__(name, globals, locals, fromlist)
        return found if fromlist else OldModule(top)
    if _homes(name) is None:
        raise ModuleNotFoundError(f"weft has no module {name}, which was internal to Spack")
    if fromlist and name in ("spack", "spack.package", "spack.pkgkit"):
        return _everything(importlib.import_module(_API[1]))
    return OldModule(name if fromlist else top)


_BUILTINS = {**vars(builtins), "__import__": _import}


def prepare(module: ModuleType) -> None:
    """Gives a module its `__import__`, and the build systems, which it need not import."""
    vars(module)["__builtins__"] = _BUILTINS
    exec(f"from {_API[1]} import *", vars(module))

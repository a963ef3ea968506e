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

from spack.eras.hooks import Checks
from spack.package_base import PackageBase

_BUILD_SYSTEMS = "spack_repo.builtin.build_systems"
_INTEL = "spack_repo.weft.build_systems.intel"  # upstream no longer has it
_CLASSES = (f"{_BUILD_SYSTEMS}._package_api_v1", _INTEL)
_API = ("spack.eras.api", *_CLASSES, "spack.package")

_INTERNALS = "spack.eras.internals"
_TOPS = ("archspec", "distutils", "llnl", "six", "spack")

#: Where the names of an old module are today, besides in any module that still has its name.
_MOVED: dict[str, tuple[str, ...]] = {
    "archspec.cpu": ("spack.target", _INTERNALS),
    "distutils.dir_util": ("spack.util.filesystem", _INTERNALS),
    "llnl.util.filesystem": (
        "spack.eras.api",
        "spack.util.filesystem",
        "spack.package",
        _INTERNALS,
    ),
    "llnl.util.cpu": ("spack.target", _INTERNALS),
    "llnl.util.lang": ("spack.util.lang", _INTERNALS),
    "llnl.util.link_tree": ("spack.util.link_tree",),
    "llnl.util.symlink": ("os",),
    "llnl.util.tty": ("spack.util.tty",),
    "six": (_INTERNALS,),
    "six.moves.urllib.parse": ("urllib.parse",),
    "spack": ("spack.package_base",),
    "spack.build_environment": ("spack.eras.api", _INTERNALS),
    "spack.build_systems": (),
    "spack.build_systems.intel": (_INTEL,),
    "spack.directives": ("spack.eras.api",),
    "spack.operating_systems.linux_distro": ("spack.platforms",),
    "spack.operating_systems.mac_os": ("spack.util.foreign", _INTERNALS),
    "spack.package": _API,
    "spack.package_test": ("spack.install_test",),
    "spack.pkgkit": _API,
    "spack.util.spack_json": ("json",),
    "spack.variant": ("spack.variant_definition", _INTERNALS),
    "spack.util.windows_registry": ("spack.util.foreign",),
    **{
        f"spack.{name}": (_INTERNALS,)
        for name in (
            *("architecture", "builder", "compiler", "compilers", "main", "paths", "platforms"),
            *("platforms.cray", "spec", "util.environment"),
        )
    },
    # These can be imported, but hold nothing.
    **{
        f"spack.{name}": ()
        for name in (
            *("concretize", "config", "environment", "fetch_strategy", "store"),
            *("tengine", "user_environment", "util.web"),
        )
    },
}


@functools.cache
def _homes(name: str) -> tuple[str, ...] | None:
    """None if there never was such a module, or weft has nothing of it."""
    moved = _MOVED.get(name)
    if moved is None and any(each.startswith(f"{name}.") for each in _MOVED):
        moved = ()
    today = name.replace("spack.build_systems.", f"{_BUILD_SYSTEMS}.")
    try:
        exists = name.partition(".")[0] == "spack" and importlib.util.find_spec(today)
    except ImportError:
        exists = False
    return (*(moved or ()), today) if exists else moved


def build_system(name: str) -> Any:
    """A module of upstream's build systems, or of weft's in their place."""
    return importlib.import_module(f"{_BUILD_SYSTEMS}.{name}")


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
    return getattr(module, "__all__", [name for name in vars(module) if not name.startswith("_")])


class _OfTheClassOnly:
    """For `phases = MakefilePackage.phases + [...]`. An object's phases are its builder's."""

    def __init__(self, value: list[str]) -> None:
        self.value = value

    def __get__(self, instance: object, owner: type) -> list[str]:
        if instance is not None:
            raise AttributeError("phases")
        return self.value


@functools.cache
def _everything(build_systems: ModuleType) -> ModuleType:
    """What `from spack import *` gave. It is made once, since thousands of recipes ask."""
    api, top = OldModule("spack.package"), OldModule("spack")
    made = ModuleType("spack")
    vars(made).update({name: getattr(api, name) for name in api.__all__})
    vars(made).update(spack=top, llnl=OldModule("llnl"))  # these leaked
    for name in ("autotools", "cmake", "makefile"):
        system = build_system(name)
        builder = next(v for k, v in vars(system).items() if k.lower() == f"{name}builder")
        package = getattr(system, builder.__name__.replace("Builder", "Package"))
        package.phases = _OfTheClassOnly(list(builder.phases))
    for name, method in vars(Checks).items():  # named in class bodies, before any upgrade
        if not name.startswith("__"):
            setattr(PackageBase, name, method)
    vars(made).update(__all__=_public(made), __getattr__=top.__getattr__)
    return made


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    top = name.partition(".")[0]
    # What weft does not stand in for, of the libraries that Spack bundled, the host may have.
    if level or top not in _TOPS or (top not in ("spack", "llnl") and _homes(name) is None):
        return builtins.__import__(name, globals, locals, fromlist, level)
    if f"{name}.".startswith("spack.pkg."):
        found = builtins.__import__(name, globals, locals, fromlist)
        return found if fromlist else OldModule(top)
    if _homes(name) is None:
        raise ModuleNotFoundError(f"weft has no module {name}, which was internal to Spack")
    if fromlist and name in ("spack", "spack.package", "spack.pkgkit"):
        return _everything(importlib.import_module(_CLASSES[0]))
    return OldModule(name if fromlist else top)


_BUILTINS = {**vars(builtins), "__import__": _import}
# Statements, so that the indexer sees which build systems the recipe is made from.
_PRELUDE = compile(
    "".join(f"from {name} import *\n" for name in (*_CLASSES, "spack")), "<prelude>", "exec"
)


def prepare(module: ModuleType) -> None:
    """Gives a module its `__import__`, and the whole API, which it never had to import."""
    vars(module)["__builtins__"] = _BUILTINS
    exec(_PRELUDE, vars(module))

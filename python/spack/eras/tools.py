"""The globals that every build had, whatever it depended on."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from spack.build_environment import MakeExecutable, ModuleChangePropagator
from spack.eras.imports import build_system
from spack.util.executable import Executable

_AUTOTOOLS = ("aclocal", "autoconf", "automake", "autoreconf", "libtoolize")
_WRAPPERS = {"spack_cc": "cc", "spack_cxx": "c++", "spack_f77": "f77", "spack_fc": "f90"}

_STANDARD_ARGUMENTS: dict[str, Callable[[Any], list[str]]] = {
    "std_cmake_args": lambda pkg: build_system("cmake").CMakeBuilder.std_args(pkg),
    "std_meson_args": lambda pkg: build_system("meson").MesonBuilder.std_args(pkg),
    "std_pip_args": lambda pkg: build_system("python").PythonPipBuilder.std_args(pkg),
}


def note_wanted(module: ModuleType, text: bytes) -> None:
    """Standard arguments are only worked out for a recipe that names them."""
    vars(module)["__wanted__"] = [name for name in _STANDARD_ARGUMENTS if name.encode() in text]


class OldGlobals:
    """A mixin with the two hooks that `spack.recipe_globals` and a build call."""

    def _offer_globals(self: Any, module: Any) -> None:
        """Programs by their name on PATH. A dependency that has one replaces it afterwards."""
        module.make = module.gmake = MakeExecutable("make", jobs=module.make_jobs)
        module.ninja = MakeExecutable("ninja", jobs=module.make_jobs, supports_jobserver=False)
        for tool in ("cmake", "ctest", "meson", "scons", *_AUTOTOOLS):
            setattr(module, tool, Executable(tool))
        # Hooks name the wrappers even for an external, or where nothing is being built.
        for name, link in _WRAPPERS.items():
            setattr(module, name, link)

    def _before_build(self: Any, nodes: list[Any]) -> None:
        module: Any = ModuleChangePropagator(self)
        if self.implicit_compilers:
            # Indirect dependencies used to set globals too. The nearest comes last, and wins.
            for node in nodes:
                if node is not self.spec:
                    node.package.setup_dependent_package(module, self.spec)
            for tool in ("ctest", "scons"):  # these took `parallel=`, and ran in parallel
                path = getattr(module, tool).path
                parallel = MakeExecutable(path, jobs=module.make_jobs, supports_jobserver=False)
                setattr(module, tool, parallel)
        # Python's recipe no longer sets these.
        python = getattr(module, "python", None)
        if isinstance(python, Executable) and not hasattr(module, "setup_py"):
            module.setup_py = python.with_default_args("setup.py", "--no-user-cfg")
        if hasattr(module, "python_platlib") and not hasattr(module, "site_packages_dir"):
            module.site_packages_dir = module.python_platlib
        modules = (sys.modules[cls.__module__] for cls in type(self).__mro__)
        for name in {name for each in modules for name in getattr(each, "__wanted__", ())}:
            setattr(module, name, _STANDARD_ARGUMENTS[name](self))


class _BuildTypeMethod:
    """In 2017, a method chose CMake's build type."""

    def cmake_args(self: Any) -> list[str]:
        inherited = super().cmake_args()  # type: ignore[misc]
        return [self.define("CMAKE_BUILD_TYPE", self.build_type()), *inherited]


def mixins(recipe: Any) -> list[type]:
    chooses = recipe.build_system_class == "CMakePackage" and callable(
        getattr(recipe, "build_type", None)
    )
    return [_BuildTypeMethod] if chooses else []

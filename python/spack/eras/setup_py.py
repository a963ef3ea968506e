"""`PythonPackage` as it was until January 2022: each phase is a command of `setup.py`.

A recipe is built this way if it says something that pip would not hear, or if its repository is so
old that pip is itself such a package.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable
from types import FunctionType
from typing import Any

from spack.eras.needs import supplier
from spack.phase_callbacks import callbacks_of
from spack.repo import is_old_style
from spack.util.filesystem import working_dir

_COMMANDS = (
    *("build", "build_clib", "build_ext", "build_py", "build_scripts", "clean", "install"),
    *("install_data", "install_headers", "install_lib", "install_scripts"),
)
_SIGNS = frozenset(("setup_file", *(f"{command}_args" for command in _COMMANDS)))


def _command(name: str) -> Callable[..., None]:
    def phase(self: Any, spec: Any, prefix: Any) -> None:
        arguments: Any = getattr(self, f"{name}_args", lambda *_: [])
        self.setup_py(name, *arguments(spec, prefix))

    return phase


class _SetupPy:
    runs_setup_py = True
    has_pip = True
    phases = ("build", "install")

    def setup_file(self) -> str:
        return "setup.py"

    def python(self: Any, *args: str, **kwargs: Any) -> Any:
        return self.module.python(*args, **kwargs)

    def setup_py(self: Any, *args: str, **kwargs: Any) -> Any:
        with working_dir(self.build_directory):
            return self.python("-s", self.setup_file(), "--no-user-cfg", *args, **kwargs)

    def install_args(self: Any, spec: Any, prefix: Any) -> list[str]:
        arguments = [f"--prefix={prefix}"]
        # Left to itself, setuptools would make an egg and download what that requires.
        if self.name == "py-setuptools" or spec.dependencies("py-setuptools"):
            arguments.append("--root=/")
        return arguments


for _name in _COMMANDS:
    setattr(_SetupPy, _name, _command(_name))


class _WithoutPip(_SetupPy):
    has_pip = False


def _is_python_package(cls: type) -> bool:
    return any(base.__name__ == "PythonPackage" for base in cls.__mro__)


def _has_pip(recipe: Any) -> bool:
    """Whether there is a pip that can be installed without pip."""
    repository = supplier(recipe, "py-pip")
    if repository is None or repository.api >= 2:
        return repository is not None
    return not _is_python_package(importlib.import_module(repository.module("py-pip")).PyPip)


def _leans_on_setup_py(recipe: Any) -> bool:
    bodies = [vars(cls) for cls in recipe.__mro__ if is_old_style(cls.__module__)]
    own = {name for body in bodies for name in body}
    codes = [v.__code__ for body in bodies for v in body.values() if isinstance(v, FunctionType)]
    used = {name for code in codes for name in code.co_names}
    if "phases" in own:
        phases = set(recipe.phases) - own
    else:  # pip has no phase `build` for these to replace or follow
        phases = (own | {callback.phase for callback in callbacks_of(recipe)}) & {"build"}
    return bool(
        own & _SIGNS or used & {"setup_py", "install_args"} or phases & {*_COMMANDS} - {"install"}
    )


def mixins(recipe: Any) -> tuple[type, ...]:
    """What goes behind the recipe's own classes, in front of today's builder."""
    if not _is_python_package(recipe):
        return ()
    if not _has_pip(recipe):
        return (_WithoutPip,)
    return (_SetupPy,) if _leans_on_setup_py(recipe) else ()

"""Compilers and runtimes, for repositories from before these were dependencies.

The old recipe of such a package builds it well enough, but neither says that it provides a language
or a libc, nor knows how to be found and called. It takes that from the embedded recipe of its name.
"""

from __future__ import annotations

import importlib
import importlib.util
import os
from typing import Any

from spack.directives_meta import module_scope
from spack.package_base import PackageBase
from spack.repo import EMBEDDED, identify

_COMPILERS = ("gcc", "llvm")
_LIBCS = ("glibc", "musl")
_ITS_OWN = ("homepage", "install", "has_code", "_directives")


def _installed(language: str) -> Any:
    def path(self: Any) -> str | None:
        paths = (self.prefix.bin.join(name) for name in getattr(self, f"{language}_names"))
        return next((path for path in paths if os.path.exists(path)), None)

    return path


def _setup_run_environment(self: Any, env: Any) -> None:
    drivers = {"CC": self.cc, "CXX": self.cxx, "F77": self.fortran, "FC": self.fortran}
    for variable, path in drivers.items():
        if path:
            env.set(variable, path)


#: In front of the old recipe's own, which lean on the classes that Spack had for compilers, and
#: which pass over a compiler that is a link, as Debian's are.
_OF_COMPILERS = {
    "_cc_path": _installed("c"),
    "_cxx_path": _installed("cxx"),
    "_fortran_path": _installed("fortran"),
    "setup_run_environment": _setup_run_environment,
    "filter_detected_exes": staticmethod(lambda prefix, programs: programs),
    "validate_detected_spec": staticmethod(lambda spec, attributes: None),
}


def _is_outdated(recipe: Any) -> bool:
    name = identify(recipe.__module__)[1]
    if name in _COMPILERS:  # those of today name their wrappers
        return not any(attribute.endswith("link_paths") for attribute in vars(recipe))
    return name in _LIBCS and "libc" not in recipe.provided_virtual_names()


def traits(recipe: Any) -> tuple[Any, ...]:
    """A mixin with the embedded recipe's own body and directives, if this recipe needs them."""
    if not _is_outdated(recipe):
        return ()
    model = EMBEDDED.load(recipe.name)
    body = {k: v for k, v in vars(model).items() if not k.startswith("__") and k not in _ITS_OWN}
    body["tags"] = sorted({*getattr(recipe, "tags", ()), *model.tags})
    base = next((b for b in model.__mro__ if b.__name__ == "CompilerPackage"), PackageBase)
    if base is not PackageBase:
        body = {**_OF_COMPILERS, **body}
    with module_scope():
        made = type(model)("Traits", (base,), body)
    made._directives = [call for call in model._directives if call.file == model.module.__file__]
    return (made,)


def stand_in(module: str) -> bytes | None:
    """The source to run in place of the runtime of a gcc that takes the embedded rules."""
    parent, _, name = module.rpartition(".")
    gcc = importlib.util.find_spec(f"{parent}.gcc") if name == "gcc-runtime" else None
    if gcc is None or not _is_outdated(importlib.import_module(gcc.name).Gcc):
        return None
    imported = f"import {EMBEDDED.module(name)} as model"
    return f"{imported}\nclass GccRuntime(model.GccRuntime): ...".encode()

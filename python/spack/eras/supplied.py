"""Compilers and runtimes, for repositories from before these were dependencies.

The old recipe of such a package builds it well enough, but neither says that it provides a language
or a libc, nor knows how to be found and called. It takes that from the embedded recipe of its name.
"""

from __future__ import annotations

import os
from typing import Any

from spack.directives_meta import module_scope
from spack.eras.needs import needed
from spack.package_base import PackageBase
from spack.repo import EMBEDDED

#: What each provides today.
_PROVIDERS = {"gcc": "c", "llvm": "c", "glibc": "libc", "musl": "libc"}
_ITS_OWN = ("homepage", "install", "has_code", "_directives")


def _installed(language: str) -> Any:
    def path(self: Any) -> str | None:
        paths = (self.prefix.bin.join(name) for name in getattr(self, f"{language}_names"))
        return next(filter(os.path.exists, paths), None)

    return path


def traits(recipe: Any) -> tuple[Any, ...]:
    """A mixin with the embedded recipe's own body and directives, if this recipe needs them."""
    virtual = _PROVIDERS.get(recipe.name)
    provides = (call.args["specs"] for call in recipe._directives if call.kind == "provides")
    if virtual is None or any(virtual in specs for specs in provides):
        return ()
    model = EMBEDDED.load(recipe.name)
    body = {k: v for k, v in vars(model).items() if not k.startswith("__") and k not in _ITS_OWN}
    body["tags"] = sorted({*getattr(recipe, "tags", ()), *model.tags})
    base = next((b for b in model.__mro__ if b.__name__ == "CompilerPackage"), PackageBase)
    if base is not PackageBase:
        body.update(_cc_path=_installed("c"), _cxx_path=_installed("cxx"))
        body.update(_fortran_path=_installed("fortran"))
        # The old ways to find it pass over links, and Debian's gcc is one.
        body.setdefault("filter_detected_exes", staticmethod(lambda prefix, programs: programs))
        body.setdefault("validate_detected_spec", staticmethod(lambda spec, attributes: None))
    with module_scope():
        made = type(model)("Traits", (base,), body)
    made._directives = [call for call in model._directives if call.file == model.module.__file__]
    return (made,)


def replacement(recipe: Any) -> Any:
    """A runtime that takes its compiler for granted would now depend on itself through it."""
    if recipe.name == "gcc-runtime" and "gcc" not in map(needed, recipe._directives):
        return EMBEDDED.load(recipe.name)
    return None

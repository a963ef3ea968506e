"""Adapters that run recipes of older eras on today's API.

Only the recipes of an API 1 repository come here, and nothing else in `spack` knows how they
differ. Each module covers one kind of difference:

    imports    where names lived: `from spack import *`, `llnl.util`, the leaked `spack`
    api        names and arguments that have since gone
    toolchain  the compilers, make and globals that a recipe had without asking
    hooks      the environment hooks of before October 2019
"""

from __future__ import annotations

from types import ModuleType

import spack.repo
from spack.eras import hooks, imports, toolchain


def run(module: ModuleType, text: bytes, path: str) -> None:
    """Runs an old recipe in `module`, and brings its class up to date."""
    code = compile(text, path, "exec", dont_inherit=True)
    imports.prepare(module)
    exec(code, vars(module))
    package = getattr(module, spack.repo.class_name(spack.repo.identify(module.__name__)[1]), None)
    if hasattr(package, "_directives"):
        toolchain.imply(package, path)
        hooks.adapt(package)

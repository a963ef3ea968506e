"""What a recipe had without asking until 2025: compilers, make, and some globals."""

from __future__ import annotations

import re
from typing import Any

from spack import directives
from spack.build_environment import MakeExecutable, ModuleChangePropagator
from spack.compilers import LANGUAGES
from spack.util.executable import Executable

_NAME = re.compile(r"\s*([\w-]*)")
_WRAPPERS = {"spack_cc": "cc", "spack_cxx": "c++", "spack_f77": "f77", "spack_fc": "f90"}


def imply(package: Any, path: str) -> None:
    """Adds the languages and make to a recipe that declares no language."""
    calls = (call for call in package._directives if call.kind == "depends_on")
    needs = {_NAME.match(call.args["spec"])[1] for call in calls}  # type: ignore[index]
    if not package.has_code or not needs.isdisjoint(LANGUAGES):
        return
    for name in (*LANGUAGES, "gmake"):
        if name != package.name:
            made = directives.depends_on.__wrapped__(name, type="build")  # type: ignore[attr-defined]
            made.file, made.line = path, 0
            package._directives.append(made)


def offer_globals(spec: Any, nodes: list[Any]) -> None:
    """Sets what today's dependencies may replace: tools by their name on PATH, and wrappers."""
    module: Any = ModuleChangePropagator(spec.package)
    module.make = module.gmake = MakeExecutable("make", jobs=module.make_jobs)
    module.ninja = MakeExecutable("ninja", jobs=module.make_jobs, supports_jobserver=False)
    for tool in ("cmake", "ctest", "meson", "scons"):
        setattr(module, tool, Executable(tool))
    # A build has these on PATH. Hooks name them even where there is no build, and no wrapper.
    for name, link in _WRAPPERS.items():
        setattr(module, name, link)

"""The names that recipes use without importing them: `make`, `configure`, `prefix` and so on."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from spack import slots
from spack.build_environment import ModuleChangePropagator, determine_number_of_jobs
from spack.error import InstallError
from spack.util.executable import Executable

# Surrounds the calls of one node's hooks.
Guard = Callable[[Any], AbstractContextManager[Any]]


class _Undeclared:
    """Stands for a tool until the package that has it sets the real one."""

    def __init__(self, user: str, tool: str, package: str) -> None:
        self.complaint = (
            f'{user} runs {tool}, so its recipe needs depends_on("{package}", type="build")'
        )

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        raise InstallError(self.complaint)

    add_default_arg = add_default_env = __call__


def _static_to_shared_library(
    archive: str,
    shared_lib: str | None = None,
    *,
    compiler: str | None = None,
    arguments: tuple[str, ...] = (),
    version: Any = None,
    compat_version: Any = None,
    compiler_output: Any = None,
) -> Any:
    """Links a whole archive into a shared library, with the usual links for its versions."""
    plain = shared_lib or f"{os.path.splitext(archive)[0]}.so"
    soname = f"{plain}.{compat_version or version}" if compat_version or version else plain
    real = f"{plain}.{version}" if version else soname
    for link in {plain, soname} - {real}:
        os.symlink(os.path.basename(real), link)
    return Executable(compiler or os.environ["CC"])(
        "-shared",
        f"-Wl,-soname,{os.path.basename(soname)}",
        *("-Wl,--whole-archive", archive, "-Wl,--no-whole-archive"),
        *arguments,
        *("-o", real),
        output=compiler_output,
    )


def set_globals(nodes: list[Any], guard: Guard = nullcontext) -> None:
    """Gives each recipe the common names, then those that its dependencies among `nodes` offer."""
    slots.note_tools(nodes)
    for spec in nodes:
        module: Any = ModuleChangePropagator(spec.package)
        module.prefix = spec.prefix
        module.make_jobs = determine_number_of_jobs(parallel=spec.package.parallel)
        module.configure = Executable("./configure")
        module.dso_suffix = "so"
        module.static_to_shared_library = _static_to_shared_library
        for tool, package in (("make", "gmake"), ("gmake", "gmake"), ("ninja", "ninja")):
            setattr(module, tool, _Undeclared(spec.name, tool, package))
        if offer := getattr(spec.package, "_offer_globals", None):  # see spack.eras.tools
            offer(module)

    # By dependency, since its hook may use the globals that its own dependencies gave it.
    present = set(map(id, nodes))
    for spec in nodes:
        for user in spec.dependents():
            if id(user) in present:
                with guard(spec):
                    spec.package.setup_dependent_package(ModuleChangePropagator(user.package), user)

"""What recipes import to take part in a build's set-up. `weft_worker.build` performs it."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING, Any

from spack import settings, slots
from spack.package_base import PackageBase
from spack.util.executable import Executable

if TYPE_CHECKING:
    from spack.util.environment import EnvironmentModifications


def shared_library_suffix(spec: Any) -> str:
    return {"darwin": "dylib", "windows": "dll"}.get(str(spec.platform), "so")


def static_library_suffix(spec: Any) -> str:
    return "lib" if str(spec.platform) == "windows" else "a"


def determine_number_of_jobs(*, parallel: bool = False, max_cpus: int | None = None) -> int:
    return min(settings.jobs, max_cpus or settings.jobs) if parallel else 1


def _jobs_to_pass(jobs: int, parallel: bool, supports_jobserver: bool) -> int | None:
    """The number to pass as `-j`, or None where the jobserver decides."""
    serial = os.environ.get("SPACK_NO_PARALLEL_MAKE", "").lower() in ("1", "true")
    if serial or not parallel or jobs <= 1:
        return 1
    if supports_jobserver and "--jobserver" in os.environ.get("MAKEFLAGS", ""):
        return None
    return jobs


def get_effective_jobs(
    jobs: int, parallel: bool = True, supports_jobserver: bool = False
) -> int | None:
    """The same for recipes, which ask on behalf of a tool such as pip that may then run Ninja."""
    joins = supports_jobserver and not slots.has_ninja_that_cannot_join()
    return _jobs_to_pass(jobs, parallel, joins)


class MakeExecutable(Executable):
    """make or ninja: runs in parallel, unless it is called with `parallel=False`."""

    def __init__(self, name: str, *, jobs: int, supports_jobserver: bool = True) -> None:
        super().__init__(name)
        self.jobs = jobs
        self.supports_jobserver = supports_jobserver

    def __call__(
        self,
        *args: Any,
        parallel: bool = True,
        jobs_env: str | None = None,
        jobs_env_supports_jobserver: bool = False,
        **kwargs: Any,
    ) -> Any:
        """`jobs_env` names a variable through which a program that make starts learns `-j`."""
        if jobs_env and (n := _jobs_to_pass(self.jobs, parallel, jobs_env_supports_jobserver)):
            kwargs["extra_env"] = {**kwargs.get("extra_env", {}), jobs_env: str(n)}
        if n := _jobs_to_pass(self.jobs, parallel, self.supports_jobserver):
            args = (f"-j{n}", *args)
        return super().__call__(*args, **kwargs)


class ModuleChangePropagator:
    """A package's module. A global set here is also set for the classes that it derives from."""

    def __init__(self, package: PackageBase) -> None:
        classes = [c for c in type(package).__mro__ if PackageBase in c.__mro__[1:]]
        vars(self)["_modules"] = [sys.modules[cls.__module__] for cls in classes]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._modules[0], name)

    def __setattr__(self, name: str, value: Any) -> None:
        for module in self._modules:
            setattr(module, name, value)

    def propagate_changes_to_mro(self) -> None:
        """Build systems call this after their assignments, which have taken effect already."""


def get_cmake_prefix_path(pkg: PackageBase) -> list[str]:
    """Where CMake should look: direct build dependencies, and all that is linked."""
    from spack.roles import dependents_first
    from spack.util.environment import is_system_path

    linked = set(map(id, pkg.spec.traverse(deptype="link")))

    def followed(spec: Any) -> tuple[str, ...]:
        if spec is pkg.spec:
            return "build", "test", "link"
        return ("link",) if id(spec) in linked else ()  # what CMake itself links stays unseen

    specs = sorted(dependents_first([pkg.spec], followed)[1:], key=lambda spec: spec.external)
    paths = (path for spec in specs for path in spec.package.cmake_prefix_paths)
    return [path for path in paths if not is_system_path(path)]


def environment_modifications_for_specs(
    *specs: Any, set_package_py_globals: bool = True
) -> EnvironmentModifications:
    """What loading `specs` does to the environment."""
    from spack.environment_hooks import load_environment

    return load_environment(list(specs), set_package_py_globals)

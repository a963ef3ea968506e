"""The methods that old recipes defined for Spack to call, and those that they inherited.

Until October 2019 an environment hook took the environment of the build and that of the user side
by side. Today's hooks call it with a scrap in place of the one that is not being asked for.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

from spack.build_environment import determine_number_of_jobs
from spack.builder import BuilderWithDefaults, create, execute_install_time_tests
from spack.repo import is_old_style
from spack.util.environment import EnvironmentModifications as Changes


class Defaults:
    """What `super()` found."""

    @cached_property
    def make_jobs(self: Any) -> int:
        return determine_number_of_jobs(parallel=self.parallel)

    def setup_environment(self, spack_env: Changes, run_env: Changes) -> None:
        pass

    def setup_dependent_environment(self, spack_env: Changes, run_env: Changes, spec: Any) -> None:
        pass

    @property
    def test(self: Any) -> Callable[[], None]:
        """Runs the tests that the build system brings. As a property, it is no test itself."""

        def run() -> None:
            from spack.tester import test_names

            bases = (c for c in type(self).__mro__ if c.__module__.startswith("spack_repo."))
            for name in sorted({name for base in bases for name in test_names(base)} - {"test"}):
                with self.tester.part(name, None):
                    getattr(self, name)()

        return run


class Checks:
    """What recipes with phases of their own hung on them: `run_after(...)(Package.NAME)`."""

    def sanity_check_prefix(self: Any) -> None:
        BuilderWithDefaults._check_prefix(create(self))

    def _run_default_build_time_test_callbacks(self: Any) -> None:
        if self.run_tests:
            names = getattr(self, "build_time_test_callbacks", None) or ()
            self.tester.phase_tests(create(self), "build", names)

    def _run_default_install_time_test_callbacks(self: Any) -> None:
        execute_install_time_tests(create(self))


def _bridge(old: str, new: str, is_for_build: bool) -> type:
    """A mixin whose hook `new` calls the inherited one of that name, and then `old`."""

    def hook(self: Any, env: Changes, *dependent: Any) -> None:
        getattr(super(mixin, self), new)(env, *dependent)
        both = (env, Changes()) if is_for_build else (Changes(), env)
        getattr(self, old)(*both, *dependent)

    mixin: Any = type(f"Old_{new}", (), {new: hook})
    return mixin


_BRIDGES = {
    (old, new): _bridge(old, new, is_for_build="build" in new)
    for old, new in (
        ("setup_environment", "setup_build_environment"),
        ("setup_environment", "setup_run_environment"),
        ("setup_dependent_environment", "setup_dependent_build_environment"),
        ("setup_dependent_environment", "setup_dependent_run_environment"),
    )
}


def mixins(recipe: type) -> list[type]:
    # A class that has both hooks was written to work on either side of the change.
    bodies = [vars(cls) for cls in recipe.__mro__ if is_old_style(cls.__module__)]
    return [
        bridge
        for (old, new), bridge in _BRIDGES.items()
        if any(old in body and new not in body for body in bodies)
    ]

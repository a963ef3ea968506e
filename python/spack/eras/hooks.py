"""The environment hooks of before October 2019, each of which did the work of two of today's.

They took the environment of the build and that of the user side by side. Today's hooks call them
with a scrap in place of the one that is not being asked for.
"""

from __future__ import annotations

from typing import Any

from spack.util.environment import EnvironmentModifications

_SUCCESSORS = {
    "setup_environment": ("setup_build_environment", "setup_run_environment"),
    "setup_dependent_environment": (
        "setup_dependent_build_environment",
        "setup_dependent_run_environment",
    ),
}


def _successor(package: Any, old: str, new: str, position: int) -> Any:
    def hook(self: Any, env: EnvironmentModifications, *dependent: Any) -> None:
        getattr(super(package, self), new)(env, *dependent)
        both = [EnvironmentModifications(), EnvironmentModifications()]
        both[position] = env
        getattr(self, old)(*both, *dependent)

    return hook


def adapt(package: Any) -> None:
    for old, successors in _SUCCESSORS.items():
        inherited = any(hasattr(base, old) for base in package.__bases__)
        # A recipe that has both was written to work on either side of the change.
        if old in vars(package) and not inherited:
            for position, new in enumerate(successors):
                if new not in vars(package):
                    setattr(package, new, _successor(package, old, new, position))

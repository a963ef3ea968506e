"""A mixin for Open MPI's launchers: ORTE, within Open MPI 4, and its successor PRRTE."""

from __future__ import annotations

from typing import Any

from spack.package import PackageBase, any_combination_of, depends_on, variant

#: The batch systems, and the package of each that is reached through a library, not its programs.
SCHEDULERS = {"lsf": "lsf", "sge": None, "slurm": None, "tm": "pbs"}


class LauncherPackage(PackageBase):
    variant(
        "schedulers",
        values=any_combination_of(*SCHEDULERS),
        description="The batch systems from which mpirun learns its nodes",
    )
    variant("ipv6", default=False, description="Use IPv6 addresses too")

    for _scheduler, _package in SCHEDULERS.items():
        if _package:
            depends_on(_package, when=f"schedulers={_scheduler}")


def launcher_args(pkg: Any) -> list[str]:
    """The options of `configure` for the mixin's variants."""

    def prefix_of(scheduler: str) -> str | None:
        package = SCHEDULERS[scheduler]
        return pkg.spec[package].prefix if package else None

    args = [
        *pkg.with_or_without("schedulers", activation_value=prefix_of),
        *pkg.enable_or_disable("ipv6"),
        "--without-alps",
    ]
    if pkg.spec.satisfies("schedulers=lsf"):
        args += [f"--with-lsf-libdir={lib}" for lib in pkg.spec["lsf"].libs.directories[:1]]
    return args

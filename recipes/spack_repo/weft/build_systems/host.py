"""Packages that weft never builds, but finds on the host."""

from __future__ import annotations

import os
import re
from typing import Any

from spack.package import (
    EnvironmentModifications,
    Executable,
    InstallError,
    Package,
    Prefix,
    is_system_path,
)


class HostPackage(Package):
    """Has no versions, so that the solver can only take an external."""

    has_code = False

    def install(self, spec: Any, prefix: Prefix) -> None:
        raise InstallError(f"weft has no source for {self.name}: install it on the host")


class HostTool(HostPackage):
    """A build tool, known by what `--version` prints."""

    tags = ["build-tools"]

    #: Its first group is the version.
    version_pattern: str
    #: The programs that become globals in the recipes that depend on this one.
    programs: tuple[str, ...] = ()

    @classmethod
    def determine_version(cls, exe: str) -> str | None:
        output = Executable(exe)("--version", output=str, error=str, extra_env={"LC_ALL": "C"})
        match = re.search(cls.version_pattern, output)
        return match[1] if match else None

    def setup_dependent_build_environment(
        self, env: EnvironmentModifications, dependent_spec: Any
    ) -> None:
        if not is_system_path(self.prefix) and os.path.isdir(self.prefix.share.aclocal):
            env.append_path("ACLOCAL_PATH", self.prefix.share.aclocal)

    def setup_dependent_package(self, module: Any, dependent_spec: Any) -> None:
        for program in self.programs:
            setattr(module, program, Executable(self.prefix.bin.join(program)))

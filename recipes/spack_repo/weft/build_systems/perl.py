"""Perl modules, with a Makefile.PL or a Build.PL."""

import os
from typing import Any

from spack.package import (
    InstallError,
    PackageBase,
    Prefix,
    build_system,
    depends_on,
    extends,
    register_builder,
    when,
)

from ._commands import CommandBuilder


class PerlPackage(PackageBase):
    build_system_class = "PerlPackage"
    default_buildsystem = "perl"

    build_system("perl")

    with when("build_system=perl"):
        extends("perl")
        depends_on("gmake", type="build")


@register_builder("perl")
class PerlBuilder(CommandBuilder):
    phases = ("configure", "build", "install")
    package_methods = ("check", "configure_args")
    package_attributes = (*CommandBuilder.package_attributes, "build_executable", "build_method")

    build_time_test_callbacks = ["check"]

    @property
    def build_method(self) -> str:
        for script in ("Makefile.PL", "Build.PL"):
            if os.path.isfile(os.path.join(self.build_directory, script)):
                return script
        raise InstallError(f"{self.pkg.name} has neither a Makefile.PL nor a Build.PL")

    @property
    def build_executable(self) -> Any:
        if self.build_method == "Makefile.PL":
            return self.pkg.module.make
        # Through perl, since the script's first line may be too long for the kernel.
        build = self.pkg.module.perl.copy()
        build.add_default_arg("Build")
        return build

    def configure_args(self) -> list[str]:
        return []

    def configure(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        script = self.build_method
        base = [f"INSTALL_BASE={prefix}"] if script == "Makefile.PL" else ["--install_base", prefix]
        self._run("perl", script, *base, *self.configure_args())

    def build(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self._run(self.build_executable)

    def check(self) -> None:
        self._run(self.build_executable, "test")

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self._run(self.build_executable, "install")

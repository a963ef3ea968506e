"""Rust programs, which Cargo builds."""

from typing import Any

from spack.package import (
    Executable,
    PackageBase,
    Prefix,
    build_system,
    depends_on,
    register_builder,
)

from ._commands import CommandBuilder


class CargoPackage(PackageBase):
    build_system_class = "CargoPackage"
    default_buildsystem = "cargo"

    build_system("cargo")
    depends_on("rust", type="build", when="build_system=cargo")


@register_builder("cargo")
class CargoBuilder(CommandBuilder):
    phases = ("install",)
    package_attributes = (*CommandBuilder.package_attributes, "build_args")

    build_args: list[str] = []

    def setup_build_environment(self, env: Any) -> None:
        env.set("CARGO_HOME", f"{self.stage.path}/cargo")

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self._run(Executable("cargo"), "install", "--root", prefix, "--path", ".", *self.build_args)

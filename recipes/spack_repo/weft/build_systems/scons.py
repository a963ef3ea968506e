"""Packages built with SCons."""

from typing import Any

from spack.package import PackageBase, Prefix, build_system, depends_on, register_builder

from ._commands import CommandBuilder


class SConsPackage(PackageBase):
    build_system_class = "SConsPackage"
    default_buildsystem = "scons"

    build_system("scons")
    depends_on("scons", type="build", when="build_system=scons")


@register_builder("scons")
class SConsBuilder(CommandBuilder):
    phases = ("build", "install")
    package_methods = ("build_args", "build_test", "install_args")

    build_time_test_callbacks = ["build_test"]

    def build_test(self) -> None:
        """SCons has no usual target for tests, so a recipe names its own."""

    def build_args(self, spec: Any, prefix: Prefix) -> list[str]:
        return []

    def install_args(self, spec: Any, prefix: Prefix) -> list[str]:
        return []

    def build(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self._run("scons", *self.build_args(spec, prefix))

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self._run("scons", "install", *self.install_args(spec, prefix))

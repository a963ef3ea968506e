"""Packages built with the `waf` script in their source."""

from typing import Any

from spack.package import PackageBase, Prefix, build_system, depends_on, register_builder

from ._commands import CommandBuilder


class WafPackage(PackageBase):
    build_system_class = "WafPackage"
    default_buildsystem = "waf"

    build_system("waf")
    depends_on("python", type="build", when="build_system=waf")


@register_builder("waf")
class WafBuilder(CommandBuilder):
    phases = ("configure", "build", "install")
    package_methods = (
        *("build_args", "build_test", "configure_args", "install_args", "install_test", "waf"),
    )

    build_time_test_callbacks = ["build_test"]
    install_time_test_callbacks = ["install_test"]

    def build_test(self) -> None:
        """Waf has no usual command for tests, so a recipe names its own."""

    def install_test(self) -> None:
        """The same, after the install."""

    def waf(self, *arguments: str) -> None:
        self._run("python", "waf", f"-j{self.pkg.module.make_jobs}", *arguments)

    def configure_args(self) -> list[str]:
        return []

    def build_args(self) -> list[str]:
        return []

    def install_args(self) -> list[str]:
        return []

    def configure(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self.waf("configure", f"--prefix={prefix}", *self.configure_args())

    def build(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self.waf("build", *self.build_args())

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self.waf("install", *self.install_args())

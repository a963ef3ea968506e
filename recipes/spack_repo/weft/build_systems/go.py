"""Go programs."""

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


class GoPackage(PackageBase):
    build_system_class = "GoPackage"
    default_buildsystem = "go"

    build_system("go")
    depends_on("go", type="build", when="build_system=go")


@register_builder("go")
class GoBuilder(CommandBuilder):
    phases = ("install",)

    def setup_build_environment(self, env: Any) -> None:
        env.set("GOTOOLCHAIN", "local")
        env.set("GOPATH", f"{self.stage.path}/go")

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self._run(Executable("go"), "build", "-modcacherw", "-o", prefix.bin.join(pkg.name))

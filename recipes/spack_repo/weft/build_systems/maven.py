"""Java packages built with Maven."""

from typing import Any

from spack.package import (
    Executable,
    PackageBase,
    Prefix,
    build_system,
    depends_on,
    install_tree,
    register_builder,
    when,
)

from ._commands import CommandBuilder


class MavenPackage(PackageBase):
    build_system_class = "MavenPackage"
    default_buildsystem = "maven"

    build_system("maven")

    with when("build_system=maven"):
        depends_on("java", type=("build", "run"))
        depends_on("maven", type="build")


@register_builder("maven")
class MavenBuilder(CommandBuilder):
    phases = ("build", "install")
    package_methods = ("build_args",)

    def build_args(self) -> list[str]:
        return []

    def build(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        goal = ["verify"] if pkg.run_tests else ["package", "-DskipTests"]
        self._run(Executable("mvn"), *goal, *self.build_args())

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        install_tree(self.build_directory, prefix)

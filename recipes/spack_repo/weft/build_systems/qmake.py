"""Packages built with Qt's qmake."""

from typing import Any

from spack.package import (
    PackageBase,
    Prefix,
    build_system,
    depends_on,
    register_builder,
    when,
    working_dir,
)

from ._make import MakeDrivenBuilder


class QMakePackage(PackageBase):
    build_system_class = "QMakePackage"
    default_buildsystem = "qmake"

    build_system("qmake")

    with when("build_system=qmake"):
        depends_on("qt", type="build")
        depends_on("gmake", type="build")


@register_builder("qmake")
class QMakeBuilder(MakeDrivenBuilder):
    phases = ("qmake", "build", "install")
    package_methods = (*MakeDrivenBuilder.package_methods, "qmake_args")

    def qmake_args(self) -> list[str]:
        return []

    def qmake(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        with working_dir(self.build_directory, create=True):
            pkg.module.qmake(*self.qmake_args())

"""Packages with a hand-written Makefile, which the `edit` phase may adjust."""

from typing import Any

from spack.package import PackageBase, Prefix, build_system, depends_on, register_builder

from ._make import MakeDrivenBuilder


class MakefilePackage(PackageBase):
    build_system_class = "MakefilePackage"
    default_buildsystem = "makefile"

    build_system("makefile")
    depends_on("gmake", type="build", when="build_system=makefile")


@register_builder("makefile")
class MakefileBuilder(MakeDrivenBuilder):
    phases = ("edit", "build", "install")

    def edit(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        """Most Makefiles need a prefix or a compiler written into them; this one may not."""

"""Packages with no code of their own: a name for a set of dependencies."""

from typing import Any

from spack.package import Builder, PackageBase, Prefix, build_system, register_builder


class BundlePackage(PackageBase):
    build_system_class = "BundlePackage"
    default_buildsystem = "bundle"
    has_code = False

    build_system("bundle")


@register_builder("bundle")
class BundleBuilder(Builder):
    phases = ("install",)

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        """There is nothing to install."""

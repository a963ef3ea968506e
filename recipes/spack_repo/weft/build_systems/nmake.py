"""Packages for Windows' NMake. Their recipes load, but weft has no default way to build them."""

from spack.package import PackageBase, build_system, conflicts, register_builder

from ._commands import AbsentBuilder


class NMakePackage(PackageBase):
    build_system_class = "NMakePackage"
    default_buildsystem = "nmake"

    build_system("nmake")
    conflicts("platform=linux", when="build_system=nmake")


@register_builder("nmake")
class NMakeBuilder(AbsentBuilder):
    advice = "it needs Windows"

"""Packages for Windows' MSBuild. Their recipes load, but weft has no default way to build them."""

from spack.package import PackageBase, build_system, conflicts, register_builder

from ._commands import AbsentBuilder


class MSBuildPackage(PackageBase):
    build_system_class = "MSBuildPackage"
    default_buildsystem = "msbuild"

    build_system("msbuild")
    conflicts("platform=linux", when="build_system=msbuild")


@register_builder("msbuild")
class MSBuildBuilder(AbsentBuilder):
    advice = "it needs Windows"

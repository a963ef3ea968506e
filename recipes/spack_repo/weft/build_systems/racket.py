"""Packages for Racket. Their recipes load, but weft has no default way to build them."""

from spack.package import PackageBase, build_system, extends, register_builder

from ._commands import AbsentBuilder


class RacketPackage(PackageBase):
    build_system_class = "RacketPackage"
    default_buildsystem = "racket"

    build_system("racket")
    extends("racket", when="build_system=racket")


@register_builder("racket")
class RacketBuilder(AbsentBuilder):
    pass

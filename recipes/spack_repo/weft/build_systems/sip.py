"""Bindings made with SIP. Their recipes load, but weft has no default way to build them."""

from spack.package import PackageBase, build_system, depends_on, extends, register_builder

from ._commands import AbsentBuilder


class SIPPackage(PackageBase):
    build_system_class = "SIPPackage"
    default_buildsystem = "sip"

    build_system("sip")
    extends("python", when="build_system=sip")
    depends_on("py-sip", type="build", when="build_system=sip")


@register_builder("sip")
class SIPBuilder(AbsentBuilder):
    pass

"""Rocks for Lua. Their recipes load, but weft has no default way to build them."""

from spack.package import PackageBase, build_system, depends_on, register_builder

from ._commands import AbsentBuilder


class LuaPackage(PackageBase):
    build_system_class = "LuaPackage"
    default_buildsystem = "lua"

    build_system("lua")
    depends_on("lua-lang", when="build_system=lua")


@register_builder("lua")
class LuaBuilder(AbsentBuilder):
    pass

"""Packages for Octave, which installs them from their archive."""

from typing import Any

from spack.package import PackageBase, Prefix, build_system, extends, register_builder

from ._commands import CommandBuilder


class OctavePackage(PackageBase):
    build_system_class = "OctavePackage"
    default_buildsystem = "octave"

    build_system("octave")
    extends("octave", when="build_system=octave")


@register_builder("octave")
class OctaveBuilder(CommandBuilder):
    phases = ("install",)

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        folder, archive = (str(p).replace("'", "''") for p in (prefix, self.stage.archive_file))
        script = f"pkg('prefix', '{folder}'); pkg('install', '{archive}')"
        options = ("--quiet", "--norc", "--built-in-docstrings-file=/dev/null")
        self._run("octave", *options, "--texi-macros-file=/dev/null", "--eval", script)

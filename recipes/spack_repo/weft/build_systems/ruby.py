"""Ruby gems, as a .gem file or as the source of one."""

import glob
from typing import Any

from spack.package import InstallError, PackageBase, Prefix, build_system, extends, register_builder

from ._commands import CommandBuilder


class RubyPackage(PackageBase):
    build_system_class = "RubyPackage"
    default_buildsystem = "ruby"

    build_system("ruby")
    extends("ruby", when="build_system=ruby")


@register_builder("ruby")
class RubyBuilder(CommandBuilder):
    phases = ("build", "install")

    def build(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        if descriptions := sorted(glob.glob("*.gemspec")):
            self._run("gem", "build", "--norc", descriptions[0])
        elif glob.glob("Rakefile"):
            self._run("rake", "package")

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        gems = sorted(glob.glob("*.gem")) or sorted(glob.glob("pkg/*.gem"))
        if not gems:
            raise InstallError(f"the source of {pkg.name} gave no .gem file")
        options = ("--norc", "--ignore-dependencies", "--install-dir", prefix)
        self._run("gem", "install", *options, gems[0])

"""Packages built with Meson and Ninja, in a folder beside their source."""

import os
from typing import Any

from spack.package import (
    PackageBase,
    Prefix,
    build_system,
    depends_on,
    register_builder,
    variant,
    when,
)

from ._commands import CommandBuilder


class MesonPackage(PackageBase):
    build_system_class = "MesonPackage"
    default_buildsystem = "meson"

    build_system("meson")

    with when("build_system=meson"):
        variant(
            "buildtype",
            default="release",
            values=("plain", "debug", "debugoptimized", "release", "minsize"),
            description="Meson's build type",
        )
        variant(
            "default_library",
            default="shared",
            values=("shared", "static"),
            multi=True,
            description="The kinds of library to build",
        )
        variant("strip", default=False, description="Strip what is installed")
        depends_on("meson", type="build")
        depends_on("ninja", type="build")


@register_builder("meson")
class MesonBuilder(CommandBuilder):
    phases = ("meson", "build", "install")
    package_methods = ("check", "meson_args")
    package_attributes = (
        *CommandBuilder.package_attributes,
        *("build_targets", "install_targets", "root_mesonlists_dir", "std_meson_args"),
    )

    build_targets: list[str] = []
    install_targets = ["install"]
    build_time_test_callbacks = ["check"]

    @property
    def root_mesonlists_dir(self) -> str:
        return str(self.stage.source_path)

    @property
    def build_directory(self) -> str:
        return os.path.join(self.stage.path, f"spack-build-{self.spec.dag_hash(7)}")

    @staticmethod
    def std_args(pkg: Any) -> list[str]:
        """What every Meson build gets; also for packages that call `meson` themselves."""
        chosen = {name: variant.value for name, variant in pkg.spec.variants.items()}
        kinds = chosen.get("default_library", ("shared",))
        return [
            f"-Dprefix={pkg.prefix}",
            f"-Dlibdir={pkg.prefix.lib}",  # not lib/x86_64-linux-gnu, where nobody would look
            f"-Dbuildtype={chosen.get('buildtype', 'release')}",
            f"-Dstrip={str(chosen.get('strip', False)).lower()}",
            f"-Ddefault_library={kinds[0] if len(kinds) == 1 else 'both'}",
            "-Dwrap_mode=nodownload",
        ]

    @property
    def std_meson_args(self) -> list[str]:
        return self.std_args(self.pkg)

    def meson_args(self) -> list[str]:
        return []

    def meson(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        source = os.path.join(self.stage.source_path, self.root_mesonlists_dir)
        self._run("meson", "setup", source, *self.std_meson_args, *self.meson_args())

    def build(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self._run("ninja", "-v", *self.build_targets)

    def check(self) -> None:
        self._run("ninja", "test")

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self._run("ninja", *self.install_targets)

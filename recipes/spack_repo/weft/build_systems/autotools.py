"""Packages built with `configure`, `make` and `make install`."""

from __future__ import annotations

import os
from typing import Any

from spack.package import (
    EnvironmentModifications,
    Executable,
    InstallError,
    ModuleChangePropagator,
    PackageBase,
    Prefix,
    build_system,
    create_builder,
    depends_on,
    find,
    force_remove,
    register_builder,
    run_after,
    run_before,
    working_dir,
)

from ._make import MakeDrivenBuilder

_FLAG_VARIABLES = {"ldlibs": ("LIBS",), "fflags": ("FFLAGS", "FCFLAGS")}


class AutotoolsPackage(PackageBase):
    build_system_class = "AutotoolsPackage"
    default_buildsystem = "autotools"

    build_system("autotools")
    depends_on("gmake", type="build", when="build_system=autotools")

    def flags_to_build_system_args(self, flags: dict[str, list[str]]) -> None:
        self.configure_flag_args = [
            f"{variable}={' '.join(values)}"
            for kind, values in flags.items()
            for variable in _FLAG_VARIABLES.get(kind, (kind.upper(),))
            if values
        ]

    def with_or_without(self, *args: Any, **kwargs: Any) -> list[str]:
        return list(create_builder(self).with_or_without(*args, **kwargs))

    def enable_or_disable(self, *args: Any, **kwargs: Any) -> list[str]:
        return list(create_builder(self).enable_or_disable(*args, **kwargs))


@register_builder("autotools")
class AutotoolsBuilder(MakeDrivenBuilder):
    phases = ("autoreconf", "configure", "build", "install")
    package_methods = (*MakeDrivenBuilder.package_methods, "configure_args")
    package_attributes = (
        *MakeDrivenBuilder.package_attributes,
        "autoreconf_extra_args",
        "autoreconf_search_path_args",
        "configure_abs_path",
        "configure_directory",
        "force_autoreconf",
        "install_libtool_archives",
    )

    force_autoreconf = False
    autoreconf_extra_args: list[str] = []
    #: Libtool's `.la` files make dependents link more than they need, so they are removed.
    install_libtool_archives = False

    @property
    def configure_directory(self) -> str:
        return str(self.stage.source_path)

    @property
    def configure_abs_path(self) -> str:
        return os.path.join(self.stage.source_path, self.configure_directory, "configure")

    @property
    def build_directory(self) -> str:
        return os.path.normpath(os.path.join(self.stage.source_path, self.configure_directory))

    @property
    def autoreconf_search_path_args(self) -> list[str]:
        """`-I` for the macros of each build dependency that aclocal would not find by itself."""
        tools = sorted(self.spec.dependencies(deptype="build"), key=lambda dep: dep.external)
        own = {dep.prefix.share.aclocal for dep in tools if dep.name == "automake"}
        folders = dict.fromkeys(dep.prefix.share.aclocal for dep in tools)
        return [word for f in folders if f not in own and os.path.isdir(f) for word in ("-I", f)]

    def configure_args(self) -> list[str]:
        """The arguments that follow `--prefix`."""
        return []

    def setup_build_environment(self, env: EnvironmentModifications) -> None:
        env.set("FORCE_UNSAFE_CONFIGURE", "1")  # some refuse root, which a container's user is

    @run_before("autoreconf")
    def _discard_configure(self) -> None:
        if self.force_autoreconf:
            force_remove(self.configure_abs_path)

    def autoreconf(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        """Generates `configure`, if the source has none."""
        if os.path.exists(self.configure_abs_path):
            return
        present = {dep.name for dep in spec.dependencies(deptype="build")}
        if missing := [tool for tool in ("autoconf", "automake", "libtool") if tool not in present]:
            raise InstallError(
                f"the source of {pkg.name} has no configure script, and to generate one its "
                f"recipe needs build dependencies on {', '.join(missing)}"
            )
        with working_dir(os.path.join(self.stage.source_path, self.configure_directory)):
            pkg.module.autoreconf(
                "-ivf", *self.autoreconf_search_path_args, *self.autoreconf_extra_args
            )

    @run_after("autoreconf")
    def _offer_configure(self) -> None:
        if not os.path.exists(self.configure_abs_path):
            raise InstallError(f"there is no configure script at {self.configure_abs_path}")
        ModuleChangePropagator(self.pkg).configure = Executable(self.configure_abs_path)

    def configure(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        flags = getattr(pkg, "configure_flag_args", [])
        arguments = [*flags, f"--prefix={prefix}", *self.configure_args()]
        with working_dir(self.build_directory, create=True):
            pkg.module.configure(*arguments)

    def build(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self._make("V=1", *self.build_targets)  # whole commands in the log

    @run_after("install")
    def _remove_libtool_archives(self) -> None:
        if not self.install_libtool_archives:
            force_remove(*find(self.prefix, "*.la", recursive=True))

    def with_or_without(
        self, name: str, activation_value: Any = None, variant: str | None = None
    ) -> list[str]:
        """`--with-X` or `--without-X` for a boolean variant, or for each value of another kind.

        `activation_value` adds `=TEXT`: it is "prefix", or a function of X. A method named
        `with_or_without_X(activated)` writes that one option instead.
        """
        return self._options("with", "without", name, activation_value, variant or name)

    def enable_or_disable(
        self, name: str, activation_value: Any = None, variant: str | None = None
    ) -> list[str]:
        """The same for `--enable-X` and `--disable-X`."""
        return self._options("enable", "disable", name, activation_value, variant or name)

    def _features(self, name: str, variant: str) -> dict[str, bool]:
        if not self.pkg.has_variant(variant):
            raise KeyError(f"{self.pkg.name} has no variant '{variant}'")
        if variant not in self.spec.variants:  # a conditional variant that does not hold
            return {}
        chosen = self.spec.variants[variant].value
        if isinstance(chosen, bool):
            return {name: chosen}
        values = self.pkg.get_variant(variant).values
        features = map(str, getattr(values, "feature_values", values))
        return {feature: self.spec.satisfies(f"{variant}={feature}") for feature in features}

    def _options(self, on: str, off: str, name: str, value_of: Any, variant: str) -> list[str]:
        def option(feature: str, active: bool) -> str:
            hook = f"{on}_or_{off}_{feature}"
            if custom := getattr(self, hook, None) or getattr(self.pkg, hook, None):
                return str(custom(active))
            if not active:
                return f"--{off}-{feature}"
            if value_of == "prefix":
                return f"--{on}-{feature}={self.spec[feature].prefix}"
            value = value_of and value_of(feature)
            return f"--{on}-{feature}={value}" if value else f"--{on}-{feature}"

        return [option(*item) for item in self._features(name, variant).items()]

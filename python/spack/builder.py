"""Builders: the objects that know a build system's phases.

A recipe either defines a builder class beside its package, or puts `configure_args`, `install`
and the like on the package itself. `create` hides the difference from the rest of weft.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from spack.class_body import ClassBodyMeta
from spack.directives import build_system
from spack.error import InstallError
from spack.package_base import PackageBase
from spack.phase_callbacks import run_after, run_callbacks

if TYPE_CHECKING:
    from spack.util.environment import EnvironmentModifications

BuilderClass = TypeVar("BuilderClass", bound="type[Builder]")

# Several repositories may each bring a build system of one name.
_registered: dict[str, list[type[Builder]]] = {}


def register_builder(build_system_name: str) -> Callable[[BuilderClass], BuilderClass]:
    """Makes the class the default builder for `build_system=NAME`."""

    def decorate(cls: BuilderClass) -> BuilderClass:
        cls.build_system = build_system_name
        _registered.setdefault(build_system_name, []).append(cls)
        return cls

    return decorate


class BaseBuilder(metaclass=ClassBodyMeta):
    """A builder without phases: the base of mixins that several builders of a recipe share."""

    def __init__(self, pkg: Any) -> None:
        self.pkg = pkg

    @property
    def spec(self) -> Any:
        return self.pkg.spec

    @property
    def stage(self) -> Any:
        return self.pkg.stage

    @property
    def prefix(self) -> Any:
        return self.pkg.prefix

    # These two pass the call on, since a plain mixin may come later among the bases.
    def setup_build_environment(self, env: EnvironmentModifications) -> None:
        if hook := getattr(super(), "setup_build_environment", None):
            hook(env)

    def setup_dependent_build_environment(
        self, env: EnvironmentModifications, dependent_spec: Any
    ) -> None:
        if hook := getattr(super(), "setup_dependent_build_environment", None):
            hook(env, dependent_spec)


class Builder(BaseBuilder):
    """Runs `phases` in order; each is a method that takes `(pkg, spec, prefix)`.

    `package_methods`, `package_long_methods` and `package_attributes` list what else a recipe
    without a builder class may define on its package.
    """

    phases: tuple[str, ...] = ()
    build_system: str | None = None
    legacy_methods: tuple[str, ...] = ()
    legacy_attributes: tuple[str, ...] = ()
    build_time_test_callbacks: list[str]
    install_time_test_callbacks: list[str]

    @property
    def archive_files(self) -> list[str]:
        """Files that Spack would keep with the log. Recipes extend the list; weft keeps none."""
        return []

    def _callback_owners(self) -> list[Any]:
        return [self]

    def _run_phase(self, phase: str) -> None:
        method = getattr(self, phase, None)
        if method is None:
            raise InstallError(f"{self.pkg.name} has a phase '{phase}' but no method of that name")
        for owner in self._callback_owners():
            run_callbacks(owner, "before", phase)
        method(self.pkg, self.spec, self.prefix)
        for owner in self._callback_owners():
            run_callbacks(owner, "after", phase)


class BuilderWithDefaults(Builder):
    """A builder that checks the prefix once it has installed."""

    @run_after("install")
    def _check_prefix(self) -> None:
        for kind, wanted, exists in (
            ("file", self.pkg.sanity_check_is_file, os.path.isfile),
            ("directory", self.pkg.sanity_check_is_dir, os.path.isdir),
        ):
            for path in [wanted] if isinstance(wanted, str) else wanted:
                if not exists(os.path.join(self.prefix, path)):
                    raise InstallError(f"{self.pkg.name} did not install the {kind} {path}")
        if not set(os.listdir(self.prefix)) - {".weft"}:
            raise InstallError(f"{self.pkg.name} installed nothing into its prefix")


def apply_macos_rpath_fixups(builder: Builder) -> None:
    """Build systems register this for `platform=darwin`, where weft does not build."""
    if builder.spec.satisfies("platform=darwin"):
        raise InstallError("weft builds on Linux only")


def execute_install_time_tests(builder: Builder) -> None:
    """Runs the methods named in `install_time_test_callbacks`, if tests were asked for."""
    if builder.pkg.run_tests and builder.install_time_test_callbacks:
        builder.pkg.tester.phase_tests(builder, "install", builder.install_time_test_callbacks)


class Package(PackageBase):
    """A package that its own `install` method builds."""

    build_system_class = "Package"
    default_buildsystem = "generic"

    build_system("generic")


@register_builder("generic")
class GenericBuilder(BuilderWithDefaults):
    phases: tuple[str, ...] = ("install",)
    package_methods: tuple[str, ...] = ()
    package_attributes: tuple[str, ...] = ("archive_files", "install_time_test_callbacks")
    install_time_test_callbacks: list[str] = []

    run_after("install")(execute_install_time_tests)

    def install(self, pkg: Any, spec: Any, prefix: Any) -> None:
        raise InstallError(f"{pkg.name} defines no install() method")


def _default_builder(pkg: PackageBase) -> type[Builder]:
    if "build_system" in pkg.spec.variants:
        name = pkg.spec.variants["build_system"].value
    else:
        name = getattr(pkg, "default_buildsystem", None) or getattr(pkg, "legacy_buildsystem", "")
    candidates = _registered.get(name)
    if not candidates:
        raise InstallError(f"{pkg.name} uses the build system '{name}', which has no builder")
    # The one that was defined beside a base of the package is the one its author meant.
    modules = {cls.__module__ for cls in type(pkg).__mro__}
    return next((c for c in reversed(candidates) if c.__module__ in modules), candidates[-1])


def _is_recipe_module(name: str) -> bool:
    return name.startswith("spack.pkg.") or (".packages." in name and name.endswith(".package"))


def _recipe_builder(pkg: PackageBase, name: str) -> type[Builder] | None:
    """The class called `name` that this recipe, or one it derives from, defines."""
    for cls in type(pkg).__mro__:
        found: type[Builder] | None = getattr(sys.modules.get(cls.__module__), name, None)
        if found is not None and _is_recipe_module(found.__module__):
            return found
    return None


def create(pkg: PackageBase) -> Any:
    """The builder of a package: always the same object."""
    if pkg._builder is None:
        default = _default_builder(pkg)
        if own := _recipe_builder(pkg, default.__name__):
            pkg._builder = own(pkg)
        else:
            from spack.single_class import adapt

            pkg._builder = adapt(pkg, getattr(pkg, default.__name__, default))
    return pkg._builder

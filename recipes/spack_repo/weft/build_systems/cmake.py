"""Packages built with CMake, in a folder beside their source."""

from __future__ import annotations

import os
from typing import Any

from spack.package import (
    PackageBase,
    Prefix,
    build_system,
    conflicts,
    depends_on,
    get_cmake_prefix_path,
    register_builder,
    variant,
    when,
    working_dir,
)

from ._make import MakeDrivenBuilder

_GENERATORS = {"make": "Unix Makefiles", "ninja": "Ninja"}
_LANGUAGE_FLAGS = {"C": "cflags", "CXX": "cxxflags", "Fortran": "fflags"}


def generator(*names: str, default: str | None = None) -> None:
    """A directive: the generators, of "make" and "ninja", with which the package builds."""
    if not names or not set(names) <= set(_GENERATORS):
        raise ValueError(f"generator() takes 'make', 'ninja' or both, not {names}")
    variant(
        "generator",
        default=default or names[0],
        values=tuple(_GENERATORS),
        description="The build tool for which CMake generates",
        when="build_system=cmake",
    )
    for other in _GENERATORS:
        if other not in names:
            conflicts(f"generator={other}")


def define(cmake_var: str, value: Any) -> str:
    """`-DNAME:TYPE=VALUE`. Booleans become ON and OFF, and sequences CMake lists."""
    if isinstance(value, bool):
        return f"-D{cmake_var}:BOOL={'ON' if value else 'OFF'}"
    items = value if isinstance(value, (list, tuple)) else [value]
    return f"-D{cmake_var}:STRING={';'.join(map(str, items))}"


def define_from_variant(pkg: Any, cmake_var: str, variant: str | None = None) -> str:
    """Defines the variable as the variant's value; empty if a conditional variant is absent."""
    name = variant or cmake_var.lower()
    if not pkg.has_variant(name):
        raise KeyError(f"{pkg.name} has no variant '{name}'")
    return define(cmake_var, pkg.spec.variants[name].value) if name in pkg.spec.variants else ""


def _architectures(pkg: Any, language: str, name: str) -> str:
    variable = f"CMAKE_{language}_ARCHITECTURES"
    return define_from_variant(pkg, variable, name) if pkg.has_variant(name) else ""


class CMakePackage(PackageBase):
    build_system_class = "CMakePackage"
    default_buildsystem = "cmake"

    build_system("cmake")
    generator("make", "ninja")

    with when("build_system=cmake"):
        variant(
            "build_type",
            default="Release",
            values=("Debug", "Release", "RelWithDebInfo", "MinSizeRel"),
            description="CMake's build type",
        )
        variant("ipo", default=False, description="Optimise across translation units")
        depends_on("cmake", type="build")
        depends_on("gmake", type="build", when="generator=make")
        depends_on("ninja", type="build", when="generator=ninja")

    def flags_to_build_system_args(self, flags: dict[str, list[str]]) -> None:
        variables = {
            f"{kind}_LINKER_FLAGS": flags["ldflags"] for kind in ("EXE", "MODULE", "SHARED")
        }
        for language, kind in _LANGUAGE_FLAGS.items():
            variables[f"{language}_FLAGS"] = flags[kind] + flags["cppflags"]
            variables[f"{language}_STANDARD_LIBRARIES"] = flags["ldlibs"]
        self.cmake_flag_args = [
            define(f"CMAKE_{name}", " ".join(values))
            for name, values in variables.items()
            if values
        ]

    define = staticmethod(define)
    define_from_variant = define_from_variant


@register_builder("cmake")
class CMakeBuilder(MakeDrivenBuilder):
    phases: tuple[str, ...] = ("cmake", "build", "install")
    package_methods = (*MakeDrivenBuilder.package_methods, "cmake_args")
    package_attributes = (
        *MakeDrivenBuilder.package_attributes,
        "build_dirname",
        "root_cmakelists_dir",
        "std_cmake_args",
    )

    define = staticmethod(define)

    def define_from_variant(self, cmake_var: str, variant: str | None = None) -> str:
        return define_from_variant(self.pkg, cmake_var, variant)

    @staticmethod
    def define_cuda_architectures(pkg: Any) -> str:
        return _architectures(pkg, "CUDA", "cuda_arch")

    @staticmethod
    def define_hip_architectures(pkg: Any) -> str:
        return _architectures(pkg, "HIP", "amdgpu_target")

    @property
    def generator(self) -> str:
        return _GENERATORS[self.spec.variants["generator"].value]

    @property
    def root_cmakelists_dir(self) -> str:
        return str(self.stage.source_path)

    @property
    def build_dirname(self) -> str:
        return f"spack-build-{self.spec.dag_hash(7)}"

    @property
    def build_directory(self) -> str:
        return os.path.join(self.stage.path, self.build_dirname)

    @staticmethod
    def std_args(pkg: Any, generator: str | None = None) -> list[str]:
        """What every CMake build gets; also for packages that call `cmake` themselves."""
        chosen = {name: variant.value for name, variant in pkg.spec.variants.items()}
        settings = {
            "INSTALL_PREFIX": pkg.prefix,
            "PREFIX_PATH": get_cmake_prefix_path(pkg),
            "BUILD_TYPE": chosen.get("build_type", "RelWithDebInfo"),
            "INTERPROCEDURAL_OPTIMIZATION": chosen.get("ipo", False),
            "VERBOSE_MAKEFILE": True,
            # Installing rewrites run paths, so CMake must know the ones that the wrapper adds.
            "INSTALL_RPATH": [pkg.prefix.lib, pkg.prefix.lib64],
            "INSTALL_RPATH_USE_LINK_PATH": True,
            # ~/.cmake/packages would let one build leak into another.
            "FIND_USE_PACKAGE_REGISTRY": False,
            "EXPORT_NO_PACKAGE_REGISTRY": True,
        }
        defines = [define(f"CMAKE_{name}", value) for name, value in settings.items()]
        return ["-G", generator or _GENERATORS["make"], *defines]

    @property
    def std_cmake_args(self) -> list[str]:
        flags = getattr(self.pkg, "cmake_flag_args", [])
        return [*self.std_args(self.pkg, self.generator), *flags]

    def cmake_args(self) -> list[str]:
        """The arguments that follow the standard ones."""
        return []

    def cmake(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        source = os.path.join(self.stage.source_path, self.root_cmakelists_dir)
        arguments = filter(None, [*self.std_cmake_args, *self.cmake_args(), source])
        with working_dir(self.build_directory, create=True):
            pkg.module.cmake(*arguments)

    def _make(self, *arguments: str) -> None:
        with working_dir(self.build_directory):
            getattr(self.pkg.module, self.spec.variants["generator"].value)(*arguments)

    def _make_if_present(self, *targets: str) -> None:
        ninja = self.spec.satisfies("generator=ninja")
        run = self.pkg._if_ninja_target_execute if ninja else self.pkg._if_make_target_execute
        with working_dir(self.build_directory):
            for target in targets:
                run(target, jobs_env="CTEST_PARALLEL_LEVEL")

"""CMake packages that are configured through a file of cache entries, which is installed too."""

import os
from typing import Any

from spack.package import Prefix, install, mkdirp, run_after

from .cmake import CMakeBuilder, CMakePackage


def _entry(name: str, value: Any, kind: str, comment: str, force: bool) -> str:
    return f'set({name} {value} CACHE {kind} "{comment}"{" FORCE" if force else ""})\n'


def cmake_cache_path(name: str, value: Any, comment: str = "", force: bool = False) -> str:
    return _entry(name, f'"{value}"', "PATH", comment, force)


def cmake_cache_filepath(name: str, value: Any, comment: str = "") -> str:
    return _entry(name, f'"{value}"', "FILEPATH", comment, False)


def cmake_cache_string(name: str, value: Any, comment: str = "", force: bool = False) -> str:
    return _entry(name, f'"{value}"', "STRING", comment, force)


def cmake_cache_option(name: str, value: Any, comment: str = "", force: bool = False) -> str:
    return _entry(name, "ON" if value else "OFF", "BOOL", comment, force)


_SECTIONS = tuple(
    f"initconfig_{part}_entries" for part in ("compiler", "mpi", "hardware", "package")
)


class CachedCMakeBuilder(CMakeBuilder):
    phases: tuple[str, ...] = ("initconfig", *CMakeBuilder.phases)
    package_methods = (*CMakeBuilder.package_methods, *_SECTIONS)
    package_attributes = (*CMakeBuilder.package_attributes, "cache_name", "cache_path")

    @property
    def cache_name(self) -> str:
        return f"{self.pkg.name}-{self.spec.dag_hash(7)}.cmake"

    @property
    def cache_path(self) -> str:
        return os.path.join(self.stage.source_path, self.cache_name)

    def initconfig_compiler_entries(self) -> list[str]:
        """The wrappers during this build, and the real compilers for whoever reuses the file."""
        entries = []
        for language, variable in (("C", "CC"), ("CXX", "CXX"), ("Fortran", "FC")):
            if variable in os.environ:
                name = f"CMAKE_{language}_COMPILER"
                entries += [
                    f"if(DEFINED ENV{{SPACK_{variable}}})",
                    cmake_cache_path(name, os.environ[variable]),
                    "else()",
                    cmake_cache_path(name, os.environ[f"SPACK_{variable}"]),
                    "endif()",
                ]
        return entries

    def initconfig_mpi_entries(self) -> list[str]:
        if not self.spec.satisfies("^mpi"):
            return []
        mpi = self.spec["mpi"]
        wrappers = {"C": mpi.mpicc, "CXX": mpi.mpicxx, "Fortran": mpi.mpifc}
        return [cmake_cache_path(f"MPI_{name}_COMPILER", path) for name, path in wrappers.items()]

    def initconfig_hardware_entries(self) -> list[str]:
        if not self.spec.satisfies("^cuda"):
            return []
        cuda = self.spec["cuda"].prefix
        return [
            cmake_cache_path("CUDA_TOOLKIT_ROOT_DIR", cuda),
            cmake_cache_path("CMAKE_CUDA_COMPILER", cuda.bin.nvcc),
        ]

    def initconfig_package_entries(self) -> list[str]:
        return []

    def initconfig(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        with open(self.cache_path, "w", encoding="utf-8") as file:
            for section in _SECTIONS:
                file.writelines(f"{entry}\n" for entry in getattr(self, section)())

    @property
    def std_cmake_args(self) -> list[str]:
        return [*super().std_cmake_args, "-C", self.cache_path]

    @run_after("install")
    def _install_cache(self) -> None:
        mkdirp(self.prefix.share.cmake)
        install(self.cache_path, self.prefix.share.cmake)


class CachedCMakePackage(CMakePackage):
    CMakeBuilder = CachedCMakeBuilder

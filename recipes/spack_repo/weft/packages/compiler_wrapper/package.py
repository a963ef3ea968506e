import os
from collections.abc import Iterator
from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.generic import Package

# Build systems guess a compiler's kind from its name, so the wrapper answers to the real names.
LINKS = (
    *("c++", "c89", "c99", "cpp", "f77", "f90", "f95", "fc", "ld", "ld.gold", "ld.lld"),
    *("gcc/gcc", "gcc/g++", "gcc/gfortran", "clang/clang", "clang/clang++", "clang/flang"),
)

# Each variable that names a compiler: its language, the compiler's attribute, and a neutral link.
VARIABLES = {
    "CC": ("c", "cc", "cc"),
    "CXX": ("cxx", "cxx", "c++"),
    "F77": ("fortran", "fortran", "f77"),
    "FC": ("fortran", "fortran", "fc"),
}


class CompilerWrapper(Package):
    """Stands in for the compilers in a build, and adds the include, library and run paths."""

    tags = ["runtime"]
    has_code = False

    license("Apache-2.0 OR MIT")

    version("1.1.0")

    def bin_dir(self) -> Prefix:
        return self.prefix.libexec.spack

    def install(self, spec: Spec, prefix: Prefix) -> None:
        # weft has put its native wrapper in the stage, under the name of the script it replaces.
        wrapper = self.bin_dir().cc
        mkdirp(self.bin_dir())
        install("cc.sh", wrapper)
        for name in LINKS:
            link = self.bin_dir().join(name)
            mkdirp(os.path.dirname(link))
            symlink(os.path.relpath(wrapper, os.path.dirname(link)), link)

    def wrapped(self, dependent: Spec) -> Iterator[tuple[str, Any, Prefix]]:
        """For each of `dependent`'s compilers: its variable, its package, and its wrapper."""
        for variable, (language, _, neutral) in VARIABLES.items():
            if dependent.has_virtual_dependency(language):
                compiler = dependent[language].package
                link = compiler.compiler_wrapper_link_paths.get(language)
                yield variable, compiler, self.bin_dir().join(link if link in LINKS else neutral)

    def setup_dependent_package(self, module: Any, dependent_spec: Spec) -> None:
        for variable, _, wrapper in self.wrapped(dependent_spec):
            setattr(module, f"spack_{variable.lower()}", wrapper)

    def setup_dependent_build_environment(
        self, env: EnvironmentModifications, dependent_spec: Spec
    ) -> None:
        folders, implicit, extra = [], [], []
        for variable, compiler, wrapper in self.wrapped(dependent_spec):
            language, attribute, _ = VARIABLES[variable]
            if not getattr(compiler, attribute):
                raise InstallError(f"the settings give {compiler.name} no {language} compiler")
            env.set(variable, wrapper)
            env.set(f"SPACK_{variable}", getattr(compiler, attribute))
            env.set(f"SPACK_{variable}_RPATH_ARG", compiler.rpath_arg)
            env.set(f"SPACK_{variable}_LINKER_ARG", compiler.linker_arg)
            tuning = microarchitecture_flags(dependent_spec, language)
            env.set(f"SPACK_TARGET_ARGS_{attribute.upper()}", tuning)

            folders += [self.bin_dir(), os.path.dirname(wrapper)]
            implicit += CompilerPropertyDetector(compiler.spec).implicit_rpaths()
            extra += compiler.spec.extra_attributes.get("extra_rpaths", [])

        env.set_path("SPACK_COMPILER_IMPLICIT_RPATHS", dedupe(implicit))
        env.set_path("SPACK_COMPILER_EXTRA_RPATHS", dedupe(extra))
        for folder in dedupe(folders):
            env.prepend_path("SPACK_COMPILER_WRAPPER_PATH", folder)

from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.compiler import CompilerPackage
from spack_repo.weft.build_systems.host import HostPackage

# The value of `languages` that provides each virtual.
LANGUAGES = {"c": "c", "cxx": "c++", "fortran": "fortran"}


class Gcc(CompilerPackage, HostPackage):
    """The GNU compilers for C, C++ and Fortran."""

    homepage = "https://gcc.gnu.org"

    variant(
        "languages",
        default="c,c++,fortran",
        values=tuple(LANGUAGES.values()),
        multi=True,
        description="The languages whose compilers are installed",
    )

    for _virtual, _language in LANGUAGES.items():
        provides(_virtual, when=f"languages={_language}")

    c_names = ["gcc"]
    cxx_names = ["g++"]
    fortran_names = ["gfortran"]
    compiler_version_argument = ("-dumpfullversion", "-dumpversion")
    compiler_version_regex = r"^(\d+(?:\.\d+)*)"

    compiler_wrapper_link_paths = {"c": "gcc/gcc", "cxx": "gcc/g++", "fortran": "gcc/gfortran"}
    implicit_rpath_libs = ["libgcc", "libgfortran"]

    @classmethod
    def determine_variants(cls, exes: list[str], version_str: str) -> tuple[str, dict[str, Any]]:
        compilers = cls.determine_compiler_paths(exes)
        languages = ",".join(LANGUAGES[virtual] for virtual in compilers)
        return f"languages:={languages}", {"compilers": compilers}

    @classmethod
    def runtime_constraints(cls, *, spec: Spec, pkg: Any) -> None:
        """What this compiler builds needs its runtime libraries, or those of a later release."""
        this = f"gcc@{spec.versions}"
        for virtual in LANGUAGES:
            pkg("*").depends_on(
                f"gcc-runtime@{spec.version}:",
                when=f"%[deptypes=build virtuals={virtual}] {this}",
                type="link",
                description=f"{virtual} code from gcc links its runtime",
            )
        pkg("gcc-runtime").requires(f"@{spec.versions}", when=f"%[deptypes=build] {this}")

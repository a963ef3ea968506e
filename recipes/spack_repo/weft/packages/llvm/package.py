from typing import Any

from spack.package import *
from spack_repo.weft.build_systems.compiler import CompilerPackage
from spack_repo.weft.build_systems.host import HostPackage


class Llvm(CompilerPackage, HostPackage):
    """Clang and Flang, the compilers of the LLVM project."""

    homepage = "https://llvm.org"

    variant("clang", default=True, description="The C and C++ compilers are installed")
    variant("flang", default=False, description="The Fortran compiler is installed")

    provides("c", "cxx", when="+clang")
    provides("fortran", when="+flang")

    c_names = ["clang"]
    cxx_names = ["clang++"]
    fortran_names = ["flang", "flang-new"]
    compiler_version_argument = "--version"
    # Vendors' compilers answer to the same names, but are other products.
    compiler_version_regex = r"^(?!AMD|Apple|Intel|Cray).*?(?:clang|flang\S*) version (\d[\d.]*\d)"

    compiler_wrapper_link_paths = {
        "c": "clang/clang",
        "cxx": "clang/clang++",
        "fortran": "clang/flang",
    }
    implicit_rpath_libs = ["libclang"]

    @classmethod
    def determine_variants(cls, exes: list[str], version_str: str) -> tuple[str, dict[str, Any]]:
        compilers = cls.determine_compiler_paths(exes)
        clang = "+" if {"c", "cxx"} <= compilers.keys() else "~"
        flang = "+" if "fortran" in compilers else "~"
        return f"{clang}clang {flang}flang", {"compilers": compilers}

    def archspec_name(self) -> str:
        return "clang"

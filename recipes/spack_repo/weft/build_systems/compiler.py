"""The base of packages that provide `c`, `cxx` or `fortran`."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import Any

from spack.package import CompilerError, Executable, PackageBase, classproperty


class CompilerPackage(PackageBase):
    tags: Sequence[str] = ["compiler"]

    # How it is recognised. A program's name is PREFIX + one of LANGUAGE_names + SUFFIX.
    compiler_languages: Sequence[str] = ("c", "cxx", "fortran")
    c_names: Sequence[str] = ()
    cxx_names: Sequence[str] = ()
    fortran_names: Sequence[str] = ()
    compiler_prefixes: Sequence[str] = ()
    compiler_suffixes: Sequence[str] = (r"-\d[\d.]*",)
    compiler_version_argument: str | tuple[str, ...] = "-dumpversion"
    compiler_version_regex = r"(.*)"

    # How it is called.
    compiler_wrapper_link_paths: dict[str, str] = {}
    rpath_arg = "-Wl,-rpath,"
    linker_arg = "-Wl,"
    pic_flag = "-fPIC"
    openmp_flag = "-fopenmp"
    verbose_flags = "-v"
    opt_flags: Sequence[str] = ("-O", "-O0", "-O1", "-O2", "-O3", "-Os", "-Ofast", "-Og")
    debug_flags: Sequence[str] = ("-g", "-g0", "-g1", "-g2", "-g3")
    stdcxx_libs: Sequence[str] = ("-lstdc++",)
    implicit_rpath_libs: Sequence[str] = ()

    @classmethod
    def _name_pattern(cls, language: str) -> str:
        before, after = "|".join(cls.compiler_prefixes), "|".join(cls.compiler_suffixes)
        names = "|".join(map(re.escape, getattr(cls, f"{language}_names")))
        return f"^(?:{before})?(?:{names})(?:{after})?$"

    @classproperty
    def executables(cls: Any) -> list[str]:
        named = (lang for lang in cls.compiler_languages if getattr(cls, f"{lang}_names"))
        return [cls._name_pattern(language) for language in named]

    @classmethod
    def determine_version(cls, exe: str) -> str | None:
        options = cls.compiler_version_argument
        for option in [options] if isinstance(options, str) else options:
            program = Executable(exe)
            output = program(option, output=str, error=str, fail_on_error=False, timeout=120)
            if program.returncode == 0 and (match := re.search(cls.compiler_version_regex, output)):
                return ".".join(match.groups())
        return None

    @classmethod
    def determine_compiler_paths(cls, exes: list[str]) -> dict[str, str]:
        """For each language, the program with the plainest name."""
        paths: dict[str, str] = {}
        for exe in sorted(exes, key=lambda path: (len(path), path)):
            for language in cls.compiler_languages:
                if re.match(cls._name_pattern(language), os.path.basename(exe)):
                    paths.setdefault(language, exe)
        return paths

    @classmethod
    def determine_variants(cls, exes: list[str], version_str: str) -> tuple[str, dict[str, Any]]:
        return "", {"compilers": cls.determine_compiler_paths(exes)}

    def archspec_name(self) -> str:
        """Its name in the table of CPUs."""
        return str(self.name)

    def standard_flag(self, *, language: str, standard: str) -> str:
        """The option that selects a standard, such as `17` of `cxx`."""
        if language not in ("c", "cxx"):
            raise CompilerError(f"{self.name} has no option for the standards of {language}")
        return self._standard_flag(language=language, standard=standard)

    def _standard_flag(self, *, language: str, standard: str) -> str:
        return f"-std={'c' if language == 'c' else 'c++'}{standard}"

    def _driver(self, language: str, built: str) -> Any:
        if self.spec.external:
            return self.spec.extra_attributes.get("compilers", {}).get(language)
        return getattr(self, built)() if hasattr(self, built) else None

    @property
    def cc(self) -> Any:
        return self._driver("c", "_cc_path")

    @property
    def cxx(self) -> Any:
        return self._driver("cxx", "_cxx_path")

    @property
    def fortran(self) -> Any:
        return self._driver("fortran", "_fortran_path")

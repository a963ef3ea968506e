"""What recipes ask about the compilers among a spec's dependencies."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from collections.abc import Iterator
from typing import Any

from spack.error import SpackError
from spack.util.environment import replace_environment
from spack.util.executable import Executable
from spack.util.libc import default_folders, libc_from_dynamic_linker, parse_dynamic_linker

LANGUAGES = ("c", "cxx", "fortran")

# The old names of the compilers, and the language and attribute that each stands for today.
DRIVERS = {
    "cc": ("c", "cc"),
    "cxx": ("cxx", "cxx"),
    "fc": ("fortran", "fortran"),
    "f77": ("fortran", "fortran"),
}
_LIBRARY_OPTION = re.compile(r'\s"?-L ?(/[^\s"]+)')
_SYSTEM_LIBRARIES = re.compile(r"(/usr(/local)?)?/lib(64)?(/|$)")


def compilers_of(spec: Any) -> dict[str, Any]:
    """The spec of the compiler for each language that `spec` is written in."""
    found = {language: spec.dependencies(virtuals=(language,)) for language in LANGUAGES}
    return {language: specs[0] for language, specs in found.items() if specs}


def compiler_spec(node: Any) -> Any:
    """The compiler of the first language that `node` uses, or None."""
    return next(iter(compilers_of(node).values()), None)


def microarchitecture_flags_from_target(target: Any, compiler: Any) -> str:
    """The flags with which `compiler` optimises for `target`; none, if it knows of none."""
    number = re.match(r"[\d.]*\d|", str(compiler.version))
    try:
        return str(
            target.optimization_flags(compiler.package.archspec_name(), number and number[0])
        )
    except ValueError:
        return ""


def microarchitecture_flags(spec: Any, language: str) -> str:
    compiler = compilers_of(spec).get(language)
    if compiler is None:
        raise ValueError(f"{spec.name} does not depend on {language}")
    return microarchitecture_flags_from_target(spec.target, compiler)


def find_compilers(path_hints: list[str] | None = None) -> list[Any]:
    """GCC and LLVM in these folders, or on PATH, as external specs."""
    from spack.detection import by_path

    found = by_path(["gcc", "llvm"], path_hints=path_hints)
    return [spec for specs in found.values() for spec in specs]


class CompilerView:
    """`self.compiler`: a package's compilers, seen as the one object that they once were."""

    def __init__(self, spec: Any) -> None:
        self._owner = spec.name
        self._compilers = compilers_of(spec)
        if not self._compilers:
            raise AttributeError(f"{spec.name} has no compiler: it depends on no language")

    def _package(self, language: str) -> Any:
        if language not in self._compilers:
            raise AttributeError(f"{self._owner} does not depend on {language}")
        return self._compilers[language].package

    def __getattr__(self, name: str) -> Any:
        driver, _, rest = name.partition("_")
        if driver in DRIVERS:  # cc, fc_pic_flag, cxx_rpath_arg
            language, attribute = DRIVERS[driver]
            return getattr(self._package(language), rest or attribute)
        if match := re.fullmatch(r"(c|cxx)(\d\d)_flag", name):
            return self._package(match[1]).standard_flag(language=match[1], standard=match[2])
        first = "cxx" if name == "stdcxx_libs" else next(iter(self._compilers))
        return getattr(self._package(first), name)

    @property
    def extra_rpaths(self) -> list[str]:
        first = next(iter(self._compilers.values()))
        return list(first.extra_attributes.get("extra_rpaths", []))

    def implicit_rpaths(self) -> list[str]:
        each = (CompilerPropertyDetector(c).implicit_rpaths() for c in self._compilers.values())
        return list(dict.fromkeys(path for paths in each for path in paths))


class CompilerPropertyDetector:
    """Asks a compiler how it would link a program."""

    def __init__(self, compiler_spec: Any) -> None:
        self.spec = compiler_spec

    @contextlib.contextmanager
    def compiler_environment(self) -> Iterator[None]:
        """The modules and variables that the configuration gives this compiler."""
        from spack.environment_hooks import configured_environment, load_modules

        saved = dict(os.environ)
        try:
            load_modules(self.spec)
            configured_environment(self.spec).apply_modifications()
            yield
        finally:
            replace_environment(saved)

    def compiler_verbose_output(self) -> str | None:
        pkg = self.spec.package
        driver, name, suffix = (pkg.cc, "cflags", "c") if pkg.cc else (pkg.cxx, "cxxflags", "cc")
        if not driver or not pkg.verbose_flags:
            return None
        configured = self.spec.extra_attributes.get("flags", {})
        flags = " ".join(configured.get(kind, "") for kind in (name, "cppflags", "ldflags"))
        with self.compiler_environment():
            return _link_verbosely(driver, suffix, f"{flags} {pkg.verbose_flags}")

    def default_dynamic_linker(self) -> str | None:
        return parse_dynamic_linker(self.compiler_verbose_output() or "")

    def default_libc(self) -> Any:
        linker = self.default_dynamic_linker()
        return libc_from_dynamic_linker(linker) if linker else None

    def implicit_rpaths(self) -> list[str]:
        """The folders of the compiler's own runtime libraries, unless the system has them."""
        output = self.compiler_verbose_output() or ""
        folders = [os.path.normpath(path) for path in _LIBRARY_OPTION.findall(output)]
        runtimes = {"libc", "libc++", "libstdc++", *self.spec.package.implicit_rpath_libs}
        files = [f"{name}.{extension}" for name in runtimes for extension in ("so", "a", "la")]
        return self.without_loader_folders(
            [
                folder
                for folder in dict.fromkeys(folders)
                if not _SYSTEM_LIBRARIES.match(folder)
                and any(os.path.exists(os.path.join(folder, file)) for file in files)
            ]
        )

    def without_loader_folders(self, folders: list[str]) -> list[str]:
        """As a run path, a folder that the loader searches last would hide those after it."""
        if not folders or not (linker := self.default_dynamic_linker()):
            return folders
        return [f for f in folders if os.path.realpath(f) not in default_folders(linker)]


@functools.cache
def _link_verbosely(driver: str, suffix: str, flags: str) -> str | None:
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        program = os.path.join(folder, "probe")
        with open(f"{program}.{suffix}", "w", encoding="utf-8") as source:
            source.write("int main(void) { return 0; }\n")
        try:
            arguments = (*flags.split(), source.name, "-o", program)
            return str(Executable(driver)(*arguments, output=str, error=str))
        except SpackError:
            return None

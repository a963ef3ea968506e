import os
import re

from spack.package import *
from spack_repo.weft.build_systems.generic import Package

LIBRARIES = "asan atomic gcc_s gfortran gomp itm lsan quadmath stdc++ tsan ubsan".split()


class GccRuntime(Package):
    """Copies of GCC's shared libraries, so that programs run where the compiler is absent.

    It has no versions of its own: the solver gives it that of the compiler.
    """

    homepage = "https://gcc.gnu.org"
    tags = ["runtime"]
    has_code = False

    license("GPL-3.0-or-later WITH GCC-exception-3.1")

    depends_on("gcc", type="build")
    depends_on("libc", type="link")

    # The compiler links these by itself.
    libs = LibraryList([])
    headers = HeaderList([])

    def install(self, spec: Spec, prefix: Prefix) -> None:
        gcc = self["gcc"]
        driver = Executable(gcc.cc or gcc.cxx or gcc.fortran)

        def locate(name: str) -> Optional[str]:
            path = driver(f"-print-file-name={name}", output=str).strip()
            return path if os.path.isabs(path) else None

        mkdirp(prefix.lib)
        for library in LIBRARIES:
            for_linking = locate(f"lib{library}.so")
            for soname in sonames(for_linking) if for_linking else ():
                if for_running := locate(soname):
                    install(for_running, prefix.lib.join(soname))


def sonames(path: str) -> list[str]:
    """The names under which programs linked against `path` will ask for it."""
    with open(path, "rb") as file:
        if file.read(4) == b"\x7fELF":
            file.seek(0)
            return [parse_elf(file, dynamic_section=True).dt_soname_str.decode()]
        # A linker script, which names the real library.
        stem = re.escape(os.path.basename(path))
        return re.findall(rf"{stem}\.\d+", file.read().decode(errors="replace"))

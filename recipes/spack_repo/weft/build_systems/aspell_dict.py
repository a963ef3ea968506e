"""Dictionaries for Aspell, whose `configure` is not Autoconf's."""

from typing import Any

from spack.package import Executable, Prefix, extends

from .autotools import AutotoolsPackage


class AspellDictPackage(AutotoolsPackage):
    extends("aspell")

    def configure(self, spec: Any, prefix: Prefix) -> None:
        programs = spec["aspell"].prefix.bin
        Executable("sh")(
            *("./configure", "--vars", f"ASPELL={programs.aspell}"),
            *(f"PREZIP={programs.prezip}", f"DESTDIR={prefix}"),
        )

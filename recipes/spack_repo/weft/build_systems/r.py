"""Packages for R, from CRAN or Bioconductor."""

from typing import Any

from spack.package import GenericBuilder, Package, Prefix, classproperty, extends


class RBuilder(GenericBuilder):
    package_methods = ("configure_args", "configure_vars")

    def configure_args(self) -> list[str]:
        return []

    def configure_vars(self) -> list[str]:
        return []

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        passed = {"args": self.configure_args(), "vars": self.configure_vars()}
        pkg.module.R(
            *("--vanilla", "CMD", "INSTALL"),
            *(f"--configure-{kind}={' '.join(words)}" for kind, words in passed.items() if words),
            *(f"--library={pkg.module.r_lib_dir}", self.stage.source_path),
        )


class RPackage(Package):
    build_system_class = "RPackage"
    GenericBuilder = RBuilder

    extends("r")

    #: Its name there.
    cran: Any = None
    bioc: Any = None

    @classproperty
    def git(cls: Any) -> Any:
        return cls.bioc and f"https://git.bioconductor.org/packages/{cls.bioc}"

    @classproperty
    def urls(cls: Any) -> list[str]:
        """CRAN moves a release into its archive when the next one comes."""
        if not (cls.cran and cls.versions):
            return []
        file = f"{cls.cran}_{next(iter(cls.versions))}.tar.gz"
        folders = ("contrib", f"contrib/Archive/{cls.cran}")
        return [f"https://cloud.r-project.org/src/{folder}/{file}" for folder in folders]

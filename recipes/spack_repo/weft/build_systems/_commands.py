"""Bases for the build systems that run commands in a build folder, and for those weft lacks."""

from typing import Any

from spack.package import (
    BuilderWithDefaults,
    InstallError,
    Prefix,
    execute_install_time_tests,
    run_after,
    working_dir,
)


class CommandBuilder(BuilderWithDefaults):
    package_methods: tuple[str, ...] = ()
    package_attributes: tuple[str, ...] = (
        "archive_files",
        "build_directory",
        "build_time_test_callbacks",
        "install_time_test_callbacks",
    )

    build_time_test_callbacks: list[str] = []
    install_time_test_callbacks: list[str] = []

    @property
    def build_directory(self) -> str:
        return str(self.stage.source_path)

    def _run(self, program: Any, *arguments: Any) -> None:
        """`program` is an Executable, or the name of a global that a dependency has set."""
        with working_dir(self.build_directory, create=True):
            (getattr(self.pkg.module, program) if isinstance(program, str) else program)(*arguments)

    @run_after("build")
    def _test_the_build(self) -> None:
        if self.pkg.run_tests and self.build_time_test_callbacks:
            self.pkg.tester.phase_tests(self, "build", self.build_time_test_callbacks)

    run_after("install")(execute_install_time_tests)


class AbsentBuilder(CommandBuilder):
    """Its recipes load and solve, and serve as externals. One with its own `install` builds."""

    phases: tuple[str, ...] = ("install",)
    advice = "add a recent spack-packages, or declare the package as an external"

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        raise InstallError(
            f"weft cannot build {pkg.name}: its {pkg.build_system_class} only lets recipes load; "
            f"{self.advice}"
        )

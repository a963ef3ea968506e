"""The phases and tests of every build system that ends in `make` and `make install`."""

from typing import Any

from spack.package import (
    BuilderWithDefaults,
    Prefix,
    execute_install_time_tests,
    run_after,
    working_dir,
)


class MakeDrivenBuilder(BuilderWithDefaults):
    package_methods: tuple[str, ...] = ("check", "installcheck")
    package_attributes: tuple[str, ...] = (
        "archive_files",
        "build_directory",
        "build_targets",
        "build_time_test_callbacks",
        "install_targets",
        "install_time_test_callbacks",
    )

    build_targets: list[str] = []
    install_targets = ["install"]
    build_time_test_callbacks = ["check"]
    install_time_test_callbacks = ["installcheck"]

    @property
    def build_directory(self) -> str:
        return str(self.stage.source_path)

    def _make(self, *arguments: str) -> None:
        with working_dir(self.build_directory):
            self.pkg.module.make(*arguments)

    def _make_if_present(self, *targets: str) -> None:
        with working_dir(self.build_directory):
            for target in targets:
                self.pkg._if_make_target_execute(target)

    def build(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self._make(*self.build_targets)

    def install(self, pkg: Any, spec: Any, prefix: Prefix) -> None:
        self._make(*self.install_targets)

    def check(self) -> None:
        self._make_if_present("test", "check")

    def installcheck(self) -> None:
        self._make_if_present("installcheck")

    @run_after("build")
    def _test_the_build(self) -> None:
        if self.pkg.run_tests:
            self.pkg.tester.phase_tests(self, "build", self.build_time_test_callbacks)

    run_after("install")(execute_install_time_tests)

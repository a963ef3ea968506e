"""The phases and tests of every build system that ends in `make` and `make install`."""

from typing import Any

from spack.package import Prefix, working_dir

from ._commands import CommandBuilder


class MakeDrivenBuilder(CommandBuilder):
    package_methods: tuple[str, ...] = ("check", "installcheck")
    package_attributes: tuple[str, ...] = (
        *CommandBuilder.package_attributes,
        "build_targets",
        "install_targets",
    )

    build_targets: list[str] = []
    install_targets = ["install"]
    build_time_test_callbacks = ["check"]
    install_time_test_callbacks = ["installcheck"]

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

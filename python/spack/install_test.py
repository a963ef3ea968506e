"""What recipes use to test a package. `spack.tester` runs the tests."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from spack.error import InstallError
from spack.util import executable, filesystem

if TYPE_CHECKING:
    from spack.tester import Tester


class SkipTest(Exception):
    """Raised by a test that does not apply."""


class Testable:
    """The part of a package that its tests use. Most of it is how they were written until 2023."""

    prefix: Any

    @functools.cached_property
    def tester(self) -> Tester:
        from spack.tester import Tester

        return Tester(self)

    @property
    def test_suite(self) -> Tester:
        return self.tester

    @property
    def test_failures(self) -> list[tuple[Any, str]]:
        return self.tester.failures

    @property
    def install_test_root(self) -> str:
        return install_test_root(self)

    def cache_extra_test_sources(self, srcs: str | Iterable[str]) -> None:
        cache_extra_test_sources(self, srcs)

    def run_test(
        self,
        exe: str,
        options: str | Iterable[str] = (),
        expected: str | Iterable[str] = (),
        status: int | Iterable[int] = 0,
        installed: bool = False,
        purpose: str = "",
        skip_missing: bool = False,
        work_dir: str | None = None,
    ) -> bool:
        """Runs a program as one part of a test, and says whether that passed."""
        statuses = [status] if isinstance(status, int) else list(status)
        arguments = [options] if isinstance(options, str) else options
        with self.tester.part(f"test_{os.path.basename(str(exe))}", purpose, work_dir):
            program = executable.which(str(exe))
            if program is None:
                raise (SkipTest if skip_missing else InstallError)(f"there is no program {exe}")
            if installed and not os.path.abspath(program.path).startswith(f"{self.prefix}/"):
                raise InstallError(f"{program.path} is not in the prefix {self.prefix}")
            output = program(*arguments, output=str.split, error=str.split, ignore_errors=statuses)
            if program.returncode not in statuses:
                raise InstallError(f"{exe} succeeded, but should exit with one of {statuses}")
            check_outputs(expected, output)
            return True
        return False


def test_part(
    pkg: Any, test_name: str, purpose: str, work_dir: str | None = ".", verbose: bool = False
) -> AbstractContextManager[None]:
    """One part of a test. If it fails, the parts after it still run."""
    return pkg.tester.part(test_name, purpose, work_dir)


def install_test_root(pkg: Any) -> str:
    """Where `cache_extra_test_sources` keeps its copies."""
    return os.path.join(pkg.metadata_dir, "test")


def cache_extra_test_sources(pkg: Any, srcs: str | Iterable[str]) -> None:
    """Keeps files or folders of the source with the install, for its tests."""
    for relative in [srcs] if isinstance(srcs, str) else srcs:
        source = os.path.join(pkg.stage.source_path, relative)
        if os.path.isabs(relative) or not os.path.exists(source):
            raise InstallError(f"'{relative}' is not a path within the source of {pkg.name}")
        target = os.path.join(install_test_root(pkg), relative)
        filesystem.mkdirp(os.path.dirname(target))
        if os.path.isdir(source):
            filesystem.install_tree(source, target)
        else:
            filesystem.copy(source, target)


def check_outputs(expected: str | Iterable[str], actual: str) -> None:
    """Fails unless each regular expression is found in `actual`."""
    patterns = [expected] if isinstance(expected, str) else expected
    if missing := [pattern for pattern in patterns if not re.search(pattern, actual)]:
        raise RuntimeError(f"expected {', '.join(map(repr, missing))} in the output:\n{actual}")


def get_escaped_text_output(filename: str) -> list[str]:
    """The lines of a file, as patterns for `check_outputs`."""
    with open(filename, encoding="utf-8") as file:
        return [re.escape(line) for line in file.read().split("\n")]


def find_required_file(root: str, filename: str, expected: int = 1, recursive: bool = True) -> Any:
    """The one file, or the list of `expected` files, of that name; else the test is skipped."""
    paths = filesystem.find(root, filename, recursive=recursive)
    if len(paths) != expected:
        raise SkipTest(f"needs {expected} of {filename} under {root}, and there are {len(paths)}")
    return paths[0] if expected == 1 else paths


def compare_output(current_output: str, blessed_output: str) -> None:
    if current_output != blessed_output:
        raise RuntimeError(f"expected the output\n{blessed_output}\nbut got\n{current_output}")


def compare_output_file(current_output: str, blessed_output_file: str) -> None:
    with open(blessed_output_file, encoding="utf-8") as file:
        compare_output(current_output, file.read())


def compile_c_and_execute(source_file: str, include_flags: list[str], link_flags: list[str]) -> Any:
    """Builds one C file in the current folder, runs it, and returns what it printed."""
    executable.Executable("cc")(*include_flags, source_file, "-o", "check", *link_flags)
    return executable.Executable("./check")(output=str)

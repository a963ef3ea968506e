"""What recipes use to test a package while it is being installed."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from spack.error import InstallError


class SkipTest(Exception):
    """Raised by a test that does not apply."""


class Tester:
    """Runs a package's tests, and keeps the failures of their parts until all have run."""

    def __init__(self, pkg: Any) -> None:
        self.pkg = pkg
        self.failures: list[str] = []

    @property
    def stage(self) -> Any:
        from spack.package import Prefix

        return Prefix(self.pkg.stage.path)

    @property
    def current_test_cache_dir(self) -> Any:
        from spack.package import Prefix

        return Prefix(install_test_root(self.pkg))

    @property
    def current_test_data_dir(self) -> Any:
        from spack.package import Prefix

        return Prefix(self.pkg.package_dir).test

    def phase_tests(self, builder: Any, phase_name: str, method_names: Iterable[str]) -> None:
        for name in method_names:
            print(f"==> {phase_name}-time test: {name}")
            method = getattr(builder, name, None) or getattr(self.pkg, name, None)
            if method is None:
                self.failures.append(f"{name}: there is no such method")
                continue
            try:
                method()
            except SkipTest as reason:
                print(f"SKIPPED: {name}: {reason}")
        self.raise_failures()

    def raise_failures(self) -> None:
        if self.failures:
            raise InstallError("tests failed:\n  " + "\n  ".join(self.failures))


@contextlib.contextmanager
def test_part(
    pkg: Any, test_name: str, purpose: str, work_dir: str | None = ".", verbose: bool = False
) -> Iterator[None]:
    """One part of a test. If it fails, the parts after it still run."""
    from spack.package import working_dir

    print(f"==> test: {test_name}: {purpose}")
    with working_dir(work_dir or ".", create=True):
        try:
            yield
        except SkipTest as reason:
            print(f"SKIPPED: {test_name}: {reason}")
        except Exception as error:
            print(f"FAILED: {test_name}: {error}")
            pkg.tester.failures.append(f"{test_name}: {error}")
        else:
            print(f"PASSED: {test_name}")


def install_test_root(pkg: Any) -> str:
    """Where `cache_extra_test_sources` keeps its copies."""
    return os.path.join(pkg.metadata_dir, "test")


def cache_extra_test_sources(pkg: Any, srcs: str | Iterable[str]) -> None:
    """Keeps files or folders of the source with the install, for its tests."""
    from spack.package import copy, install_tree, mkdirp

    for relative in [srcs] if isinstance(srcs, str) else srcs:
        source = os.path.join(pkg.stage.source_path, relative)
        if os.path.isabs(relative) or not os.path.exists(source):
            raise InstallError(f"'{relative}' is not a path within the source of {pkg.name}")
        target = os.path.join(install_test_root(pkg), relative)
        mkdirp(os.path.dirname(target))
        if os.path.isdir(source):
            install_tree(source, target)
        else:
            copy(source, target)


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
    from spack.package import find

    paths = find(root, filename, recursive=recursive)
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
    from spack.util.executable import Executable

    Executable("cc")(*include_flags, source_file, "-o", "check", *link_flags)
    return Executable("./check")(output=str)

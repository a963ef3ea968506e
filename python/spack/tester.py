"""Runs a package's tests, during its build or long after, and keeps what became of each part."""

from __future__ import annotations

import contextlib
import inspect
import os
import shutil
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import spack.repo
from spack.error import InstallError, SpackError
from spack.install_test import SkipTest, install_test_root
from spack.multimethod import MultiMethod, NoSuchMethodError
from spack.phase_callbacks import callbacks_of
from spack.util.filesystem import working_dir
from spack.util.prefix import Prefix

PASSED, FAILED, SKIPPED = "PASSED", "FAILED", "SKIPPED"


class TestFailure(InstallError):
    """Ends the testing of a package. The parts that failed have been reported already."""


def test_names(recipe: type) -> list[str]:
    """The methods of a class that test an install.

    Until 2023 that was `test` alone, and the `test_*` beside it were its helpers. Either name was
    also given to steps of the build, which cannot run without the source.
    """
    is_old = spack.repo.is_old_style(recipe.__module__)
    steps = {callback.function.__name__ for callback in callbacks_of(recipe)}
    for attribute in ("build_time_test_callbacks", "phases"):
        if isinstance(names := getattr(recipe, attribute, None), (list, tuple)):  # or a property
            steps.update(names)

    def is_test(name: str) -> bool:
        if name in steps and (is_old or name == "test"):
            return False
        method = inspect.getattr_static(recipe, name, None)
        if not inspect.isfunction(method):
            return isinstance(method, MultiMethod)
        try:
            inspect.signature(method).bind(None)
        except TypeError:
            return False
        return True

    single = ["test"] if is_test("test") else []
    several = [name for name in dir(recipe) if name.startswith("test_") and is_test(name)]
    return single if single and is_old else single + several


def _explain(error: BaseException) -> str:
    """What went wrong, and the innermost line of a recipe that led to it."""
    text = str(error) if isinstance(error, SpackError) else f"{type(error).__name__}: {error}"
    frames = [*reversed([*traceback.walk_tb(error.__traceback__)])]
    frames += traceback.walk_stack(sys._getframe())
    for frame, line in frames:
        if spack.repo.is_repository_module(frame.f_globals.get("__name__", "")):
            return f"{text.removesuffix(': ').rstrip()}\n  at {frame.f_code.co_filename}:{line}"
    return text


class Tester:
    """Both `pkg.tester` and `pkg.test_suite`, since a worker tests one package only."""

    def __init__(self, pkg: Any, folder: str | None = None, fail_fast: bool = False) -> None:
        self.pkg = pkg
        self.fail_fast = fail_fast
        self.current_base_spec = self.current_test_spec = pkg.spec
        self.failures: list[tuple[Any, str]] = []  # old recipes append to it themselves
        self.on_part: Callable[[str, str, str], None] = lambda name, status, message: None
        self._folder = Prefix(folder or os.path.join(pkg.stage.path, "test"))
        self._data = os.path.join(pkg.package_dir, "test")
        self._statuses: list[str] = []

    @property
    def stage(self) -> Prefix:
        return Prefix(os.path.dirname(self._folder))

    def test_dir_for_spec(self, spec: Any) -> Prefix:
        return self._folder

    @property
    def current_test_cache_dir(self) -> Prefix:
        is_own = self.current_test_spec is self.pkg.spec
        return self._copy_of(install_test_root(self.pkg) if is_own else "", "cache")

    @property
    def current_test_data_dir(self) -> Prefix:
        return self._copy_of(self._data, "data")

    def _copy_of(self, original: str, kind: str) -> Prefix:
        """Tests build where their files are, which must be neither the prefix nor the recipe's."""
        copy = os.path.join(self._folder, kind, self.current_test_spec.name)
        if os.path.isdir(original) and not os.path.exists(copy):
            shutil.copytree(original, copy, ignore_dangling_symlinks=True)
            for folder, _, _ in os.walk(copy):
                os.chmod(folder, os.stat(folder).st_mode | 0o700)
        return Prefix(copy)

    @contextlib.contextmanager
    def part(self, name: str, purpose: str | None, work_dir: str | None = None) -> Iterator[None]:
        """Takes in a failure of its body. Parts may nest: one fails if any within it did."""
        print(f"==> test: {name}: {purpose or 'unspecified purpose'}")
        statuses, failures = len(self._statuses), len(self.failures)
        status, message = PASSED, ""
        try:
            with working_dir(work_dir or ".", create=True):
                yield
        except SkipTest as reason:
            status, message = SKIPPED, str(reason)
        except TestFailure:
            pass
        except (Exception, SystemExit) as error:
            message = _explain(error)
            self.failures.append((error, f"{name}: {message}"))

        within = set(self._statuses[statuses:])
        if len(self.failures) > failures:
            status = FAILED
            if not message and FAILED not in within:
                message = str(self.failures[-1][1])
        elif within == {SKIPPED}:
            status = SKIPPED
        self._statuses.append(status)
        title = f"{type(self.pkg).__name__}::{name}"
        print(f"{status}: {title}: {message}".removesuffix(": "))
        self.on_part(title, status, message)
        if status == FAILED and self.fail_fast:
            self.raise_failures()

    def raise_failures(self) -> None:
        if self.failures:
            messages = "".join(f"\n{message}" for _, message in self.failures)
            raise TestFailure("tests failed:" + messages.replace("\n", "\n  "))

    def phase_tests(self, builder: Any, phase_name: str, method_names: Iterable[str]) -> None:
        """The checks that follow a phase. What they raise ends the build, as in any phase."""
        for name in method_names:
            print(f"==> {phase_name}-time test: {name}")
            method = getattr(builder, name, None) or getattr(self.pkg, name, None)
            if method is None:
                self.failures.append((None, f"{name}: there is no such method"))
                continue
            try:
                method()
            except SkipTest as reason:
                print(f"{SKIPPED}: {name}: {reason}")
        self.raise_failures()

    def stand_alone_tests(self, spec: Any, recipe: Any) -> None:
        """Runs on the package the tests of `recipe`: its own, or that of a virtual it provides."""
        self.current_test_spec, self._data = spec, os.path.join(recipe.package_dir, "test")
        for name in test_names(recipe):
            method = getattr(recipe, name)
            purpose = method.__doc__ if inspect.isfunction(method) else None
            with self.part(name, purpose and purpose.strip(), self._folder):
                # Some tests find these by relative paths.
                _ = self.current_test_cache_dir, self.current_test_data_dir
                try:
                    method(self.pkg)
                except NoSuchMethodError as error:
                    raise SkipTest(error) from None

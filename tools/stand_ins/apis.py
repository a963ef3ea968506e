"""The few calls in which the two implementations of the recipe API differ.

Each sets a build up through the very function that its own builds use.
"""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Any


def _module(name: str) -> Any:
    return importlib.import_module(name)  # which `spack` it is, is known only now


class Weft:
    def __init__(self, folder: Path) -> None:
        _module("spack.settings").store = str(folder / "store")
        self._build = _module("weft_worker.build")
        _module("spack.target").target_names()  # loads the library, while WEFT_CAPI is set
        for name in ("spack.single_class", "spack.package_queries"):  # or each trial would
            _module(name)

    def load(self, fullname: str) -> None:
        _module("spack.repo").get_pkg_class(fullname)

    def stage(self, path: str, folder: str) -> Any:
        return _module("spack.stage").Stage(path, folder)

    def set_up_build(self, pkg: Any) -> None:
        self._build.set_up_environment(pkg)

    def run_changes(self, spec: Any) -> None:
        _module("weft_worker.runenv").record(spec)


class _SpackStage:
    """Spack's own would want to fetch."""

    def __init__(self, path: str, folder: str) -> None:
        self.path, self.source_path = path, f"{path}/{folder}"
        self.resource_stages: list[Any] = []

    def __getitem__(self, index: Any) -> Any:
        return [self, *self.resource_stages][index]


class Spack:
    stage = _SpackStage

    def __init__(self, folder: Path) -> None:
        config, store = _module("spack.config"), _module("spack.store")
        config.CONFIG.push_scope(
            config.InternalConfigScope(
                "stand-ins",
                {"config": {"build_stage:": [str(folder / "stages")], "locks": False}},
            )
        )
        store.STORE = store.Store(str(folder / "store"))
        _module("spack.stage").get_stage_root()
        libraries = _module("spack.compilers.libraries")
        libraries.COMPILER_CACHE = libraries.CompilerCache()  # which keeps no invented answer
        self._repos = _module("spack.repo").PATH
        self._repos.is_virtual("mpi")  # its indexes are read once, not by every trial
        self._environment = _module("spack.build_environment")

    def load(self, fullname: str) -> None:
        try:
            self._repos.get_pkg_class(fullname)
        finally:  # or the next recipe would inherit what this one left outside its class
            _module("spack.directives_meta").DirectiveMeta._directives_to_be_executed.clear()

    def set_up_build(self, pkg: Any) -> None:
        self._environment.setup_package(pkg, dirty=False)

    def run_changes(self, spec: Any) -> None:
        context = self._environment.SetupContext(spec, context=self._environment.Context.RUN)
        context.get_env_modifications()

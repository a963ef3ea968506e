"""`trial.py TOOLS API FOLDER GRAPHS`: tries the recipes that FOLDER/names lists, in Spack or weft.

Recipes are imported once, and each trial is a fork. Its outcome is a line of FOLDER/outcomes.
"""

from __future__ import annotations

import contextlib
import functools
import gc
import gzip
import importlib
import json
import os
import shutil
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.path.insert(0, sys.argv[1])

from stand_ins import apis
from stand_ins.world import World, furnish

_SECONDS = 60
_ARGUMENTS = (
    "configure_args cmake_args meson_args qmake_args std_cmake_args std_meson_args "
    "autoreconf_search_path_args configure_vars build_args install_args std_build_args "
    "build_targets install_targets config_settings install_options global_options luarocks_args "
    "std_initconfig_entries initconfig_compiler_entries initconfig_mpi_entries "
    "initconfig_hardware_entries initconfig_package_entries build_directory"
)
_OF_THE_STAND_INS = ("OSError", "ProcessError", "NoLibrariesError", "NoHeadersError")


def _failure(error: BaseException, world: World) -> dict[str, Any]:
    frames = [
        (frame.f_code, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals["__name__"].startswith("spack_repo.")
    ]
    code, line = frames[-1] if frames else (None, 0)
    kinds = {kind.__name__ for kind in type(error).__mro__}
    return {
        "place": f"{'/'.join(Path(code.co_filename).parts[-2:])}:{line}" if code else "",
        "message": f"{type(error).__name__}: {error}".splitlines()[0],
        "misled": code in world.misled or not kinds.isdisjoint(_OF_THE_STAND_INS),
    }


def _arguments(builder: Any, name: str) -> Any:
    value = getattr(builder, name)
    if callable(value):
        takes_spec = name in getattr(builder, "package_long_methods", ())
        value = value(builder.spec, builder.prefix) if takes_spec else value()
    return list(map(str, value)) if isinstance(value, (list, tuple)) else str(value)


def _answer(spec: Any, name: str) -> str:
    return str(getattr(spec[spec.name].package, name))  # the lookup sets `last_query`


def _stage(api: Any, pkg: Any, path: Path) -> Any:
    groups = [group for when, group in pkg.resources.items() if pkg.spec.satisfies(when)]
    stage = api.stage(str(path), "spack-src")
    for resource in (resource for group in groups for resource in group):
        stage.resource_stages.append(api.stage(str(path), str(resource.name)))
        stage.resource_stages[-1].resource = resource
    for each in (stage, *stage.resource_stages):
        each.archive_file = f"{each.source_path}.tar.gz"
    os.makedirs(stage.source_path)
    return stage


def _try(api: Any, package_api: Any, world: World, folder: Path, graph: str) -> dict[str, Any]:
    """What each step gave, or how it failed."""
    values: dict[str, Any] = {}
    failures: dict[str, Any] = {}

    def step(name: str, work: Callable[[], Any]) -> bool:
        world.misled.clear()
        try:
            values[name] = work()
        except (Exception, SystemExit) as error:
            failures[name] = _failure(error, world)
        return name in values

    spec = package_api.Spec.from_json(graph)
    for node in spec.traverse():
        if not node.external:
            node.set_prefix(str(folder / "store" / node.name))

    def environment() -> dict[str, str]:
        spec.package.stage = _stage(api, spec.package, folder / "stages/stage")
        os.chdir(spec.package.stage.source_path)
        api.set_up_build(spec.package)
        return dict(os.environ)

    with world.entered():
        if not spec.external and step("environment", environment):
            builder = package_api.create_builder(spec.package)
            classes = (*type(builder).__mro__, *type(spec.package).__mro__)
            written = [vars(cls) for cls in classes if cls.__module__.startswith("spack_repo.")]
            for name in _ARGUMENTS.split():
                # A builder may offer a name to packages and have no default for it.
                if hasattr(type(builder), name) and any(name in body for body in written):
                    step(name, functools.partial(_arguments, builder, name))
            step("run environment", lambda: api.run_changes(spec))
            # Asked through a spec, these would hide an AttributeError behind the default.
            for name in ("libs", "headers", "command"):
                inherited = getattr(package_api.PackageBase, name, None)
                if getattr(type(spec.package), name, None) is not inherited:
                    step(name, functools.partial(_answer, spec, name))
    return {"values": values, "failures": failures}


def main(api_name: str, folder: Path, graphs: Path) -> None:
    api = getattr(apis, api_name)(folder)
    package_api = importlib.import_module("spack.package")
    world = World(folder)
    world.wrap_searches(package_api)
    os.environ.clear()
    os.environ.update(PATH="/usr/bin:/bin", HOME=str(folder), TMPDIR=str(folder))
    tempfile.tempdir = None
    gc.disable()  # or each fork would copy every page

    @functools.cache
    def prepare(namespace: str, name: str) -> None:
        furnish(folder / "store" / name, name)
        with contextlib.suppress(Exception):  # the trial will meet it again
            api.load(f"{namespace}.{name}")

    with open(folder / "outcomes", "a", buffering=1, encoding="utf-8") as outcomes:
        for name in (folder / "names").read_text().split():
            graph = gzip.decompress((graphs / f"{name}.json.gz").read_bytes()).decode()
            root, *others = json.loads(graph)["spec"]["nodes"]
            for node in others:
                prepare(node["namespace"], node["name"])
            furnish(folder / "store" / root["name"], root["name"])
            if (child := os.fork()) == 0:
                try:
                    signal.alarm(_SECONDS)
                    outcome = _try(api, package_api, world, folder, graph)
                    print(json.dumps({"name": name, **outcome}), file=outcomes)
                    os._exit(0)
                finally:
                    traceback.print_exc()
                    os._exit(1)
            if status := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]):
                sys.exit(f"the trial of {name} ended with status {status}")
            shutil.rmtree(folder / "stages/stage", ignore_errors=True)


main(sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4]))

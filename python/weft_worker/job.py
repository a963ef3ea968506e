"""The JSON file in which weft describes a job."""

from __future__ import annotations

import io
import json
import os
import sys
from collections.abc import Callable
from typing import Any, cast

import spack.repo
from spack import settings
from spack.concrete_spec import Graph
from spack.util.executable import Executable
from weft_worker.failures import FAULTS, failure_of

VERSION = 1

Report = Callable[..., None]


class Job:
    """`roots` are the job's specs, and `nodes` all of their nodes by hash, each with its prefix."""

    def __init__(self, path: str) -> None:
        with open(path, encoding="utf-8") as file:
            self.data: dict[str, Any] = json.load(file)
        if self.data.get("version") != VERSION:
            raise SystemExit(f"{path}: this worker reads jobs of version {VERSION} only")

        # weft lets this through because a site's Python may need it to start; a build must not.
        if not self.data.get("dirty"):
            os.environ.pop("LD_LIBRARY_PATH", None)
        graph = Graph(self.data["prefixes"])
        self.roots = [root for document in self.data["specs"] for root in graph.add(document)]
        self.nodes = graph.nodes
        for node, site in self.data.get("site", {}).items():
            _lay_over_recipe(self.nodes[node], site)

    def apply_settings(self) -> None:
        for name in settings.__annotations__:
            setattr(settings, name, self.data.get(name, getattr(settings, name)))

    def run(self, work: Callable[[Job, Report], None]) -> int:
        """Does work whose output is a log, and whose events and failure go to weft."""
        self.apply_settings()
        Executable.echo = True
        # Python's lines must reach the log in order with those of the programs that it starts.
        log = cast(io.TextIOWrapper, sys.stdout)
        log.reconfigure(line_buffering=True, errors="backslashreplace")
        # A daemon that a build leaves behind must not keep this pipe open.
        os.set_inheritable(self.data["events"], False)

        with open(self.data["events"], "w", encoding="utf-8", errors="replace") as events:

            def report(**event: Any) -> None:
                print(json.dumps(event, ensure_ascii=False), file=events, flush=True)

            try:
                work(self, report)
            except FAULTS as error:
                failure = failure_of(error)
                print(f"==> Error: {failure['message']}")
                report(event="error", **failure)
                return 1
        return 0

    def site_source(self, spec: Any) -> dict[str, Any]:
        """The source that the settings give this version, as keywords of `version`; or none."""
        return dict(self.data.get("site", {}).get(spec.dag_hash(), {}).get("source", {}))

    def patch_owners(self, spec: Any) -> list[str]:
        """The packages that put patches on `spec`."""
        return list(self.data.get("patch_owners", {}).get(spec.name, ()))


def _lay_over_recipe(spec: Any, site: dict[str, Any]) -> None:
    try:
        recipe = spack.repo.get_pkg_class(spec.fullname)
    except spack.repo.UnknownPackageError:
        return  # an install outlives its recipe, and whoever needs that will say so
    for name, value in site.get("attributes", {}).items():
        setattr(recipe, name, value)
    if source := site.get("source"):
        # A file in place of a file is still unpacked or not, and by default is still where it was.
        kept = ("expand",) if "url" in source else ("expand", "extension", "url")
        own = recipe.versions.get(spec.version, {}) if "sha256" in source else {}
        recipe.versions[spec.version] = {**{k: own[k] for k in kept if k in own}, **source}

"""`runenv JOB`: what recipes ask for at run time, as data that `weft load` replays by itself.

The answer has a record for each of the job's hashes, or {"error": why}. Beside what a build would
have recorded, each holds the recipes that are `lacking`, `warnings`, and whether it `is_final`.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

from spack import roles, views
from spack.environment_hooks import module_changes, run_changes
from spack.package_base import was_built_by_spack
from spack.recipe_globals import Guard, set_globals
from spack.util.environment import EnvironmentModifications
from weft_worker import absent
from weft_worker.answer import Answer
from weft_worker.failures import FAULTS, complaint
from weft_worker.job import VERSION, Job


def record(root: Any, guard: Guard = nullcontext) -> dict[str, Any]:
    """Each node's operations. Prefixes are written `${prefix:HASH}`, so that a store can move."""
    nodes = roles.for_run([root])
    symbols = [
        (s.prefix.replace("$", "$$"), f"${{prefix:{s.dag_hash()}}}")
        for s in root.traverse()
        if not s.external
    ]
    symbols.sort(key=lambda pair: -len(pair[0]))  # one prefix may begin another

    def symbolic(value: str) -> str:
        value = value.replace("$", "$$")
        for prefix, symbol in symbols:
            value = value.replace(prefix, symbol)
        return value

    def operations(changes: EnvironmentModifications) -> list[dict[str, str]]:
        return [{**change, "value": symbolic(change["value"])} for change in changes.to_data()]

    by_node: dict[str, list[dict[str, str]]] = {spec.dag_hash(): [] for spec in nodes}
    for spec in nodes:
        with guard(spec):
            by_node[spec.dag_hash()] += operations(module_changes(spec))
            by_node[spec.dag_hash()] += operations(run_changes(spec, nodes))
    for_root = EnvironmentModifications()
    for dependency in root.dependencies(deptype=("link", "run")):
        with guard(dependency):
            dependency.package.setup_dependent_run_environment(for_root, root)
    own = operations(for_root) + by_node[root.dag_hash()]
    return {"version": VERSION, "nodes": by_node, "own": own, "view": views.traits(root.package)}


def _record_afterwards(root: Any) -> dict[str, Any]:
    nodes = roles.for_run([root])
    failures: dict[str, str] = {}

    # Today's recipes need not fit what Spack built years ago, which is of use all the same.
    @contextmanager
    def forgiving(spec: Any) -> Iterator[None]:
        try:
            yield
        except FAULTS as error:
            if not (was_built_by_spack(root) or was_built_by_spack(spec)):
                raise
            failures.setdefault(spec.name, complaint(error))

    lacks = absent.stand_in(nodes, forgiving)
    set_globals(nodes, forgiving)
    document = record(root, forgiving)
    causes = {lack.name: "no repository has its recipe" for lack in lacks if not lack.repo}
    document["lacking"] = [lack._asdict() for lack in lacks]
    document["warnings"] = [
        f"{name} may set only the usual paths: {why}" for name, why in (failures | causes).items()
    ]
    document["is_final"] = not failures
    return document


def main(args: list[str]) -> int:
    answer = Answer()
    job = Job(args[0])
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"  # hooks run the Pythons of others' stores
    records = {}
    for node in job.data["hashes"]:
        spec = job.nodes[node]
        try:
            records[node] = _record_afterwards(spec)
        except FAULTS as error:
            why = f"cannot tell the run environment of {spec.name}: {complaint(error)}"
            records[node] = {"error": why}
    answer.json(records)
    return 0

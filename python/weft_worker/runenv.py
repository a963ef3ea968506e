"""`runenv JOB`: what recipes ask for at run time, as data that `weft load` replays by itself."""

from __future__ import annotations

import json
import sys
from contextlib import redirect_stdout
from typing import Any

from spack import roles, views
from spack.environment_hooks import module_changes, run_changes
from spack.recipe_globals import set_globals
from spack.util.environment import EnvironmentModifications
from weft_worker.job import VERSION, Job, complaint


def record(root: Any) -> dict[str, Any]:
    """Each node's operations. Prefixes are written `${prefix:HASH}`, so that a store can move."""
    nodes = [spec for spec, _ in roles.for_run([root])]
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

    by_node = {
        spec.dag_hash(): operations(module_changes(spec)) + operations(run_changes(spec, nodes))
        for spec in nodes
    }
    for_root = EnvironmentModifications()
    for dependency in root.dependencies(deptype=("link", "run")):
        dependency.package.setup_dependent_run_environment(for_root, root)
    own = operations(for_root) + by_node[root.dag_hash()]
    return {"version": VERSION, "nodes": by_node, "own": own, "view": views.traits(root.package)}


def main(args: list[str]) -> int:
    root = Job(args[0]).roots[0]
    try:
        with redirect_stdout(sys.stderr):  # recipes print
            set_globals([spec for spec, _ in roles.for_run([root])])
            document = record(root)
    except Exception as error:
        print(complaint(error), file=sys.stderr)
        return 1
    print(json.dumps(document))
    return 0

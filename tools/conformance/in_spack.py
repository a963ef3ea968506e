"""Asks Spack. Run as `spack python in_spack.py TOOLS FOLDER SEED COUNT CPU_SECONDS`.

The recipes are loaded once. Each solve then happens in a fork, which has a CPU limit and leaves
nothing behind for the next.
"""

from __future__ import annotations

import gc
import os
import resource
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path
from typing import Any

sys.path.insert(0, sys.argv[1])

from conformance.cases import Answer, Case
from conformance.draw import Draw
from conformance.settings import write_scope

# By name, so that the type checker does not take weft's own `spack` package for this one.
asp, cmd, config, error, repo = (
    import_module(f"spack.{name}") for name in ("solver.asp", "cmd", "config", "error", "repo")
)


def costs_of(result: Any) -> dict[str, list[int]]:
    costs: dict[str, list[int]] = {}
    for criterion in result.criteria:
        reused = criterion.kind == asp.OptimizationKind.CONCRETE
        costs.setdefault(criterion.name, [0, 0])[reused] = criterion.value
    return costs


def solve(case: Case) -> Answer:
    try:
        with tempfile.TemporaryDirectory() as folder:
            write_scope(Path(folder), {"packages": case.packages})
            with config.override(config.DirectoryConfigScope("request", folder)):
                result = asp.Solver().solve(cmd.parse_specs(case.request))
    except asp.OutputDoesNotSatisfyInputError as fault:
        return Answer(failure=f"a fault in Spack: {fault}")
    except error.SpackError as refusal:
        return Answer(refusal=f"{type(refusal).__name__}: {refusal}")
    except Exception as fault:
        return Answer(failure=f"a fault in Spack: {fault!r}")
    nodes = {n["hash"]: n for root in result.specs for n in root.to_dict()["spec"]["nodes"]}
    return Answer(nodes=list(nodes.values()), costs=costs_of(result))


def answer_in_fork(case: Case, path: Path, cpu_seconds: int) -> None:
    child = os.fork()
    if child == 0:
        try:
            resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))
            case.spack = solve(case)
            case.spack.seconds = time.process_time()
            case.save(path)
        finally:
            os._exit(0)
    _, status, usage = os.wait4(child, 0)
    seconds = usage.ru_utime + usage.ru_stime
    # A fork that ended early for any other reason is asked again by the next run. The limit can
    # strike before the reported usage has quite reached it.
    if not path.exists() and os.WIFSIGNALED(status) and seconds > cpu_seconds / 2:
        case.spack = Answer(failure="out of time", seconds=seconds)
        case.save(path)


def main(folder: Path, seed: int, count: int, cpu_seconds: int) -> None:
    for _ in repo.PATH.all_package_classes():
        pass
    gc.freeze()  # or each fork's collector walks, and so copies, all the recipes
    for number in range(count):
        path = Case.path(folder, seed, number)
        if path.exists():
            continue
        twists, request = Draw(repo.PATH, f"{seed}/{number}").request()
        case = Case(request.text(), twists, request.packages, Answer())
        print(f"[{number + 1}/{count}] {case.request}", case.packages or "", file=sys.stderr)
        answer_in_fork(case, path, cpu_seconds)


main(Path(sys.argv[2]), *map(int, sys.argv[3:]))

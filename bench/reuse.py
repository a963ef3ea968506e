#!/usr/bin/env python3
"""A solve and a query beside a large store. Build the target fill-store first."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Program, Report, parser, upstream, weft


def with_store(program: Program, scope: Path) -> Program:
    scope.mkdir()
    settings = {"config": {"install_tree": {"root": str(scope / "store")}}}
    (scope / "config.yaml").write_text(json.dumps(settings))
    return program("-C", scope)


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("request", nargs="*", default=["openmpi", "fabrics=ucx"])
    arguments.add_argument("--upstream", action="store_true", help="use $SPACK_PACKAGES")
    arguments.add_argument("--installs", default="20000", help="how many the store holds")
    arguments.add_argument("--copies", default="100", help="how many of each package asked for")
    args = arguments.parse_args()
    program = upstream(args)[0] if args.upstream else weft(args, args.home / "everyday")
    fill = args.weft.resolve().parents[1] / "bench/fill-store"
    report = Report()

    with tempfile.TemporaryDirectory() as folder:
        empty = with_store(program, Path(folder, "empty"))
        full = with_store(program, Path(folder, "full"))
        graph = Path(folder, "spec.json")
        solve = empty("spec", "--json", *args.request)
        graph.write_bytes(subprocess.check_output(solve.words, env=solve.env))
        Program([fill, Path(folder, "full/store"), args.installs, args.copies, graph], {}).succeed()

        # The two take turns, so that a change in the machine's load falls on both.
        ratio = statistics.median(
            full("spec", *args.request).seconds() / empty("spec", *args.request).seconds()
            for _ in range(args.runs)
        )
        report.figure(f"spec with {args.installs} installs, over none", ratio, "x", 3)
        find = full("find", *args.request)
        report.figure("find, by name", find.warm_seconds(args.runs) * 1e3, "ms", 10)
    return report.status


if __name__ == "__main__":
    sys.exit(main())

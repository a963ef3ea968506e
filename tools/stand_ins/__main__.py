"""Run the environment hooks and argument methods of upstream's recipes against stand-in prefixes.

SPACK_PACKAGES names a checkout of spack-packages, and SPACK_EXE Spack, which repeats each recipe
that fails. Exits 1 if any fails in weft alone, or gives other values than in Spack.
"""

from __future__ import annotations

import argparse
import os
import random
import sys
from collections import defaultdict
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[1]
sys.path[0] = str(TOOLS)

from conformance.settings import Site, upstream_recipes  # noqa: E402
from stand_ins.graphs import Graphs  # noqa: E402
from stand_ins.judge import Implementation, Verdict, findings  # noqa: E402


def parse_arguments() -> argparse.Namespace:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(prog="tools/stand_ins", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="RECIPE", help="by default all")
    add("--count", type=int, help="draw this many")
    add("--seed", type=int, default=1)
    add("--compare", type=int, default=0, metavar="N", help="repeat the first N in Spack anyway")
    add("--cache", type=Path, default=caches / "weft-conformance", help="where graphs are kept")
    add("--weft", type=Path, default=TOOLS.parent / "build/bin/weft", help="the program to test")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    site = Site.create(args.cache)
    folder, top = site.folder / "graphs", args.weft.resolve().parents[1]
    graphs = Graphs([str(args.weft), "-C", str(site.scope)], site.weft_environment(), folder)
    names = args.names or graphs.names()
    random.Random(args.seed).shuffle(names)
    names = names[: args.count]
    solved = [name for name in names if graphs.solve(name)]

    capi = top / "lib/weft/libweft-capi.so"
    weft = Implementation.of_weft(top / "share/weft/python", capi, "builtin", upstream_recipes())
    spack = Implementation("Spack", [*site.spack_command(), "python"], site.spack_environment())
    compared = set(solved[: args.compare])
    ours, steps, failed = {}, 0, 0
    for outcome in weft.outcomes(solved, folder):
        steps += len(outcome["values"]) + len(outcome["failures"])
        failed += bool(outcome["failures"])
        if outcome["failures"] or outcome["name"] in compared:
            ours[outcome["name"]] = outcome

    found: dict[Verdict, dict[str, list[str]]] = {each: defaultdict(list) for each in Verdict}
    for theirs in spack.outcomes(list(ours), folder):
        for verdict, step, detail in findings(ours[theirs["name"]], theirs):
            found[verdict][f"{step}: {detail}"].append(theirs["name"])

    print(f"{len(solved)} of {len(names)} recipes solve, and take {steps} steps")
    print(f"{len(solved) - failed} fail in no step; {len(ours)} were repeated in Spack")
    for verdict, causes in found.items():
        print(len({name for group in causes.values() for name in group}), verdict.value)
        for cause, group in sorted(causes.items(), key=lambda item: -len(item[1])):
            more = f" and {len(group) - 1} more" if group[1:] else ""
            print(f"    {group[0]}{more}, in {cause}")
    return 1 if found[Verdict.API] or found[Verdict.DIFFERENT] else 0


if __name__ == "__main__":
    sys.exit(main())

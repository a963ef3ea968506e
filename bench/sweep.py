#!/usr/bin/env python3
"""Solves each recipe of $SPACK_PACKAGES with its defaults, and sorts the outcomes.

Every result goes to sweep.tsv under --home as it comes. Exits 1 unless each is an answer or a
stated conflict, within the limit.
"""

from __future__ import annotations

import math
import statistics
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from measure import Program, on_clone_of_upstream, parser


class Result(NamedTuple):
    name: str
    outcome: str
    seconds: float
    message: str


def solve(weft: Program, name: str, limit: float) -> Result:
    # CPU time, which is a solve's wall time on an idle machine and stays true on a busy one.
    capped = ["prlimit", f"--cpu={math.ceil(limit)}", "time", "--quiet", "--format=%U %S"]
    run = Program([*capped, *weft("spec", name).words], weft.env).run()
    *messages, usage = run.stderr.splitlines()
    seconds = sum(map(float, usage.split()))
    if seconds >= limit - 0.1:
        return Result(name, "out of time", seconds, "")
    if run.returncode == 0:
        return Result(name, "solved", seconds, "")
    conflict = run.returncode == 1 and "error: no solution" in run.stderr
    outcome = "conflict" if conflict else "other error" if run.returncode == 1 else "crashed"
    return Result(name, outcome, seconds, " ".join(messages))


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--limit", type=float, default=5, help="CPU seconds for one solve")
    arguments.add_argument("--jobs", type=int, default=1, help="solves at once")
    arguments.add_argument("--every", type=int, default=1, help="take only each Nth recipe")
    args = arguments.parse_args()
    weft = on_clone_of_upstream(args)
    names = subprocess.check_output(weft("list").words, env=weft.env, text=True).split()
    weft("spec", "zlib").succeed()  # asks the compilers what is asked only once

    by_outcome: dict[str, list[Result]] = defaultdict(list)
    with ThreadPoolExecutor(args.jobs) as pool, open(args.home / "sweep.tsv", "w") as table:
        for result in pool.map(lambda name: solve(weft, name, args.limit), names[:: args.every]):
            by_outcome[result.outcome].append(result)
            print("{}\t{}\t{:.4f}\t{}".format(*result), file=table, flush=True)

    for outcome, results in sorted(by_outcome.items(), key=lambda item: -len(item[1])):
        results.sort(key=lambda result: -result.seconds)
        median = statistics.median(result.seconds for result in results)
        print(f"{len(results)} {outcome}, median {median * 1e3:.0f} ms; the slowest:")
        for result in results[:10]:
            print(f"    {result.seconds:6.2f} s  {result.name}  {result.message[:120]}")
    return 0 if set(by_outcome) <= {"solved", "conflict"} else 1


if __name__ == "__main__":
    sys.exit(main())

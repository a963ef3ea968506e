"""Ask Spack and weft the same random requests, and print where their answers differ.

SPACK_EXE names Spack, whose Python must have clingo, and SPACK_PACKAGES a checkout of
spack-packages. Spack needs some 20 s a request, so its answers are kept and never asked for twice.
Exits 1 if any answer differs and is not a tie.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[1]
sys.path[0] = str(TOOLS)

from conformance.cases import Answer, Case  # noqa: E402
from conformance.compare import Verdict, cost_table, judge  # noqa: E402
from conformance.settings import Site, write_scope  # noqa: E402


def ask_spack(site: Site, seed: int, count: int, cpu_seconds: int) -> None:
    script = [TOOLS / "conformance/in_spack.py", TOOLS, site.folder, seed, count, cpu_seconds]
    command = [*site.spack_command(), "python", *map(str, script)]
    if subprocess.run(command, env=site.spack_environment(), check=False).returncode != 0:
        raise SystemExit("error: Spack failed")


def ask_weft(weft: str, site: Site, case: Case, seconds: int) -> Answer:
    with tempfile.TemporaryDirectory() as folder:
        scope = write_scope(Path(folder), {"packages": case.packages})
        command = [weft, "-C", str(site.scope), "-C", str(scope), "solve", "--json", case.request]
        start = time.perf_counter()
        try:
            run = subprocess.run(
                command,
                env=site.weft_environment(),
                capture_output=True,
                text=True,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            return Answer(failure="out of time", seconds=seconds)
    answer = Answer(seconds=time.perf_counter() - start)
    if run.returncode == 0:
        printed = json.loads(run.stdout)
        answer.nodes = printed["spec"].get("spec", printed["spec"])["nodes"]
        answer.costs = {c["name"]: [c["built"], c["reused"]] for c in printed["criteria"]}
    elif run.returncode == 1 and "a fault in weft" not in run.stderr:
        answer.refusal = run.stderr.strip() or "no message"
    else:
        answer.failure = f"exit status {run.returncode}: {run.stderr.strip()}"
    return answer


def parse_arguments() -> argparse.Namespace:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(prog="tools/conformance", description=__doc__)
    add = parser.add_argument
    add("--seed", type=int, default=1)
    add("--count", type=int, default=150, help="how many requests (default 150)")
    add("--cache", type=Path, default=caches / "weft-conformance", help="where answers are kept")
    add("--weft", default=str(TOOLS.parent / "weft"), help="the program to test")
    add("--limit", type=int, default=120, help="CPU seconds for one request (default 120)")
    add("--only", default="", metavar="TEXT", help="compare only requests that contain this")
    add("--costs", action="store_true", help="also show unequal costs of identical graphs")
    halves = parser.add_mutually_exclusive_group()
    halves.add_argument("--spack-only", action="store_true", help="gather Spack's answers and stop")
    halves.add_argument("--cached", action="store_true", help="use the answers gathered so far")
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    site = Site.create(args.cache)
    paths = [Case.path(site.folder, args.seed, number) for number in range(args.count)]
    if not args.cached and not all(path.exists() for path in paths):
        ask_spack(site, args.seed, args.count, args.limit)
    if args.spack_only:
        return 0

    tally: Counter[Verdict] = Counter()
    for path in filter(Path.exists, paths):
        case = Case.load(path)
        if args.only not in case.request:
            continue
        answer = ask_weft(args.weft, site, case, args.limit)
        verdict, lines = judge(case.spack, answer)
        tally[verdict] += 1
        if args.costs and verdict is Verdict.SAME:
            lines = [row for row in cost_table(case.spack, answer) if row.startswith("!")]
        if lines:
            settings = [f"packages: {json.dumps(case.packages)}"] if case.packages else []
            print(
                f"{path.stem} [{verdict.name.lower()}] {case.request}",
                *settings,
                *lines,
                sep="\n    ",
            )
    if not tally:
        raise SystemExit("error: Spack has answered no such request yet")
    counts = ", ".join(f"{tally[verdict]} {verdict.value}" for verdict in Verdict)
    print(f"{sum(tally.values())} requests under {site.scope}: {counts}")
    return 1 if tally[Verdict.WRONG] or tally[Verdict.DIFFERENT] else 0


if __name__ == "__main__":
    sys.exit(main())

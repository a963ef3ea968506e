"""Draw packages by a seed, build them from the distribution's archive, and sort the failures.

LIST has the columns package, version, suite and bytes, parted by tabs: the versions of the recipes
in $SPACK_PACKAGES whose tarball the archive lists. With --spack, $SPACK_EXE tries each graph that
failed, and the failure is weft's if it builds there. Exits 1 if any failure is weft's or in doubt.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from pathlib import Path

TOOLS = Path(__file__).resolve().parents[1]
sys.path[0] = str(TOOLS)

from builds.draw import Tarball, deal, read_list  # noqa: E402
from builds.outcome import Fate, Outcome  # noqa: E402
from builds.workshop import Workshop  # noqa: E402


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tools/builds", description=__doc__)
    add = parser.add_argument
    add("list", type=Path, metavar="LIST")
    add("--seed", type=int, default=1)
    add("--count", type=int, default=150, help="how many packages to try")
    add("--only", nargs="+", metavar="PACKAGE", help="draw from just these")
    add("--megabytes", type=float, default=3, help="pass over a graph with more to download")
    add("--seconds", type=int, default=900, help="the limit for one package's graph")
    add("--spack", action="store_true", help="ask Spack about each failure")
    add("--compare", type=int, default=0, metavar="N", help="also build the first N in Spack")
    add("--mirror", type=Path, action="append", default=[], help="has Spack's compiler-wrapper")
    add("--weft", type=Path, default=TOOLS.parent / "build/bin/weft")
    add("--home", type=Path, default=TOOLS.parent / "build/builds", help="for stores and logs")
    return parser.parse_args()


class Draw:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        tarballs, suites = read_list(args.list)
        self.sizes = {(each.package, each.version): each.size for each in tarballs}
        self.shop = Workshop(args.home, args.weft, args.seconds)
        external = self.shop.configure(suites)
        wanted = set(args.only or (each.package for each in tarballs)) - external
        self.tarballs = [each for each in tarballs if each.package in wanted]
        self.results: list[tuple[str, Tarball, Outcome]] = []
        self.compared: dict[str, list[str]] = {}

    def kind_of(self, tarball: Tarball) -> str | None:
        """Its build system, if its graph can be built here and is small enough."""
        nodes = self.shop.solve(tarball)
        if isinstance(nodes, Outcome):
            self.record("", tarball, nodes)
            return None
        built = (node for node in nodes if "external" not in node)
        size = sum(self.sizes.get((node["name"], node["version"]), 0) for node in built)
        if size > self.args.megabytes * 1e6:
            self.record("", tarball, Outcome(Fate.TOO_LARGE))
            return None
        system = str(nodes[0]["parameters"]["build_system"])
        # R's packages have no build system of their own.
        return "r" if system == "generic" and tarball.package.startswith("r-") else system

    def build(self, tarball: Tarball) -> Outcome:
        # A file that the archive lists and lacks is remembered, so the next solve goes around it.
        missed = set()
        while not isinstance(solved := self.shop.solve(tarball), Outcome):
            outcome = self.shop.install(tarball)
            if outcome.fate is not Fate.NO_SOURCE or outcome.detail in missed:
                return outcome
            missed.add(outcome.detail)
        return solved

    def ask_spack(self, tarball: Tarball, outcome: Outcome) -> Outcome:
        if outcome.fate.is_in_doubt and self.args.spack:
            return self.shop.second_opinion(tarball, outcome, self.args.mirror)
        if outcome.fate is Fate.BUILT and len(self.compared) < self.args.compare:
            self.compared[tarball.package] = self.shop.differences(tarball, self.args.mirror)
        return outcome

    def record(self, kind: str, tarball: Tarball, outcome: Outcome) -> None:
        self.results.append((kind, tarball, outcome))
        if outcome.fate.was_tried:
            words = (f"{kind:<11}{tarball.spec}", outcome.fate.value, outcome.detail)
            print(*filter(None, words), sep=": ", flush=True)

    def run(self) -> None:
        tried = 0
        for kind, tarball in deal(self.tarballs, self.args.seed, self.kind_of):
            outcome = self.ask_spack(tarball, self.build(tarball))
            self.record(kind, tarball, outcome)
            tried += outcome.fate.was_tried
            if tried == self.args.count:
                return

    def summarise(self) -> int:
        fates = Counter(outcome.fate for _, _, outcome in self.results)
        kinds = Counter(kind for kind, _, outcome in self.results if outcome.fate is Fate.BUILT)
        print(f"\nseed {self.args.seed}")
        for fate in filter(fates.get, Fate):
            print(f"{fates[fate]:>5}  {fate.value}")
        print("built:", ", ".join(f"{count} {kind}" for kind, count in kinds.most_common()))
        for package, differences in self.compared.items():
            print(f"{package}: {'differs from' if differences else 'equals'} Spack's install")
            print("".join(f"  {line}\n" for line in differences[:20]), end="")
        print(f"logs: {self.shop.logs}")
        unexplained = any(fate is Fate.FAULT or fate.is_in_doubt for fate in fates)
        return int(unexplained or any(self.compared.values()) or not kinds)


if __name__ == "__main__":
    draw = Draw(parse_arguments())
    draw.run()
    sys.exit(draw.summarise())

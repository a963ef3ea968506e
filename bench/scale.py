#!/usr/bin/env python3
"""Commands at ten times a large site's size, beside the same at that size. All is made up here.

A job over everything may take ten times as long, and a job over one package no longer. The goals
allow half as much again, for caches and for noise. Times are of the CPU, in every process.
"""

from __future__ import annotations

import argparse
import base64
import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from measure import Program, parser
from workshop import Workshop, cpu_seconds

BASE = 100  # the packages that all others stand on
SLACK = 1.5


class Figure(NamedTuple):
    what: str
    growth: int  # that the job needs
    seconds: float
    megabytes: float


def timed(what: str, growth: int, program: Program, runs: int = 1) -> Figure:
    def once() -> tuple[float, float]:
        before = cpu_seconds()
        megabytes = program.seconds_and_megabytes()[1]
        return cpu_seconds() - before, megabytes

    return Figure(what, growth, *min(once() for _ in range(runs)))


def add_recipes(shop: Workshop, count: int) -> None:
    for number in range(count):
        below = {number // 2, number // 5} if number < BASE else {number % BASE, number // 7 % BASE}
        shop.add(
            f"p{number}",
            "has_code = False",
            *(f'version("{major}.{number % 9}")' for major in range(5, 0, -1)),
            'variant("shared", default=True)',
            *(f'depends_on("p{other}@2:")' for other in sorted(below - {number})),
            "def install(self, spec, prefix): touch(prefix.join(self.name))",
        )


def recipes(shop: Workshop, count: int) -> Iterator[Figure]:
    add_recipes(shop, count)
    yield timed("first index", 10, shop.weft("list", "-d", "absent"))
    # A plain folder's recipes are each checked for edits.
    yield timed("spec", 10, shop.weft("spec", "p777"), 3)
    with (shop.repo / "packages/p777/package.py").open("a") as recipe:
        recipe.write('    version("6")\n')
    yield timed("spec after an edit", 10, shop.weft("spec", "p777"))


def write_install(store: Path, nodes: list[dict[str, Any]]) -> None:
    root, target = nodes[0], nodes[0]["arch"]["target"]
    folder = f"{root['name']}-{root['version']}-{root['hash']}"
    metadata = store / f"linux-{target}" / folder / ".weft"
    metadata.mkdir(parents=True)
    document = {"spec": {"_meta": {"version": 5}, "nodes": nodes}}
    (metadata / "spec.json").write_text(json.dumps(document))
    (metadata / "install.json").write_text('{"version": 1, "explicit": true, "time": 1}')


def installs(shop: Workshop, count: int) -> Iterator[Figure]:
    add_recipes(shop, 1000)
    shop.weft("config", "add", "concretizer:targets:granularity:generic").succeed()
    shop.weft("install", "p777").succeed()
    solve = shop.weft("spec", "--json", "p777")
    root, *below = json.loads(subprocess.check_output(solve.words, env=solve.env))["spec"]["nodes"]
    for number in range(count):  # five builds of each package
        digest = base64.b32encode(hashlib.sha1(b"%d" % number).digest()).decode().lower()
        copy = {**root, "name": f"q{number // 5}", "hash": digest}
        write_install(shop.folder / "home/store", [copy, *below])
    yield timed("reindex", 10, shop.weft("reindex"))
    yield timed("find", 10, shop.weft("find", "-l"), 3)
    yield timed("find NAME", 1, shop.weft("find", "q7"), 5)
    yield timed("spec", 1, shop.weft("spec", "p778"), 5)
    yield timed("install of one more", 1, shop.weft("install", "p877"))
    yield timed("uninstall", 10, shop.weft("uninstall", "-y", "p877"))
    yield timed("gc", 10, shop.weft("gc", "-y"))
    yield timed("verify", 10, shop.weft("verify"))


def roots(shop: Workshop, count: int) -> Iterator[Figure]:
    add_recipes(shop, count)
    shop.weft("spec", "p1").succeed()  # makes the index, and looks for compilers
    weft = shop.weft("-e", shop.folder)
    for unify in (False, True):
        manifest = {"specs": [f"p{n}" for n in range(count)], "concretizer": {"unify": unify}}
        (shop.folder / "spack.yaml").write_text(json.dumps({"spack": manifest}))
        yield timed(f"concretize, unify: {str(unify).lower()}", 10, weft("concretize", "-f"))
    yield timed("install, with a view", 10, weft("install"))
    yield timed("install again", 10, weft("install"))
    yield timed("find", 10, weft("find"))


Suite = Callable[[Workshop, int], Iterator[Figure]]
SUITES: dict[str, tuple[Suite, int]] = {
    "recipes": (recipes, 90_000),
    "installs": (installs, 50_000),
    "roots": (roots, 5_000),
}


def figures(args: argparse.Namespace, suite: Suite, count: int) -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        return list(suite(Workshop(args, Path(folder)), count))


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("suites", nargs="*", default=list(SUITES), help=", ".join(SUITES))
    arguments.add_argument("--divide", type=int, default=1, help="make both sizes so much smaller")
    args = arguments.parse_args()
    status = 0
    for name in args.suites:
        suite, count = SUITES[name][0], SUITES[name][1] // args.divide
        print(f"{count // 10} and {count} {name}")
        for small, large in zip(figures(args, suite, count // 10), figures(args, suite, count)):
            growth = max(large.seconds / small.seconds, large.megabytes / small.megabytes)
            missed = growth > SLACK * small.growth
            status |= missed
            print(
                f"  {small.what:<26}{small.seconds:>8.3f} {large.seconds:>8.3f} s"
                f"{small.megabytes:>7.0f} {large.megabytes:>5.0f} MB {growth:>6.1f}x"
                f"  {'MISSED' if missed else 'ok'}",
                flush=True,
            )
    return status


if __name__ == "__main__":
    sys.exit(main())

"""What the benchmarks share: timing whole processes, and printing figures beside their goals."""

from __future__ import annotations

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "tools"))

from conformance.settings import Site, upstream_recipes, write_scope  # noqa: E402


@dataclass(frozen=True)
class Program:
    words: Sequence[str | Path]
    env: Mapping[str, str]

    def __call__(self, *more: str | Path, **variables: str) -> Program:
        """The same program with more arguments or variables."""
        return Program([*self.words, *more], {**self.env, **variables})

    def run(self, timeout: float | None = None) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            self.words,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            timeout=timeout,
            check=False,
        )

    def succeed(self) -> str:
        """Runs it and gives its messages. A failure is fast, so it must never pass for a figure."""
        result = self.run()
        if result.returncode != 0:
            sys.exit(f"error: {' '.join(map(str, self.words))} failed:\n{result.stderr}")
        return result.stderr

    def seconds(self) -> float:
        """By the wall clock, from before the process starts until it has gone."""
        start = time.perf_counter()
        self.succeed()
        return time.perf_counter() - start

    def warm_seconds(self, runs: int) -> float:
        self.succeed()
        return statistics.median(self.seconds() for _ in range(runs))

    def seconds_and_megabytes(self) -> tuple[float, float]:
        """Through GNU time, since a child of Python starts with Python's peak memory as its own."""
        start = time.perf_counter()
        messages = Program(["time", "--format=%M", *self.words], self.env).succeed()
        return time.perf_counter() - start, int(messages.split()[-1]) * 1024 / 1e6


def extra_seconds(slower: Program, faster: Program, runs: int) -> float:
    """The two take turns, so that a change in the machine's load falls on both."""
    return statistics.median(slower.seconds() - faster.seconds() for _ in range(runs))


class Report:
    def __init__(self) -> None:
        self.status = 0  # for exit: 1 once a goal is missed

    def figure(self, what: str, value: float, unit: str, goal: float, least: bool = False) -> None:
        met = value >= goal if least else value < goal
        wanted = f"{'at least' if least else 'under'} {goal:g}"
        print(
            f"{what:<48} {value:>9.2f} {unit:<3} {wanted:<13} {'ok' if met else 'MISSED'}",
            flush=True,
        )
        self.status |= not met


def parser(description: str | None) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument(
        "--weft", type=Path, default=ROOT / "build/bin/weft", help="the program to measure"
    )
    made.add_argument(
        "--home", type=Path, default=ROOT / "build/bench", help="where to keep indexes and installs"
    )
    made.add_argument("--runs", type=int, default=30, help="how many runs to take a median of")
    return made


def weft(args: argparse.Namespace, home: Path) -> Program:
    variables = {"WEFT_HOME": str(home.resolve()), "WEFT_OFFLINE": "1"}
    return Program([args.weft.resolve()], {**os.environ, **variables})


def upstream(args: argparse.Namespace) -> tuple[Program, Program]:
    """weft and Spack, both on $SPACK_PACKAGES and under the conformance tool's settings."""
    site = Site.create(args.home)
    ours = Program([args.weft.resolve(), "-C", site.scope], site.weft_environment())
    return ours, Program(site.spack_command(), site.spack_environment())


def on_clone_of_upstream(args: argparse.Namespace) -> Program:
    """weft on its own clone of $SPACK_PACKAGES, as after `repo add spack-packages`."""
    checkout = upstream_recipes().parents[2]
    commit = subprocess.check_output(["git", "-C", checkout, "rev-parse", "HEAD"], text=True)
    repo = {"git": checkout.as_uri(), "commit": commit.strip()}
    return upstream(args)[0]("-C", write_scope(args.home / "clone", {"repos:": {"builtin": repo}}))


def on_copy_of_upstream(args: argparse.Namespace, folder: Path) -> tuple[Program, Path]:
    """weft with an empty home, and the copy of the recipes that it reads, all under `folder`."""
    recipes = shutil.copytree(upstream_recipes(), folder / "spack_repo/builtin")
    scope = write_scope(folder / "scope", {"repos:": {"builtin": str(recipes)}})
    return weft(args, folder / "home")("-C", Site.create(args.home).scope, "-C", scope), recipes

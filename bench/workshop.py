"""Packages that are made up, for the benchmarks that install."""

from __future__ import annotations

import argparse
import os
import resource
import subprocess
from pathlib import Path
from typing import NamedTuple

from measure import Program, Site, weft, write_scope

JOBS = len(os.sched_getaffinity(0))


class Cost(NamedTuple):
    wall: float
    cpu: float  # user and system, of every process


def cpu_seconds() -> float:
    """Of the children that have ended."""
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def cost(program: Program) -> Cost:
    before = cpu_seconds()
    wall = program.seconds()
    return Cost(wall, cpu_seconds() - before)


class Workshop:
    """An empty store and an empty repository."""

    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.folder = folder
        self.repo = folder / "spack_repo/bench"
        self.repo.mkdir(parents=True)
        (self.repo / "repo.yaml").write_text("repo:\n  namespace: bench\n  api: v2.2\n")
        self.scope = write_scope(folder / "scope", {"repos": {"bench": str(self.repo)}})
        self.weft = weft(args, folder / "home")("-C", self.scope)

    def add(self, name: str, *lines: str, base: str = "generic.Package") -> None:
        module, _, base = base.partition(".")
        recipe = self.repo / "packages" / name / "package.py"
        recipe.parent.mkdir(parents=True)
        recipe.write_text(
            f"from spack_repo.builtin.build_systems.{module} import {base}\n"
            f"from spack.package import *\nclass {name.capitalize()}({base}):\n"
            + "".join(f"    {line}\n" for line in lines)
        )

    def add_script(self, name: str, needs: list[str], statement: str = "pass") -> None:
        self.add(
            name,
            "has_code = False",
            'version("1")',
            *(f'depends_on("{need}", type="build")' for need in needs),
            f"def install(self, spec, prefix): touch(prefix.done); {statement}",
        )

    def install(self, name: str) -> Cost:
        self.weft("spec", name).succeed()  # makes the index, and looks for the host's tools
        return cost(self.weft("install", f"-j{JOBS}", name))


def beside_spack(args: argparse.Namespace, shop: Workshop, mirror: Path) -> dict[str, Program]:
    """Both tools on upstream's recipes, each with a store of its own."""
    site = Site.create(args.home)
    version = subprocess.check_output(["/usr/bin/make", "--version"], text=True).split()[2]
    make = {"externals": [{"spec": f"gmake@{version}", "prefix": "/usr"}], "buildable": False}
    write_scope(
        shop.scope, {"packages": {"gmake": make}, "mirrors": {"bench": str(mirror.resolve())}}
    )
    tools = {
        "weft": Program([args.weft.resolve(), "-C", site.scope], site.weft_environment()),
        "Spack": Program(site.spack_command(), site.spack_environment()),
    }
    for name, tool in tools.items():
        own = shop.folder / name
        folders = {"build_stage": [f"{own}/stage"], "source_cache": f"{own}/sources"}
        scope = write_scope(own, {"config": {"install_tree": {"root": f"{own}/store"}, **folders}})
        tools[name] = tool("-C", shop.scope, "-C", scope)
    return tools

#!/usr/bin/env python3
"""Concretizes the x86-64 Linux environments under $SPACK_PACKAGES/stacks, unmodified.

The compilers that a stack demands and this host lacks are declared as externals, with gcc's
programs. With --beside-spack, Spack concretizes each too, which takes minutes, and the graphs of
the two lock files are compared root by root.
"""

from __future__ import annotations

import json
import shutil
import sys
from pathlib import Path
from typing import Any

from measure import Program, Report, parser, upstream

from conformance.compare import node_differences  # isort: skip
from conformance.settings import Sections, Site, upstream_recipes, write_scope

GNU = "languages:='c,c++,fortran'"
# What a stack expects its machine to have, by a part of its name.
EXTERNALS = {
    "oneapi": ["intel-oneapi-compilers@2025.3.1"],
    "cray-rhel": ["cray-mpich@8.1.32", "cray-libsci@25.03.0"],
    "tutorial": [f"gcc@15.2.0 {GNU}", f"gcc@14.3.0 {GNU}"],
    "data-vis": [f"gcc@11.4.0 {GNU}"],
    "rocm-external": [f"gcc@13.3.0 {GNU}"],
    "hep": [f"gcc@13.3.0 {GNU}"],
    "ml-": [f"gcc@13.3.0 {GNU}", "llvm@18.1.3+clang~flang+lld~lldb"],
}
FOREIGN = ("darwin", "windows", "aarch64", "neoverse")  # neither tool solves for these on x86-64


def settings_for(name: str, site: Site, store: Path) -> Sections:
    packages = json.loads((site.scope / "packages.yaml").read_text().removeprefix("packages:"))
    del packages["all"]
    programs = packages["gcc"]["externals"][0]
    for spec in (spec for part, specs in EXTERNALS.items() if part in name for spec in specs):
        entry = packages.setdefault(spec.partition("@")[0], {"externals": []})
        entry["externals"].append({**programs, "spec": spec})
    return {
        "packages": {f"{name}:": entry for name, entry in packages.items()},
        "concretizer": {"targets": {"host_compatible": False}},
        "config": {"install_tree": {"root": str(store)}},
    }


def graphs_in(lock: Path) -> dict[str, list[dict[str, Any]]]:
    document = json.loads(lock.read_text())
    nodes = document["concrete_specs"]
    graphs = {}
    for root in document["roots"]:
        reached = [root["hash"]]
        for key in reached:
            below = (edge["hash"] for edge in nodes[key].get("dependencies", []))
            reached += [each for each in dict.fromkeys(below) if each not in reached]
        label = f"{root.get('group', 'default')}: {''.join(sorted(root['spec'].split()))}"
        graphs[label] = [nodes[key] for key in reached]
    return graphs


def concretize(program: Program, folder: Path) -> tuple[float, float, dict[str, Any]]:
    (folder / "spack.lock").unlink(missing_ok=True)
    seconds, megabytes = program("-e", folder, "concretize", "-f").seconds_and_megabytes()
    return seconds, megabytes, graphs_in(folder / "spack.lock")


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("stacks", nargs="*", help="by default, all")
    arguments.add_argument("--beside-spack", action="store_true")
    args = arguments.parse_args()
    weft, spack = upstream(args)
    site, checkout, copy = (
        Site.create(args.home),
        upstream_recipes().parents[2],
        args.home / "stacks",
    )
    for part in ("stacks", ".ci"):
        shutil.copytree(checkout / part, copy / part, dirs_exist_ok=True)
    names = args.stacks or sorted(
        each.name
        for each in (copy / "stacks").iterdir()
        if not any(part in each.name for part in FOREIGN)
    )
    weft("spec", "zlib").succeed()

    report = Report()
    for name in names:
        folder = (copy / "stacks" / name).resolve()
        scope = write_scope(
            copy / "scopes" / name, settings_for(name, site, copy.resolve() / "store")
        )
        try:
            seconds, megabytes, ours = concretize(weft("-C", scope), folder)
        except SystemExit as failure:
            print(f"{name} is refused: {str(failure).partition('failed:')[2]}", flush=True)
            report.status = 1
            continue
        report.figure(f"{name}, {len(ours)} roots, {megabytes:.0f} MB", seconds, "s", 60)
        if not args.beside_spack:
            continue
        their_seconds, _, theirs = concretize(spack("-C", scope), folder)
        report.figure(
            f"  Spack took {their_seconds:.0f} s", their_seconds / seconds, "x", 100, True
        )
        differing = [root for root in theirs if node_differences(theirs[root], ours.get(root, []))]
        report.figure("  roots whose graphs differ", len(differing), "", 1)
        for root in differing:
            print("   ", root, *node_differences(theirs[root], ours.get(root, [])), sep="\n      ")
    return report.status


if __name__ == "__main__":
    sys.exit(main())

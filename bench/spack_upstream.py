#!/usr/bin/env python3
"""`find` and `spec` with a large store of Spack's as an upstream, beside `spack find`.

Needs SPACK_EXE and SPACK_PACKAGES. The store is a database alone: copies of one real graph.
"""

from __future__ import annotations

import base64
import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from measure import ROOT, Report, on_clone_of_upstream, parser, upstream, write_scope

Json = dict[str, Any]


def described_target(name: str) -> Json:
    """Most of a real record's bytes are its CPU's features."""
    table = json.loads((ROOT / "third_party/archspec/microarchitectures.json").read_text())
    cpu = table["microarchitectures"][name]
    about = {"vendor": cpu["vendor"], "features": cpu["features"], "parents": cpu["from"]}
    return {"name": name, **about, "generation": 0, "cpupart": ""}


def records(nodes: list[Json], count: int, copies: int, root: Path) -> Json:
    """The first `copies` of the graph can be reused. The rest have other names and another CPU."""
    shared = {node["hash"] for node in nodes if "external" in node}
    target = described_target("icelake")

    def renamed(entry: Json, copy: int) -> Json:
        if entry["hash"] in shared:
            return dict(entry)
        digest = hashlib.sha1(f"{entry['hash']}{copy}".encode()).digest()
        name = entry["name"] + (f"-{copy // copies}" if copy >= copies else "")
        return {**entry, "name": name, "hash": base64.b32encode(digest).decode().lower()}

    made: Json = {}
    for copy in range(-(-count // (len(nodes) - len(shared)))):
        for node in nodes:
            spec = renamed(node, copy)
            spec["dependencies"] = [renamed(edge, copy) for edge in node.get("dependencies", ())]
            if spec["name"] != node["name"]:
                spec["arch"] = {**node["arch"], "target": target}
            path = node.get("external", {}).get("path") or f"{root}/{spec['name']}-{spec['hash']}"
            made[spec["hash"]] = {"spec": spec, "path": path, "installed": True, "explicit": True}
    return made


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("package", nargs="?", default="openmpi")
    arguments.add_argument("--installs", type=int, default=20000, help="how many the store holds")
    arguments.add_argument("--copies", type=int, default=20, help="how many builds of a package")
    args = arguments.parse_args()
    alone, spack = on_clone_of_upstream(args), upstream(args)[1]
    solve = alone("spec", "--json", args.package)
    nodes = json.loads(subprocess.check_output(solve.words, env=solve.env))["spec"]["nodes"]

    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "store")
        installs = records(nodes, args.installs, args.copies, root)
        database = root / ".spack-db/index.json"
        database.parent.mkdir(parents=True)
        document = {"database": {"version": "8", "installs": installs}}
        database.write_text(json.dumps(document, separators=(",", ":")))
        print(f"{len(installs)} records, {database.stat().st_size / 1e6:.0f} MB")
        entry = {"site": {"install_tree": str(root)}}
        scope = write_scope(Path(folder, "scope"), {"upstreams": entry})
        weft, find = alone("-C", scope), ("find", args.package)

        theirs, their_memory = spack("-C", scope, *find).seconds_and_megabytes()
        cold, memory = weft(*find).seconds_and_megabytes()
        print(f"spack find: {theirs:.1f} s, {their_memory:.0f} MB")
        print(f"weft find, cold: {cold:.2f} s, {memory:.0f} MB")
        for name, program in (("with", weft), ("without", alone)):
            seconds = program("spec", args.package).warm_seconds(args.runs)
            print(f"weft spec, warm, {name} the upstream: {seconds * 1e3:.0f} ms")
        report = Report()
        report.figure("spack find over a cold find", theirs / cold, "x", 3, least=True)
        report.figure("find, warm", weft(*find).warm_seconds(args.runs) * 1e3, "ms", 30)
        weft("reindex").succeed()  # drops the index of a store that is about to go
    return report.status


if __name__ == "__main__":
    sys.exit(main())

"""First inputs for each fuzzer: mostly what weft writes as it installs a few small recipes."""

from __future__ import annotations

import copy
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

RECIPES = {
    "lib": """
    has_code = False
    tags = ["small"]
    license("MIT", when="@1")
    version("1.0")
    variant("shared", default=True)
    provides("api@2", when="+shared")
    def install(self, spec, prefix): touch(prefix.done)""",
    "app": """
    has_code = False
    version("2.0rc1")
    variant("parts", values=disjoint_sets(("a", "b"), ("c",)).with_default("a"))
    variant("mode", default="x", values=("x", conditional("y", when="@3:")))
    depends_on("api")
    depends_on("lib+shared")
    depends_on("tool", type="build")
    conflicts("mode=y", when="parts=c", msg="no")
    requires("mode=x", "parts=b", policy="any_of")
    def install(self, spec, prefix): touch(prefix.done)""",
    "tool": """
    version("1", sha256="0" * 64)
    patch("fix.patch", when="@0")
    depends_on("lib@0", when="@2", patches=patch("fix.patch", when="@0.1"))
    resource(name="more", url="file:///more.tar", sha256="0" * 64, when="@0")""",
    "broken": "\n    version(",
}
EXTERNAL = {"spec": "tool@1", "prefix": "/usr", "extra_attributes": {"key": ["value"]}}

TEXTS = {
    "specs": [
        "builtin.app@1.2:1.4,=2+a~~b c:=d,e cflags=='-g -O' arch=linux-rhel8-x86_64\napp@1 c=d",
        "app %[virtuals=c,cxx when='+a'] gcc@12 ^[deptypes=link] mpi=mpich/abc %%c=llvm\n^mpich",
        "app@git.main=1.2 target=x86_64_v3:,:zen2 patches=ab x=*\ntarget=haswell",
    ],
    "versions": ["1.2.3\n2.0rc1\n1.2:2,=3\n:1.9z,develop:", "git.main=1.2\ngit.main\n199\n1-b_0"],
    "wrapper": [
        "cc\n-I/store/i\n-isystem\n/usr/include\n-L.\n-Wl,-rpath,/a,-z,now\n-Xlinker\n-rpath\n"
        '-Xlinker\n/b\n-Werror\nSPACK_CC=gcc\nSPACK_MANAGED_DIRS="/store/"*\nSPACK_CFLAGS=-g\n'
        "SPACK_COMPILER_FLAGS_REPLACE=-Werror|-Wno-error\nSPACK_STORE_RPATH_DIRS=/store/l",
        "ld\n-r\n-rpath\n/a\n--enable-new-dtags\nSPACK_DTAGS_TO_STRIP=--enable-new-dtags",
        "f77\n-c\na.f\nSPACK_F77=gfortran\nSPACK_CCACHE_BINARY=ccache\nSPACK_SYSTEM_DIRS=/usr",
    ],
}


def install_samples(weft: str, top: Path) -> None:
    repo = top / "spack_repo/seeds"
    for name, body in RECIPES.items():
        (folder := repo / "packages" / name).mkdir(parents=True)
        heading = f"from spack.package import *\nclass {name.capitalize()}(Package):"
        (folder / "package.py").write_text(heading + body + "\n")
        (folder / "fix.patch").touch()
    (repo / "repo.yaml").write_text("repo: {namespace: seeds, api: v2.2}")
    manifest = {
        "specs": ["app"],
        "view": False,
        "repos:": {"seeds": str(repo)},
        "packages": {"tool": {"externals": [EXTERNAL]}},
    }
    (top / "spack.yaml").write_text(json.dumps({"spack": manifest}))
    variables = {**os.environ, "WEFT_HOME": str(top), "WEFT_OFFLINE": "1"}
    subprocess.run([weft, "-e", top, "install"], env=variables, check=True, stdout=sys.stderr)


def in_first_format(node: dict[str, Any]) -> dict[str, Any]:
    node = copy.deepcopy(node)
    node["compiler"] = {"name": "gcc", "version": "9"}
    node["dependencies"] = {
        edge["name"]: {"hash": edge["hash"], "type": edge["parameters"]["deptypes"]}
        for edge in node.get("dependencies", [])
    }
    return {node.pop("name"): node}


def graph_seeds(lock: dict[str, Any]) -> Iterator[dict[str, Any]]:
    today = lock["concrete_specs"]
    for node in today.values():
        node["arch"]["target"] = "x86_64"  # a CPU's features would be most of the text
    first = {key: in_first_format(node) for key, node in today.items()}
    yield {"spec": {"_meta": {"version": 5}, "nodes": list(today.values())}}
    yield {"_meta": lock["_meta"], "roots": [], "include_concrete": {"/other": lock}}
    for version, nodes in ((7, today), (2, first)):
        yield {**lock, "_meta": {"lockfile-version": version}, "concrete_specs": nodes}
        installs = {key: {"spec": node, "installed": True} for key, node in nodes.items()}
        yield {"database": {"version": "8", "installs": installs}}


def relocation_seeds(top: Path) -> Iterator[bytes]:
    folders = b"/old/store /new /old/store/lib-1.0 /new/much/longer/lib-1.0\n"
    yield folders + b"#!/old/store/lib-1.0/" + b"deep/" * 20 + b"lua\n-L/old/store/lib"
    (top / "tiny.c").write_text('const char *path = "/old/store/share"; void _start(void) {}')
    links = "-rpath,/old/store/lib,-dynamic-linker,/old/store/ld.so,-z,noseparate-code,-z,norelro"
    command = ["cc", "-nostdlib", "-s", "-pie", "-fPIE", f"-Wl,{links}", "tiny.c", "-o", "tiny"]
    subprocess.run(command, cwd=top, check=True)
    yield folders + (top / "tiny").read_bytes()


def seeds(weft: str) -> Iterator[tuple[str, bytes]]:
    """Each with the name of its target."""
    yield from ((target, text.encode()) for target, texts in TEXTS.items() for text in texts)
    with tempfile.TemporaryDirectory() as folder:
        install_samples(weft, top := Path(folder))
        yield from (("recipe_index", file.read_bytes()) for file in top.glob("**/seeds-*.v?"))
        with closing(sqlite3.connect(next(top.glob("store/**/*.sqlite")))) as index:
            for (record,) in index.execute("SELECT bytes FROM nodes"):
                yield "store_index", record[:-4]  # without its checksum, as the first release wrote
        for document in graph_seeds(json.loads((top / "spack.lock").read_text())):
            yield "graphs", json.dumps(document, separators=(",", ":")).encode()
        yield from (("relocation", seed) for seed in relocation_seeds(top))

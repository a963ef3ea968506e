#!/usr/bin/env python3
"""What a login script runs, beside a large store. Build the target fill-store first."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Program, Report, parser, weft

RECIPE = """from spack.package import *

class P{number}(Package):
    has_code = False
    version("1.0")
    for below in range(max(0, {number} - 3), {number}):
        depends_on(f"p{{below}}")

    def install(self, spec, prefix):
        mkdirp(prefix.bin, prefix.share.man, prefix.lib.pkgconfig)
        touch(prefix.bin.join(self.name))

    def setup_run_environment(self, env):
        env.set("P{number}_ROOT", self.prefix)
"""


def install_stack(program: Program, home: Path, depth: int) -> str:
    """Installs the environment `home / "env"`, and gives the name of its root."""
    repo = home / "spack_repo/bench"
    root = f"p{depth - 1}"
    files = {
        repo / "repo.yaml": "repo: {namespace: bench, api: v2.2}",
        home / "config/repos.yaml": f"repos: {{bench: {repo}}}",
        home / "env/spack.yaml": f"spack: {{specs: [{root}]}}",
        **{repo / f"packages/p{n}/package.py": RECIPE.format(number=n) for n in range(depth)},
    }
    for file, text in files.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    program("-e", home / "env", "install").succeed()
    return root


def files_opened(program: Program) -> int:
    trace = Program(["strace", "-fz", "-e", "trace=open,openat", *program.words], program.env)
    return sum("open" in line for line in trace.succeed().splitlines())


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--installs", default="2000", help="how many the store holds")
    arguments.add_argument("--depth", type=int, default=30, help="how many packages are loaded")
    args = arguments.parse_args()
    report = Report()

    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        program = weft(args, home)
        root = install_stack(program, home, args.depth)
        commands = {
            "find": program("find"),
            "location": program("location", "-i", root),
            "load": program("load", "--sh", root),
            "env activate": program("env", "activate", "--sh", home / "env"),
        }
        few = {name: files_opened(command) for name, command in commands.items()}

        graph = home / "spec.json"
        solve = program("spec", "--json", root)
        graph.write_bytes(subprocess.check_output(solve.words, env=solve.env))
        fill = args.weft.resolve().parents[1] / "bench/fill-store"
        Program([fill, home / "store", args.installs, "0", graph], {}).succeed()
        find = program("find", "-H")
        count = len(subprocess.check_output(find.words, env=find.env).splitlines())

        for name, command in commands.items():
            seconds = command.warm_seconds(args.runs)
            report.figure(f"{name}, with {count} installs", seconds * 1e3, "ms", 30)
            report.figure("  files opened", files_opened(command), "", few[name] + 1)
    return report.status


if __name__ == "__main__":
    sys.exit(main())

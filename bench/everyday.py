#!/usr/bin/env python3
"""Everyday commands on the embedded recipes. The first run installs Open MPI, to have a store."""

from __future__ import annotations

import shutil
import sys
import tempfile
from pathlib import Path

from measure import ROOT, Program, Report, extra_seconds, parser, weft

REQUEST = ("openmpi", "fabrics=ucx")


def wrapper_seconds(wrapper: Path, runs: int) -> float:
    """What the wrapper adds to a link with 30 dependencies, `true` standing in for the compiler."""
    compiler = str(shutil.which("true"))
    folders = ":".join(f"/store/package-{number}/lib" for number in range(30))
    with tempfile.TemporaryDirectory() as links:
        Path(links, "cc").symlink_to(wrapper)
        env = {f"SPACK_STORE_{kind}_DIRS": folders for kind in ("INCLUDE", "LINK", "RPATH")}
        env.update(SPACK_COMPILER_WRAPPER_PATH=links, SPACK_CC=compiler, PATH=f"{links}:/usr/bin")
        words = ["-O2", "-Iinclude", "main.c", "-o", "main", "-lm"]
        return extra_seconds(
            Program([f"{links}/cc", *words], env), Program([compiler, *words], env), runs
        )


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--no-install", action="store_true", help="skip what needs the build")
    args = arguments.parse_args()
    program = weft(args, args.home / "everyday")
    report = Report()

    if not args.no_install:
        install = program("install", *REQUEST)
        report.figure("install, nothing to build", install.warm_seconds(args.runs) * 1e3, "ms", 50)

    solve = program("spec", *REQUEST)
    report.figure("spec openmpi fabrics=ucx", solve.warm_seconds(args.runs) * 1e3, "ms", 20)
    report.figure("  peak memory", solve.seconds_and_megabytes()[1], "MB", 40)
    with tempfile.TemporaryDirectory() as folder:
        python, calls = Path(folder, "python"), Path(folder, "calls")
        python.write_text('#!/bin/sh\necho >>"${0%/*}/calls"\nexec python3 "$@"\n')
        python.chmod(0o755)
        calls.touch()
        solve(WEFT_PYTHON=str(python)).succeed()
        report.figure("  Python processes started", len(calls.read_text()), "", 1)

    report.figure("find", program("find").warm_seconds(args.runs) * 1e3, "ms", 10)
    wrapper = args.weft.resolve().parents[1] / "libexec/weft/weft-cc"
    report.figure(
        "compiler wrapper, per call", wrapper_seconds(wrapper, 10 * args.runs) * 1e3, "ms", 1
    )

    if args.weft.resolve() == ROOT / "build/bin/weft":
        script = Program([ROOT / "weft", "-V"], program.env)
        script.succeed()
        report.figure(
            "./weft, over the binary",
            extra_seconds(script, program("-V"), args.runs) * 1e3,
            "ms",
            10,
        )
    return report.status


if __name__ == "__main__":
    sys.exit(main())

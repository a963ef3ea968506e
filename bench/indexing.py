#!/usr/bin/env python3
"""The first index of a copy of $SPACK_PACKAGES, and the first solve after an edit to one recipe."""

from __future__ import annotations

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Report, on_copy_of_upstream, parser


def main() -> int:
    args = parser(__doc__).parse_args()
    report = Report()
    with tempfile.TemporaryDirectory() as folder:
        program, repo = on_copy_of_upstream(args, Path(folder))
        report.figure("first index", program("list").seconds(), "s", 20)

        solve = program("spec", "zlib")
        unedited = solve.warm_seconds(args.runs)
        recipe = repo / "packages/zlib/package.py"
        original = recipe.read_text()
        edited = []
        for number in range(5):
            added = f'    version("99.{number}", sha256="{"0" * 64}")\n'
            recipe.write_text(original.replace("    version(", added + "    version(", 1))
            edited.append(solve.seconds())
            if f"zlib@99.{number}" not in subprocess.check_output(
                solve.words, env=solve.env, text=True
            ):
                sys.exit("error: the solve did not see the edit")
        report.figure(
            "solve after an edit, over one without", statistics.median(edited) - unedited, "s", 0.5
        )
    return report.status


if __name__ == "__main__":
    sys.exit(main())

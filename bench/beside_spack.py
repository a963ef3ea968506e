#!/usr/bin/env python3
"""`spec` by weft and by Spack, as whole processes with warm indexes and no stored answers.

Needs SPACK_EXE and SPACK_PACKAGES. Spack runs once for each package, some five minutes in all.
"""

from __future__ import annotations

import statistics
import sys

from measure import Report, parser, upstream

PACKAGES = "zlib ucx openmpi gasnet nvshmem aws-ofi-rccl hdf5 petsc trilinos py-scipy"


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("packages", nargs="*", default=PACKAGES.split())
    args = arguments.parse_args()
    weft, spack = upstream(args)
    spack("spec", "zlib").succeed()  # makes its indexes, and compiles the common recipes

    ratios, memory = [], []
    print(f"{'package':<14} {'Spack s':>8} {'MB':>6} {'weft ms':>9} {'MB':>6} {'ratio':>7}")
    for name in args.packages:
        theirs, their_memory = spack("spec", name).seconds_and_megabytes()
        ours = weft("spec", name).warm_seconds(args.runs)
        ratios.append(theirs / ours)
        memory.append(weft("spec", name).seconds_and_megabytes()[1])
        row = f"{theirs:>8.1f} {their_memory:>6.0f} {ours * 1e3:>9.1f} {memory[-1]:>6.0f}"
        print(f"{name:<14} {row} {ratios[-1]:>7.0f}", flush=True)

    report = Report()
    report.figure("lowest ratio", min(ratios), "x", 100, least=True)
    report.figure("median ratio", statistics.median(ratios), "x", 300, least=True)
    report.figure("weft's peak memory", max(memory), "MB", 100)
    return report.status


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""`spec` by weft and by Spack, as whole processes with warm indexes and no stored answers.

Needs SPACK_EXE and SPACK_PACKAGES. Spack runs once for each package, some five minutes in all.
weft runs on its own clone, and on the checkout itself, whose every recipe it must check for edits.
"""

from __future__ import annotations

import statistics
import sys

from measure import Report, on_clone_of_upstream, parser, upstream

PACKAGES = "zlib ucx openmpi gasnet nvshmem aws-ofi-rccl hdf5 petsc trilinos py-scipy"


def main() -> int:
    arguments = parser(__doc__)
    arguments.add_argument("packages", nargs="*", default=PACKAGES.split())
    args = arguments.parse_args()
    on_checkout, spack = upstream(args)
    wefts = {"clone": on_clone_of_upstream(args), "checkout": on_checkout}
    spack("spec", "zlib").succeed()  # makes its indexes, and compiles the common recipes

    ratios: dict[str, list[float]] = {kind: [] for kind in wefts}
    memory = []
    heads = "".join(f" {kind + ' ms':>12} {'MB':>4} {'ratio':>6}" for kind in wefts)
    print(f"{'package':<14} {'Spack s':>8} {'MB':>6}{heads}")
    for name in args.packages:
        theirs, their_memory = spack("spec", name).seconds_and_megabytes()
        row = f"{name:<14} {theirs:>8.1f} {their_memory:>6.0f}"
        for kind, weft in wefts.items():
            ours = weft("spec", name).warm_seconds(args.runs)
            ratios[kind].append(theirs / ours)
            memory.append(weft("spec", name).seconds_and_megabytes()[1])
            row += f" {ours * 1e3:>12.1f} {memory[-1]:>4.0f} {theirs / ours:>6.0f}"
        print(row, flush=True)

    report = Report()
    for kind, its_ratios in ratios.items():
        report.figure(f"lowest ratio, {kind}", min(its_ratios), "x", 100, least=True)
        report.figure(f"median ratio, {kind}", statistics.median(its_ratios), "x", 300, least=True)
    report.figure("weft's peak memory", max(memory), "MB", 100)
    return report.status


if __name__ == "__main__":
    sys.exit(main())

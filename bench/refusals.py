#!/usr/bin/env python3
"""Times the refusal of requests that have no solution on $SPACK_PACKAGES, with their advice."""

from __future__ import annotations

import statistics
import sys
import time

from measure import Program, Report, on_clone_of_upstream, parser

REQUESTS = [
    "openmpi@99",
    "zlib %gcc@99",
    "nvshmem~cuda",
    "netcdf-c+mpi ^hdf5~mpi",
    "openmpi+cuda cuda_arch=80 fabrics=ucx ^ucx~cuda",
    "kokkos+cuda cuda_arch=90 ^cuda@11.0",
    "py-numpy@2 ^python@3.8",
    "trilinos@16 ^cmake@3.10",
    "hdf5~mpi ^mpich",
]


def seconds_to_refuse(solve: Program) -> float:
    start = time.perf_counter()
    messages = solve.run().stderr
    if "error: no solution" not in messages or "\nhint: " not in messages:
        sys.exit(f"error: {solve.words[-1]} was not refused with advice:\n{messages}")
    return time.perf_counter() - start


def main() -> int:
    arguments = parser(__doc__)
    arguments.set_defaults(runs=5)
    args = arguments.parse_args()
    weft = on_clone_of_upstream(args)
    weft("spec", "zlib").succeed()
    report = Report()
    for request in REQUESTS:
        times = [seconds_to_refuse(weft("spec", request)) for _ in range(args.runs)]
        report.figure(request, statistics.median(times), "s", goal=1)
    return report.status


if __name__ == "__main__":
    sys.exit(main())

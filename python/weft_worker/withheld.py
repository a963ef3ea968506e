"""`withheld JOB`: lists the job's nodes whose recipes keep their binaries out of public caches."""

from __future__ import annotations

import json
import sys
from contextlib import redirect_stdout
from typing import Any

import spack.repo
from weft_worker.job import Job


def _is_withheld(spec: Any) -> bool:
    try:
        recipe = spack.repo.get_pkg_class(spec.fullname)
    except spack.repo.UnknownPackageError:
        return False  # an install outlives its recipe
    return any(map(spec.satisfies, recipe._binaries_withheld_when))


def main(args: list[str]) -> int:
    with redirect_stdout(sys.stderr):  # recipes print
        job = Job(args[0])
        hashes = [each for each in job.data["hashes"] if _is_withheld(job.nodes[each])]
    print(json.dumps(hashes))
    return 0

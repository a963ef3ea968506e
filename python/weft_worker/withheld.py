"""`withheld JOB`: lists the job's nodes whose recipes forbid handing them on in its `form`."""

from __future__ import annotations

from typing import Any

import spack.repo
from weft_worker.answer import Answer
from weft_worker.failures import FAULTS
from weft_worker.job import Job


def _is_withheld(spec: Any, form: str) -> bool:
    try:
        recipe = spack.repo.get_pkg_class(spec.fullname)
    except spack.repo.UnknownPackageError:
        return False  # an install outlives its recipe
    except FAULTS:
        if form == "binary":
            raise
        return False  # a broken recipe gives no source, and `sources` says why
    return any(map(spec.satisfies, recipe._withheld_when[form]))


def main(args: list[str]) -> int:
    answer = Answer()
    job = Job(args[0])
    form = job.data["form"]
    answer.json([each for each in job.data["hashes"] if _is_withheld(job.nodes[each], form)])
    return 0

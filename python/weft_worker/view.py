"""`view JOB`: has recipes put their own files into a view, in the job's order."""

from __future__ import annotations

import sys

from spack.views import View
from weft_worker import absent
from weft_worker.answer import Answer
from weft_worker.failures import FAULTS, complaint
from weft_worker.job import Job


def main(args: list[str]) -> int:
    answer = Answer()
    job = Job(args[0])
    plan = job.data["view"]
    view = View(plan["root"], plan["link_type"], plan["folders"])
    try:
        absent.stand_in(job.nodes[node] for node in job.data["hashes"])
        for node in job.data["hashes"]:
            package = job.nodes[node].package
            package.add_files_to_view(view, plan["files"][node], skip_if_exists=False)
    except FAULTS as error:
        print(complaint(error), file=sys.stderr)
        return 1
    answer.json({})
    return 0

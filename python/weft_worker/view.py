"""`view JOB`: has recipes put their own files into a view, in the job's order."""

from __future__ import annotations

import sys
from contextlib import redirect_stdout

from spack.views import View
from weft_worker import absent
from weft_worker.failures import complaint
from weft_worker.job import Job


def main(args: list[str]) -> int:
    job = Job(args[0])
    plan = job.data["view"]
    view = View(plan["root"], plan["link_type"], plan["folders"])
    try:
        with redirect_stdout(sys.stderr):  # recipes print
            absent.stand_in(job.nodes[node] for node in job.data["hashes"])
            for node in job.data["hashes"]:
                package = job.nodes[node].package
                package.add_files_to_view(view, plan["files"][node], skip_if_exists=False)
    except Exception as error:
        print(complaint(error), file=sys.stderr)
        return 1
    print("{}")
    return 0

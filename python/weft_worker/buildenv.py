"""`buildenv JOB`: prints the variables of a node's build, each as NAME=VALUE and a NUL."""

from __future__ import annotations

import os
import sys

from weft_worker import staging
from weft_worker.answer import Answer
from weft_worker.build import set_up_environment
from weft_worker.failures import FAULTS, complaint
from weft_worker.job import Job


def main(args: list[str]) -> int:
    answer = Answer()
    try:
        job = Job(args[0])
        job.apply_settings()
        spec = job.roots[0]
        spec.package.stage = staging.stage_of(spec, job)
        set_up_environment(spec.package)
    except FAULTS as error:
        print(complaint(error), file=sys.stderr)
        return 1
    answer.words(f"{name}={value}" for name, value in os.environ.items())
    return 0

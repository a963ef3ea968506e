"""`unpack JOB`: the start of `build`, up to or with the patches."""

from __future__ import annotations

from spack.recipe_globals import set_globals
from weft_worker import staging
from weft_worker.build import set_up_environment
from weft_worker.job import Job, Report


def _unpack(job: Job, report: Report) -> None:
    spec = job.roots[0]
    staging.assemble(spec, job)
    if not job.data["patch"]:
        return
    # Most patches need no dependency, so nobody has to wait for those.
    if job.data["has_dependencies"]:
        set_up_environment(spec.package)
    else:
        set_globals([spec])
    staging.patch_once(spec.package, job, lambda name: report(event="phase", name=name))


def main(args: list[str]) -> int:
    return Job(args[0]).run(_unpack)

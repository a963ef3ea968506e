"""`build JOB`: builds one node from its stage into its prefix.

Standard output and error are the build's log. Progress and failure go to weft as JSON lines on
the descriptor that the job names.
"""

from __future__ import annotations

import json
import os
import re
import shlex
from typing import Any

from spack import builder, roles
from spack.environment_hooks import build_changes, load_modules
from spack.hooks.sbang import filter_shebangs
from spack.recipe_globals import set_globals
from weft_worker import runenv, staging
from weft_worker.job import Job, Report, describe
from weft_worker.sources import patches_of
from weft_worker.wrapper_variables import wrapper_variables


def _set_up_environment(pkg: Any) -> None:
    members = roles.for_build(pkg.spec)
    for spec, _ in members:
        load_modules(spec)
    set_globals([spec for spec, _ in members])
    env = wrapper_variables(pkg)
    env.extend(build_changes(pkg.spec, members))
    env.apply_modifications()


def _save_environment(path: str, inherited: dict[str, str]) -> None:
    """A script to source when debugging. What was inherited is left out: it may hold secrets."""
    with open(path, "w", encoding="utf-8", errors="surrogateescape") as file:
        for name, value in sorted(os.environ.items()):
            if inherited.get(name) != value and re.fullmatch(r"[A-Za-z_]\w*", name):
                file.write(f"export {name}={shlex.quote(value)}\n")


def _record_run_environment(spec: Any) -> None:
    try:
        document = runenv.record(spec)
    except Exception as error:
        # The install is sound. `weft load` will run the hooks again, and show this to its user.
        print(f"==> The run environment was not recorded: {describe(error)['message']}")
        return
    with open(os.path.join(spec.package.stage.path, "run-env.json"), "w", encoding="utf-8") as file:
        json.dump(document, file)


def _build(job: Job, report: Report) -> None:
    def start_phase(name: str) -> None:
        print(f"==> {spec.name}: {name}")
        report(event="phase", name=name)

    spec = job.roots[0]
    pkg = spec.package
    pkg.run_tests = job.data.get("tests", False)
    pkg.stage = staging.assemble(spec, job)
    driver = builder.create(pkg)

    inherited = dict(os.environ)
    _set_up_environment(pkg)
    _save_environment(pkg.env_path, inherited)

    if (site := job.site_source(spec)).get("prepare") and not spec.is_develop:
        start_phase("prepare")
        staging.prepare(pkg, site)
    patches = patches_of(spec, job)
    # A developer's folder outlives the build. Spack leaves the same mark in it.
    mark = os.path.join(pkg.stage.source_path, ".spack_patched")
    if (patches or hasattr(pkg, "patch")) and not (spec.is_develop and os.path.exists(mark)):
        start_phase("patch")
        staging.apply_patches(pkg, patches)
        if spec.is_develop:
            open(mark, "wb").close()
    os.chdir(pkg.stage.source_path)
    for phase in driver.phases:
        start_phase(phase)
        driver._run_phase(phase)
        pkg.tester.raise_failures()
    filter_shebangs(spec.prefix)

    os.environ.clear()
    os.environ.update(inherited)
    _record_run_environment(spec)


def main(args: list[str]) -> int:
    return Job(args[0]).run(_build)

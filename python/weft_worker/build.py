"""`build JOB`: builds one node from its stage into its prefix.

Standard output and error are the build's log. Progress and failure go to weft as JSON lines on
the descriptor that the job names.
"""

from __future__ import annotations

import io
import json
import os
import re
import shlex
import sys
from collections.abc import Callable
from typing import Any, cast

from spack import builder, roles, settings
from spack.environment_hooks import build_changes, load_modules
from spack.hooks.sbang import filter_shebangs
from spack.recipe_globals import set_globals
from spack.util.executable import Executable
from weft_worker import runenv, staging
from weft_worker.job import Job, describe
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


def _build(job: Job, start_phase: Callable[[str], None]) -> None:
    spec = job.roots[0]
    pkg = spec.package
    pkg.run_tests = job.data.get("tests", False)
    pkg.stage = staging.assemble(spec, job)
    driver = builder.create(pkg)

    inherited = dict(os.environ)
    _set_up_environment(pkg)
    _save_environment(pkg.env_path, inherited)

    if (site := job.site_source(spec)).get("prepare"):
        start_phase("prepare")
        staging.prepare(pkg, site)
    patches = patches_of(spec, job)
    if patches or hasattr(pkg, "patch"):
        start_phase("patch")
        staging.apply_patches(pkg, patches)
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
    job = Job(args[0])
    for name in ("jobs", "store", "wrapper", "keep_werror", "shared_linking"):
        setattr(settings, name, job.data.get(name, getattr(settings, name)))
    Executable.echo = True
    # Python's lines must reach the log in order with those of the programs that it starts.
    cast(io.TextIOWrapper, sys.stdout).reconfigure(line_buffering=True, errors="backslashreplace")
    # A daemon that a build leaves behind must not keep this pipe open.
    os.set_inheritable(job.data["events"], False)

    with open(job.data["events"], "w", encoding="utf-8") as events:

        def report(**event: Any) -> None:
            print(json.dumps(event), file=events, flush=True)

        def start_phase(name: str) -> None:
            print(f"==> {job.roots[0].name}: {name}")
            report(event="phase", name=name)

        try:
            _build(job, start_phase)
        except (Exception, SystemExit) as error:
            failure = describe(error)
            print(f"==> Error: {failure['message']}")
            report(event="error", **failure)
            return 1
    return 0

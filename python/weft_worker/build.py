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

from spack import builder, roles, settings
from spack.environment_hooks import build_changes, load_modules
from spack.error import InstallError
from spack.hooks.finishing import finish
from spack.recipe_globals import set_globals
from spack.util.environment import replace_environment
from spack.util.url import without_credentials
from weft_worker import absent, pkg_config, runenv, staging
from weft_worker.failures import FAULTS, complaint
from weft_worker.job import Job, Report
from weft_worker.wrapper_variables import wrapper_variables


def set_up_environment(pkg: Any) -> None:
    if settings.language:
        os.environ["LC_ALL"] = settings.language
    members = roles.for_build(pkg.spec)
    absent.stand_in(spec for spec, _ in members)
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
                file.write(f"export {name}={shlex.quote(without_credentials(value))}\n")


def _record_run_environment(spec: Any) -> None:
    try:
        if absent.stand_in(roles.for_run([spec])):
            return  # a record is for good, and the recipes may yet turn up
        document = runenv.record(spec)
    except FAULTS as error:
        # The install is sound. `weft load` will run the hooks again, and show this to its user.
        print(f"==> The run environment was not recorded: {complaint(error)}")
        return
    with open(os.path.join(spec.package.stage.path, "run-env.json"), "w", encoding="utf-8") as file:
        json.dump(document, file)


def _phases_to_run(name: str, phases: list[str], before: str, after: str) -> tuple[list[str], str]:
    """Those that come before the stop; and where that is, unless the build is whole."""
    if (chosen := before or after) and chosen not in phases:
        raise InstallError(f"{name} has no phase '{chosen}', only {', '.join(phases) or 'none'}")
    if before:
        return phases[: phases.index(before)], f"before {before}"
    if after and after != phases[-1]:
        return phases[: phases.index(after) + 1], f"after {after}"
    return phases, ""


def _build(job: Job, report: Report) -> None:
    def start_phase(name: str) -> None:
        print(f"==> {spec.name}: {name}")
        report(event="phase", name=name)

    def warn(message: str) -> None:
        print(f"==> Warning: {message}")
        report(event="warning", message=f"{spec.name}: {message}")

    spec = job.roots[0]
    pkg = spec.package
    pkg.run_tests = job.data.get("tests", False)
    staging.assemble(spec, job)
    driver = builder.create(pkg)
    phases, stop = _phases_to_run(spec.name, list(driver.phases), **job.data["stop"])

    inherited = dict(os.environ)
    set_up_environment(pkg)
    pkg_config.unescape_letters(os.path.join(pkg.stage.path, "weft-bin"))
    _save_environment(pkg.env_path, inherited)

    if job.data["patch"]:
        staging.patch_once(pkg, job, start_phase)
    os.chdir(pkg.stage.source_path)
    if pkg.license_required:
        from spack.hooks.licensing import prepare_license

        prepare_license(pkg, warn)
    for phase in phases:
        start_phase(phase)
        driver._run_phase(phase)
        pkg.tester.raise_failures()
    if stop:
        report(event="stop", where=stop)
        return
    finish(pkg, warn)

    replace_environment(inherited)
    _record_run_environment(spec)


def main(args: list[str]) -> int:
    return Job(args[0]).run(_build)

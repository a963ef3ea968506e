"""`test JOB`: runs the stand-alone tests of one install. It reports as `build` does."""

from __future__ import annotations

import os
from typing import Any

import spack.repo
from spack import roles
from spack.environment_hooks import build_changes, load_environment, load_modules
from spack.error import InstallError
from spack.recipe_globals import set_globals
from spack.spec import Spec
from spack.tester import Tester, TestFailure
from weft_worker import absent
from weft_worker.job import Job, Report
from weft_worker.wrapper_variables import wrapper_variables


def _set_up_environment(pkg: Any) -> None:
    """That of `weft load`, with the test dependencies; below it that of the build, if asked for."""
    spec = pkg.spec
    loaded = [spec, *spec.dependencies(deptype="test")]
    builders = [(node, role) for node, role in roles.for_build(spec) if node is not spec]
    gone = [
        node.name for node, _ in builders if not node.external and not os.path.isdir(node.prefix)
    ]
    if gone and pkg.test_requires_compiler:
        raise InstallError(f"the tests need {', '.join(gone)}, which must be installed again")

    nodes = roles.for_run(loaded)
    tools = [] if gone else [node for node, _ in builders if node not in nodes]
    absent.stand_in([*tools, *nodes])
    for node in [*tools, *nodes] if pkg.test_requires_compiler else nodes:
        load_modules(node)
    set_globals([*tools, *nodes])
    env = load_environment(loaded, with_globals=False)
    if pkg.test_requires_compiler:
        env.extend(wrapper_variables(pkg))
        env.extend(build_changes(spec, builders))
    env.prepend_path("PATH", ".")
    env.apply_modifications()


def _test(job: Job, report: Report) -> None:
    pkg = job.roots[0].package
    recipes = [(pkg.spec, type(pkg))]
    for name in sorted({virtual.name for virtual in pkg.virtuals_provided}):
        try:
            recipes.append((Spec(name), spack.repo.get_pkg_class(name)))
        except spack.repo.UnknownPackageError:
            continue  # few virtuals have a recipe

    pkg.run_tests = True
    tester = pkg.tester = Tester(pkg, job.data["stage"], job.data["fail_fast"])
    tester.on_part = lambda name, status, message: report(
        event="part", name=name, status=status, message=message
    )
    _set_up_environment(pkg)
    try:
        for spec, recipe in recipes:
            tester.stand_alone_tests(spec, recipe)
    except TestFailure:
        print("==> Stopped at the first failure")


def main(args: list[str]) -> int:
    return Job(args[0]).run(_test)

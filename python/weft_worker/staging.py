"""Turns what weft fetched into the tree that is built: resources in place, patches applied."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Callable
from typing import Any

from spack import settings
from spack.error import InstallError
from spack.multimethod import NoSuchMethodError
from spack.package_base import PackageBase
from spack.patch import Patch
from spack.stage import SOURCE_FOLDER, Stage
from spack.util.executable import Executable, ProcessError, which
from spack.util.filesystem import touch, working_dir
from spack.util.url import without_credentials
from weft_worker.job import Job
from weft_worker.sources import WRAPPER_PACKAGE, patches_of, resources_of, sources_of


def _only_entry(folder: str) -> str | None:
    """The one thing in a folder, hidden files aside."""
    visible = [name for name in os.listdir(folder) if not name.startswith(".")]
    return os.path.join(folder, visible[0]) if len(visible) == 1 else None


def _within(folder: str, stage: Stage, *parts: str) -> str:
    """A path below `folder`, unless a link that an archive brought leads it out of the stage."""
    path = os.path.join(folder, *parts)

    def is_staged(place: str, resolve: Callable[[str], str]) -> bool:
        return (resolve(place) + "/").startswith(resolve(stage.path) + "/")

    if is_staged(path, os.path.abspath) and not is_staged(path, os.path.realpath):
        raise InstallError(f"a link in the source leads {path} out of the stage")
    return path


def _copy(source: str, target: str) -> None:
    os.makedirs(os.path.dirname(os.path.normpath(target)), exist_ok=True)
    if os.path.isdir(source):
        shutil.copytree(source, target, symlinks=True)
    else:
        shutil.copy2(source, target)


def _archive(source: dict[str, Any], stage: Stage) -> str | None:
    """The download itself. For an unpacked one, weft has left a link to the cache."""
    if not source.get("expand", True):
        return _only_entry(stage.source_path)
    links = os.path.join(stage.path, "archives", source.get("folder", SOURCE_FOLDER))
    link = _only_entry(links) if os.path.isdir(links) else None
    return link if link and os.path.exists(link) else None


def _place(resource: Any, source: dict[str, Any], main: Stage) -> Stage:
    stage = Stage(main.path, source["folder"])
    stage.resource, resource.stage = resource, stage
    stage.archive_file = _archive(source, stage)
    only = _only_entry(stage.source_path)
    # Without a placement, a resource keeps the name that it has when fetched by hand.
    name = None
    if "git" in source:
        name = os.path.basename(source["git"].rstrip("/")).removesuffix(".git")
    elif source["expand"] and only and os.path.isdir(only):
        stage.source_path, name = only, os.path.basename(only)

    placement = resource.placement or name or {}
    for part, place in (placement if isinstance(placement, dict) else {"": placement}).items():
        target = _within(main.source_path, main, resource.destination, place)
        # An empty folder is what an archive keeps of a git submodule.
        if os.path.isdir(target) and not os.listdir(target):
            os.rmdir(target)
        if not os.path.exists(target):
            _copy(_within(stage.source_path, main, part), target)
    return stage


def stage_of(spec: Any, job: Job) -> Stage:
    stage = Stage(job.data["stage"])
    if spec.is_develop:
        stage.source_path = spec.variants["dev_path"].value
    return stage


def assemble(spec: Any, job: Job) -> None:
    """Gives the package its stage, with the resources in place."""
    stage = stage_of(spec, job)
    os.makedirs(stage.source_path, exist_ok=True)
    sources = {source["folder"]: source for source in sources_of(spec, job)}
    stage.archive_file = _archive(sources.get(SOURCE_FOLDER, {}), stage)
    if spec.name == WRAPPER_PACKAGE:
        # Under the name that upstream's recipe copies, so that it too installs the native one.
        shutil.copy(settings.wrapper, os.path.join(stage.source_path, "cc.sh"))
    for folder, resource in resources_of(spec.package).items():
        stage.resource_stages.append(_place(resource, sources[folder], stage))
    spec.package.stage = stage
    # `weft stage` may have been here, and a recipe's own step need not bear repeating.
    if not os.path.exists(mark := os.path.join(stage.path, ".weft-staged")):
        spec.package.do_stage()
        if type(spec.package).do_stage is not PackageBase.do_stage:
            touch(mark)


def _prepare(pkg: Any, site: dict[str, Any]) -> None:
    """Runs the command lines that a site gave with its source, each in a shell of its own."""
    for line in site["prepare"]:
        try:
            with working_dir(pkg.stage.source_path):
                Executable("/bin/sh")("-ec", line)
        except ProcessError as error:
            raise ProcessError(f"`{line}` failed\n  at {site['origin']}") from error


def _downloaded(patch: Patch, folder: str) -> str:
    path, url = _only_entry(folder), without_credentials(patch.path_or_url)
    if path is None:
        raise InstallError(f"{url} must hold exactly one file")
    with open(path, "rb") as file:
        found = hashlib.sha256(file.read()).hexdigest()
    if found != patch.sha256:
        raise InstallError(f"the patch in {url} has sha256 {found}, not {patch.sha256}")
    return path


def _apply_patches(pkg: Any, patches: dict[str, Patch]) -> None:
    """The patch files, then the recipe's own `patch` method."""
    for folder, patch in patches.items():
        path = patch.path or _downloaded(patch, os.path.join(pkg.stage.path, folder))
        name = without_credentials(patch.path_or_url)
        print(f"==> Applying {name}")
        where = _within(pkg.stage.source_path, pkg.stage, patch.working_dir)
        direction = "--reverse" if patch.reverse else "--forward"
        try:
            program: Any = which("patch", required=True)
            program("--batch", direction, f"-p{patch.level}", "-d", where, "-i", path)
        except ProcessError as error:
            raise ProcessError(f"the patch {name} does not apply") from error

    if callable(getattr(pkg, "patch", None)):
        with working_dir(pkg.stage.source_path):
            try:
                pkg.patch()
            except NoSuchMethodError:
                print("==> patch() is not defined for this spec")


def patch_once(pkg: Any, job: Job, start_phase: Callable[[str], None]) -> None:
    """Prepares and patches the source, unless an earlier command has."""
    spec, stage = pkg.spec, pkg.stage
    site = {} if spec.is_develop else job.site_source(spec)
    patches = patches_of(spec, job)
    has_patches = patches or hasattr(pkg, "patch")
    # A developer's folder outlives the stage. Spack leaves the same mark in it.
    mark = os.path.join(stage.source_path if spec.is_develop else stage.path, ".spack_patched")
    if not (site.get("prepare") or has_patches) or os.path.exists(mark):
        return
    # Without this file weft unpacks anew, as it must after half of a patch.
    unpacked = os.path.join(stage.path, ".weft-unpacked")
    os.remove(unpacked)
    if site.get("prepare"):
        start_phase("prepare")
        _prepare(pkg, site)
    if has_patches:
        start_phase("patch")
        _apply_patches(pkg, patches)
    for file in (mark, unpacked):
        touch(file)

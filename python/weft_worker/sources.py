"""`sources JOB`: says what weft must fetch for each of the job's nodes, and where to put it."""

from __future__ import annotations

import os
import re
from types import MethodType
from typing import Any

from spack.error import FetchError
from spack.patch import Patch, find_patch
from spack.stage import SOURCE_FOLDER
from spack.url import archive_extension
from weft_worker.answer import Answer
from weft_worker.failures import FAULTS, failure_of
from weft_worker.job import VERSION, Job

Source = dict[str, Any]

#: The package whose source is weft's own compiler wrapper, whichever repository it comes from.
WRAPPER_PACKAGE = "compiler-wrapper"

_ALGORITHMS = {32: "md5", 40: "sha1", 56: "sha224", 64: "sha256", 96: "sha384", 128: "sha512"}
_REFS = ("commit", "tag", "branch")
_GIT_ATTRIBUTES = ("git", "submodules", "submodules_delete", "git_sparse_paths", "get_full_repo")


def download(urls: list[str], options: dict[str, Any]) -> Source:
    names = (*reversed(_ALGORITHMS.values()), "checksum")
    checksum = next((str(options[name]).lower() for name in names if options.get(name)), "")
    return {
        "urls": urls,
        "checksum": checksum,
        "expand": bool(options.get("expand", True)),
        "extension": options.get("extension") or archive_extension(urls[0]),
        "manual": "",
    }


def _paths(value: Any, pkg: Any) -> list[str]:
    """What a recipe gives as a path, a list of them, or a function of the package."""
    if callable(value):
        value = value() if isinstance(value, MethodType) else value(pkg)
    if value is True:
        return ["."]
    return [value] if isinstance(value, str) else list(map(str, value or ()))


def _clone(options: dict[str, Any], pkg: Any) -> Source:
    refs = {ref: str(options.get(ref) or "") for ref in _REFS}
    if re.fullmatch("[0-9a-fA-F]{4,}|", refs["commit"]):
        refs["commit"] = refs["commit"].lower()
    else:  # git takes any name for a commit, and so recipes give tags and branches as one
        refs = {"commit": "", "tag": "", "branch": refs["commit"]}
    return {
        "git": str(options["git"]),
        **refs,
        "submodules": _paths(options.get("submodules"), pkg),
        "submodules_delete": _paths(options.get("submodules_delete"), pkg),
        "sparse_paths": _paths(options.get("git_sparse_paths"), pkg),
        "history": bool(options.get("get_full_repo")),
    }


def _by_hand(source: Source, pkg: Any) -> Source:
    """A manual download is looked for in the current folder, whatever its URL."""
    name = os.path.basename(source["urls"][0].partition("?")[0])
    here = os.path.join(os.getcwd(), name)
    urls = [here, *(url for url in source["urls"] if url != f"file://{here}")]
    advice = (
        f"put {name} in the current folder, or in a mirror as {pkg.name}/{pkg.name}-{pkg.version}"
    )
    advice += f".{source['extension']}" if source["extension"] else ""
    return {**source, "urls": urls, "manual": f"{pkg.download_instr.strip()}\n  then {advice}"}


def _refuse_other_systems(options: dict[str, Any]) -> None:
    for system in ("svn", "hg", "cvs", "go"):
        if options.get(system):
            raise FetchError(f"weft fetches archives and git repositories, but not from {system}")


def _main_source(pkg: Any, site: dict[str, Any]) -> Source:
    if "url" in site:  # neither the recipe's other URLs nor its instructions lead to this file
        return download([site["url"]], pkg.versions[pkg.version])
    getattr(pkg, "fetcher", None)  # where a recipe that has no source says what to do instead
    options = dict(pkg.versions.get(pkg.version, {}))
    if ref := getattr(pkg.version, "ref", None):
        options = {"commit" if pkg.version.is_commit else "branch": ref}
    if "commit" in pkg.spec.variants:
        options["commit"] = pkg.spec.variants["commit"].value
    _refuse_other_systems(options)

    by_url = any(name in options for name in ("url", "checksum", *_ALGORITHMS.values()))
    has_url = hasattr(pkg, "url") or hasattr(pkg, "urls") or pkg.version_urls()
    from_class = {name: getattr(pkg, name, None) for name in _GIT_ATTRIBUTES}
    names_a_ref = any(options.get(name) for name in ("git", *_REFS))
    if (options.get("git") or from_class["git"]) and (names_a_ref or not (by_url or has_url)):
        return _clone({**from_class, **options}, pkg)
    if site and names_a_ref:
        raise FetchError(
            f"{site['origin']}: this source needs `git`, as {pkg.name}'s recipe has none"
        )
    if not by_url:
        _refuse_other_systems({name: getattr(pkg, name, None) for name in ("svn", "hg", "cvs")})

    source = download(pkg.all_urls_for_version(pkg.version), options)
    return _by_hand(source, pkg) if pkg.manual_download else source


def _resource_source(resource: Any, pkg: Any) -> Source:
    options = resource.fetch
    _refuse_other_systems(options)
    if options.get("git"):
        return _clone(options, pkg)
    if not options.get("url"):
        raise FetchError(
            f"the resource {resource.name} needs url= or git=, in {pkg.module.__file__}"
        )
    return download([options["url"]], options)


def _patch_source(patch: Patch) -> Source:
    packed = patch.archive_sha256
    source = download([str(patch.url)], {"sha256": packed or patch.sha256, "expand": bool(packed)})
    return {**source, "origin": f"{patch.call.file}:{patch.call.line}"}


def _origin(pkg: Any, options: dict[str, Any] | None) -> str:
    """The place of the directive that has these very options; the recipe, if none has."""
    calls = (call for call in pkg._directives if call.args.get("fetch", ()) is options)
    return next((f"{call.file}:{call.line}" for call in calls), str(pkg.module.__file__))


def resources_of(pkg: Any) -> dict[str, Any]:
    """By folder in the stage. One that goes inside another comes after it."""
    needed = sorted(pkg._get_needed_resources(), key=lambda resource: len(resource.destination))
    return {f"resource-{index}": resource for index, resource in enumerate(needed)}


def patches_of(spec: Any, job: Job) -> dict[str, Patch]:
    """By folder in the stage, in the order in which they are applied."""
    found = (find_patch(spec, digest, job.patch_owners(spec)) for digest in spec.patch_digests)
    return {f"patch-{index}": patch for index, patch in enumerate(found)}


def sources_of(spec: Any, job: Job) -> list[Source]:
    pkg = spec.package
    sources = []

    def add(name: str, folder: str, source: Source, strip: bool = True) -> None:
        sources.append({"name": name, "folder": folder, "strip": strip, **source})

    if pkg.has_code and spec.name != WRAPPER_PACKAGE and not spec.is_develop:
        site = job.site_source(spec)
        origin = site.get("origin") or _origin(pkg, pkg.versions.get(pkg.version))
        source = {**_main_source(pkg, site), "origin": origin}
        add(f"{spec.name}-{spec.version}", SOURCE_FOLDER, source)
    for folder, resource in resources_of(pkg).items():
        source = {**_resource_source(resource, pkg), "origin": _origin(pkg, resource.fetch)}
        add(f"{resource.name}-{spec.version}", folder, source, strip=False)
    for folder, patch in patches_of(spec, job).items():
        if patch.url:
            source = _patch_source(patch)
            add(f"{os.path.basename(patch.url)}-{source['checksum'][:7]}", folder, source)
    return sources


def main(args: list[str]) -> int:
    answer = Answer()
    job = Job(args[0])
    nodes: dict[str, Any] = {}
    for node in job.data["hashes"]:
        try:
            nodes[node] = {"sources": sources_of(job.nodes[node], job)}
        except FAULTS as error:
            nodes[node] = {"error": failure_of(error)}
    answer.json({"version": VERSION, "nodes": nodes})
    return 0

"""The directives. Each checks what can be checked without parsing a spec, and notes the rest."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from typing import Any

from spack import deptypes
from spack.directives_meta import Directive, DirectiveError, directive, withdraw
from spack.variant_definition import Variant

CHECKSUMS = ("sha256", "sha512", "sha384", "sha224", "sha1", "md5", "checksum")
DEPENDENCY_TYPES = deptypes.ALL_TYPES

VERSION_KEYWORDS = frozenset(
    (
        *CHECKSUMS,
        *("preferred", "deprecated", "no_cache", "url", "extension", "expand", "fetch_options"),
        *("git", "commit", "tag", "branch", "get_full_repo", "git_sparse_paths"),
        *("submodules", "submodules_delete", "svn", "hg", "cvs", "revision", "date"),
    )
)
_COMPRESSED = re.compile(r"\.(tar|t?gz|t?bz2?|t?xz|Z|zip|whl)$")


@directive
def version(ver: str | int, checksum: str | None = None, **kwargs: Any) -> Directive:
    """Declares a version, and how to fetch it."""
    if not isinstance(ver, (str, int)):
        raise DirectiveError(f'version({ver!r}) needs a string: write version("{ver}")')
    if not VERSION_KEYWORDS.issuperset(kwargs):
        unknown = min(kwargs.keys() - VERSION_KEYWORDS)
        raise DirectiveError(f"version() has no argument '{unknown}'")
    kwargs["checksum"] = checksum
    fetch = {key: value for key, value in kwargs.items() if value is not None}
    made = Directive("version", None, {"version": str(ver), "fetch": fetch})
    if made.when != ():
        raise DirectiveError("version() cannot be used inside `with when(...)`")
    return made


def _variant(
    name: str,
    default: Any = None,
    description: str = "",
    values: Any = None,
    multi: bool | None = None,
    validator: Callable[[str, str, tuple[Any, ...]], None] | None = None,
    when: Any = None,
    sticky: bool = False,
) -> Directive:
    """Declares a build option."""
    definition = Variant(name, default, description, values, multi, validator, sticky)
    return Directive("variant", when, {"definition": definition})


variant = directive(_variant)


@directive
def build_system(*values: Any, default: str | None = None, when: Any = None) -> Directive:
    """Declares the build systems that the package can be built with."""
    about = "The build system to use"
    return _variant("build_system", default or values[0], about, values, when=when)


def _dependency(spec: Any, when: Any, types: Any, patches: Any, extends: bool) -> Directive:
    if isinstance(types, str):
        types = DEPENDENCY_TYPES if types == "all" else (types,)
    for name in types:
        if name not in DEPENDENCY_TYPES:
            raise DirectiveError(f"'{name}' is no dependency type: use build, link, run or test")
    args = {"spec": str(spec), "types": types, "extends": extends, "patches": ()}
    if patches is not None:
        listed = patches if isinstance(patches, (list, tuple)) else [patches]
        args["patches"] = [_patch_of_dependency(entry) for entry in listed]
    return Directive("depends_on", when, args)


def _patch_of_dependency(entry: str | Directive) -> Directive:
    if isinstance(entry, str):
        made = _patch(entry)
        made.when = ()  # a `with when` around it speaks of the dependent
        return made
    if not isinstance(entry, Directive) or entry.kind != "patch":
        raise DirectiveError(f"`patches` takes file names and calls of patch(), not {entry!r}")
    withdraw(entry)
    return entry


@directive
def depends_on(
    spec: Any, when: Any = None, type: Any = ("build", "link"), *, patches: Any = None
) -> Directive:
    """Declares a dependency, and patches to apply to it."""
    return _dependency(spec, when, type, patches, extends=False)


@directive
def extends(
    spec: Any, when: Any = None, type: Any = ("build", "run"), *, patches: Any = None
) -> Directive:
    """Declares a dependency that this package is a plug-in or module of."""
    return _dependency(spec, when, type, patches, extends=True)


@directive
def conflicts(conflict_spec: Any, when: Any = None, msg: str | None = None) -> Directive:
    """Declares a configuration that cannot be built."""
    return Directive("conflicts", when, {"spec": str(conflict_spec), "message": msg})


@directive
def requires(
    *requirement_specs: Any, policy: str = "one_of", when: Any = None, msg: str | None = None
) -> Directive:
    """Declares that exactly one, or at least one, of these specs must hold."""
    if policy not in ("one_of", "any_of"):
        raise DirectiveError(f"the policy of requires() is 'one_of' or 'any_of', not {policy!r}")
    specs = [str(spec) for spec in requirement_specs]
    return Directive("requires", when, {"specs": specs, "policy": policy, "message": msg})


@directive
def provides(*specs: Any, when: Any = None) -> Directive:
    """Declares virtuals that the package provides. Several in one call go together."""
    return Directive("provides", when, {"specs": [str(spec) for spec in specs]})


def _patch(
    url_or_filename: str,
    level: int = 1,
    when: Any = None,
    working_dir: str = ".",
    reverse: bool = False,
    sha256: str | None = None,
    archive_sha256: str | None = None,
) -> Directive:
    """Declares a patch: a file beside the recipe, or a URL with its checksum."""
    if not isinstance(level, int) or level < 0:
        raise DirectiveError(f"the level of a patch is a whole number, not {level!r}")
    args = {"source": url_or_filename, "level": level, "working_dir": working_dir}
    args.update(reverse=reverse, sha256=sha256, archive_sha256=archive_sha256)
    made = Directive("patch", when, args)
    if "://" in url_or_filename and made.when is not None:
        if not sha256:
            raise DirectiveError("a patch from a URL needs sha256=")
        if _COMPRESSED.search(url_or_filename) and not archive_sha256:
            raise DirectiveError("a compressed patch needs archive_sha256= as well as sha256=")
    return made


patch = directive(_patch)


@directive
def resource(
    *,
    name: str | None = None,
    destination: str = "",
    placement: Any = None,
    when: Any = None,
    **kwargs: Any,
) -> Directive:
    """Declares more sources, to be unpacked at `destination` within the package's own."""
    if os.path.isabs(destination) or os.path.normpath(destination).split(os.sep)[0] == "..":
        raise DirectiveError(f"a resource's destination must be within the source: {destination}")
    args = {"name": name, "destination": destination, "placement": placement, "fetch": kwargs}
    return Directive("resource", when, args)


@directive
def license(
    license_identifier: str, checked_by: str | Iterable[str] | None = None, when: Any = None
) -> Directive:
    """Declares the licence, as an SPDX expression."""
    return Directive("license", when, {"identifier": license_identifier})


@directive
def maintainers(*names: str) -> Directive:
    """Names the GitHub users who look after the recipe."""
    return Directive("maintainers", None, {"names": names})


@directive
def redistribute(
    source: bool | None = None, binary: bool | None = None, when: Any = None
) -> Directive:
    """Forbids putting the sources in a public mirror, or the binaries in a public cache."""
    if source or binary:
        raise DirectiveError("redistribute() only takes False: both are allowed by default")
    return Directive("redistribute", when, {"source": source is None, "binary": binary is None})


@directive
def can_splice(target: Any, *, when: Any, match_variants: Any = None) -> Directive:
    """Declares that this package can stand in for `target` without a rebuild."""
    if isinstance(match_variants, str) and match_variants != "*":
        raise DirectiveError(f"match_variants is '*' or a list: write [{match_variants!r}]")
    return Directive("can_splice", when, {"target": str(target), "variants": match_variants})

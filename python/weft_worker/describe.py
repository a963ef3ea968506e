"""A recipe's class as the words that src/recipe/encode.cpp reads, in the same order.

Words are joined by NUL, and a list is its length and then its items. There are a quarter of a
million directives upstream, most of them inherited, so each is put into words only once.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from typing import Any

import spack.repo
from spack.declarations import implied_dependency
from spack.directives import CHECKSUMS
from spack.directives_meta import Directive, DirectiveError
from spack.patch import Patch
from spack.variant_definition import ConditionalValue, DisjointSets, Variant

_join = "\0".join


def listed(items: Iterable[str]) -> str:
    words = list(items)
    return _join([str(len(words)), *words])


def _flag(value: Any) -> str:
    return "1" if value else ""


def _value(value: Any) -> str:
    text = str(value)
    return text.lower() if text in ("True", "False") else text


def _source_id(fetch: dict[str, Any], git: str) -> str:
    for key in (*CHECKSUMS, "commit"):
        if fetch.get(key):
            return str(fetch[key])
    place = next((fetch[key] for key in ("git", "svn", "hg", "cvs", "url") if key in fetch), git)
    refs = (f"{key}={fetch[key]}" for key in ("tag", "branch", "revision", "date") if key in fetch)
    return " ".join((str(place), *refs))


def _version(call: Directive, package: Any) -> list[str]:
    fetch = call.args["fetch"]
    if not package.has_code and not fetch.keys().isdisjoint(CHECKSUMS):
        raise call.error("a package without code cannot have checksums")
    return [
        call.args["version"],
        _flag(fetch.get("preferred")),
        _flag(fetch.get("deprecated")),
        str(fetch.get("commit") or ""),
        _flag(fetch.get("commit") or fetch.get("tag") or fetch.get("branch")),
        _source_id(fetch, getattr(package, "git", None) or ""),
    ]


def _variant(call: Directive, package: Any) -> list[str]:
    variant: Variant = call.args["definition"]
    values = [
        value if isinstance(value, ConditionalValue) else ConditionalValue(value, ())
        for value in variant.values or ()
    ]
    values = [value for value in values if value.conditions is not None]
    defaults = [_value(value) for value in variant.default_values]
    kind = "multi" if variant.multi else "single"
    if kind == "single" and variant.values == (True, False):
        kind = "boolean"
        defaults = ["true" if defaults[0].lower() in ("true", "1") else "false"]
    sets = variant.values.sets if isinstance(variant.values, DisjointSets) else []
    # The likely questions to a validator are answered now, to spare a solve from starting Python.
    likely = [defaults, *([_value(value)] for value in values)] if variant.has_validator else []
    return [
        variant.name,
        kind,
        _flag(variant.sticky),
        _flag(variant.values is None),
        _flag(variant.has_validator),
        variant.description,
        listed(defaults),
        listed(_join((_value(value), listed(value.conditions or ()))) for value in values),
        listed(listed(map(_value, group)) for group in sets),
        listed(",".join(each) for each in likely if not variant.rejection(package.name, each)),
    ]


def _patch(call: Directive, package: Any, blamed: Directive | None = None) -> list[str]:
    if not package.has_code:
        raise (blamed or call).error("a package without code cannot have patches")
    try:
        patch = Patch(package, call)
    except DirectiveError as error:
        raise (blamed or call).error(str(error)) from None
    how = f"-p{patch.level} -d {patch.working_dir}{' -R' * bool(patch.reverse)}"
    return [patch.sha256, how, (patch.archive_sha256 or patch.sha256) if patch.url else ""]


def _depends_on(call: Directive, package: Any) -> list[str]:
    args = call.args
    patches = [
        _join((listed(patch.when), *_patch(patch, package, blamed=call)))
        for patch in args["patches"]
        if patch.when is not None
    ]
    implied = implied_dependency(package.name, call) or ""
    return [args["spec"], listed(args["types"]), _flag(args["extends"]), listed(patches), implied]


def _conflicts(call: Directive, package: Any) -> list[str]:
    return [call.args["spec"], str(call.args["message"] or "")]


def _requires(call: Directive, package: Any) -> list[str]:
    args = call.args
    return [listed(args["specs"]), _flag(args["policy"] == "one_of"), str(args["message"] or "")]


def _resource(call: Directive, package: Any) -> list[str]:
    return [_source_id(call.args["fetch"], "")]


_DESCRIBERS: dict[str, Callable[[Directive, Any], list[str]]] = {
    "version": _version,
    "variant": _variant,
    "patch": _patch,
    "depends_on": _depends_on,
    "conflicts": _conflicts,
    "requires": _requires,
    "resource": _resource,
    "provides": lambda call, _: [listed(call.args["specs"])],
    "license": lambda call, _: [str(call.args["identifier"])],
}
_described: dict[Directive, str] = {}


def _is_the_same_for_all(call: Directive) -> bool:
    """Whether a directive means the same in every class that inherits it."""
    if call.kind == "depends_on":
        return not call.args["patches"] and not call.args["extends"]
    return call.kind not in ("version", "patch")


def _directives(package: Any) -> list[str]:
    result = []
    file = None
    for call in package._directives:
        if call.when is None or call.kind not in _DESCRIBERS:
            continue
        text = _described.get(call)
        if text is None:
            words = _DESCRIBERS[call.kind](call, package)
            text = _join((call.kind, str(call.line), listed(call.when), *words))
            if _is_the_same_for_all(call):
                _described[call] = text
        if call.file is not file:
            file = call.file
            result.append(f"file\0{file}")
        result.append(text)
    return result


def _text_attribute(package: Any, name: str) -> str:
    value = getattr(package, name, None)
    return value if isinstance(value, str) else ""


def describe(package: Any) -> str:
    recipes = [
        base
        for base in package.__mro__
        if spack.repo.is_repository_module(base.__module__)
        and spack.repo.identify(base.__module__)[0]
    ]
    return _join(
        (
            " ".join((package.__doc__ or "").split()),
            _text_attribute(package, "homepage"),
            _text_attribute(package, "git"),
            _text_attribute(package, "build_system_class"),
            _flag(package.has_code),
            _flag(hasattr(package, "runtime_constraints")),
            _flag(any(base.__name__ == "PythonExtension" for base in package.__mro__)),
            listed(sorted({str(tag).lower() for tag in getattr(package, "tags", None) or ()})),
            listed(map(str, package.maintainers)),
            listed(dict.fromkeys(str(sys.modules[base.__module__].__file__) for base in recipes)),
            listed(_directives(package)),
        )
    )

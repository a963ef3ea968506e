"""A recipe's directives, as the index has them. An empty `when` means always."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from weft._specs import Spec, VariantValue, Version


@dataclass(frozen=True)
class Release:
    version: Version
    preferred: bool
    deprecated: bool


@dataclass(frozen=True)
class Variant:
    name: str
    default: VariantValue
    values: tuple[str, ...] | None  # None for a boolean, and where the recipe lists none
    description: str
    when: Spec


@dataclass(frozen=True)
class Dependency:
    spec: Spec
    types: tuple[str, ...]
    when: Spec


@dataclass(frozen=True)
class Provided:
    spec: Spec  # a virtual, such as mpi@:3.1
    when: Spec


@dataclass(frozen=True)
class Recipe:
    name: str
    namespace: str
    file: Path
    description: str
    homepage: str
    maintainers: tuple[str, ...]
    tags: tuple[str, ...]
    releases: tuple[Release, ...]  # newest first
    variants: tuple[Variant, ...]
    dependencies: tuple[Dependency, ...]
    provides: tuple[Provided, ...]


def _variant_from(variant: dict[str, Any]) -> Variant:
    kind, defaults, values = variant["kind"], tuple(variant["default"]), variant["values"]
    default: VariantValue = defaults
    if kind == "bool":
        default, values = defaults == ("true",), None
    elif kind == "single":
        default = "".join(defaults)
    return Variant(
        name=variant["name"],
        default=default,
        values=None if values is None else tuple(each["value"] for each in values),
        description=variant["description"],
        when=Spec(variant["when"]),
    )


def recipe_from(answer: dict[str, Any]) -> Recipe:
    releases = [
        Release(Version(each["version"]), each["preferred"], each["deprecated"])
        for each in answer["versions"]
    ]
    return Recipe(
        name=answer["name"],
        namespace=answer["namespace"],
        file=Path(answer["file"]),
        description=answer["description"],
        homepage=answer["homepage"],
        maintainers=tuple(answer["maintainers"]),
        tags=tuple(answer["tags"]),
        releases=tuple(sorted(releases, key=lambda each: each.version, reverse=True)),
        variants=tuple(map(_variant_from, answer["variants"])),
        dependencies=tuple(
            Dependency(Spec(each["spec"]), tuple(each["types"]), Spec(each["when"]))
            for each in answer["dependencies"]
        ),
        provides=tuple(
            Provided(Spec(virtual), Spec(each["when"]))
            for each in answer["provides"]
            for virtual in each["virtuals"]
        ),
    )

"""The Spec that recipes use.

An abstract one is its text: making one costs nothing, and the library parses it when a question is
asked. Concrete ones, in concrete_spec, answer the same questions from a graph.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, total_ordering
from typing import Any

from spack import _capi, deptypes
from spack.error import SpecError, UnsatisfiableSpecError
from spack.target import Arch
from spack.traverse import Edge, traverse_edges, traverse_nodes
from spack.variant import VariantMap, VariantValue
from spack.version import VersionList

FLAG_KINDS = ("cflags", "cxxflags", "fflags", "ldflags", "ldlibs", "cppflags")


class FlagMap(dict[str, list[str]]):
    @staticmethod
    def valid_compiler_flags() -> list[str]:
        return list(FLAG_KINDS)


def select_edges(edges: Iterable[Edge], depflag: int, virtuals: Any) -> list[Edge]:
    wanted = {virtuals} if isinstance(virtuals, str) else virtuals
    return [
        edge
        for edge in edges
        if (edge.depflag or deptypes.ALL) & depflag
        and (wanted is None or any(name in edge.virtuals for name in wanted))
    ]


def as_spec(value: Spec | str) -> Spec:
    return value if isinstance(value, Spec) else Spec(value)


@total_ordering
class Spec:
    concrete = False
    _DERIVED = ("_facts", "_edges", "versions", "variants", "compiler_flags", "architecture")

    def __init__(
        self,
        spec_like: Spec | str | None = None,
        *,
        external_path: str | None = None,
        external_modules: Iterable[str] | None = None,
    ) -> None:
        self.external_path = external_path
        self.external_modules = list(external_modules) if external_modules else None
        self.extra_attributes: dict[str, Any] = {}
        if isinstance(spec_like, Spec):  # a copy
            original: Any = getattr(spec_like, "wrapped_obj", spec_like)
            self.__class__ = type(original)
            vars(self).update(vars(spec_like))
        elif spec_like is None or isinstance(spec_like, str):
            self.source: str = spec_like or ""  # as it was written
        else:
            raise TypeError(f"a spec is made from a string, not from {spec_like!r}")

    @staticmethod
    def from_detection(
        spec_str: str,
        *,
        external_path: str,
        external_modules: Iterable[str] | None = None,
        extra_attributes: Mapping[str, Any] | None = None,
    ) -> Spec:
        spec = Spec(spec_str, external_path=external_path, external_modules=external_modules)
        spec.extra_attributes = dict(extra_attributes or {})
        spec.source = str(spec)  # bad text fails here, in the recipe that made it
        return spec

    @staticmethod
    def from_json(stream: Any, prefixes: Mapping[str, str] | None = None) -> Any:
        """The root of a spec.json document, given as text or a file. `prefixes` go by hash."""
        from spack.concrete_spec import Graph

        return Graph(prefixes).add(stream if isinstance(stream, str) else stream.read())[0]

    # Attributes

    @cached_property
    def _facts(self) -> dict[str, Any]:
        return _capi.data("spec_describe", self.source)

    @property
    def name(self) -> str:
        return self._facts["name"]

    @property
    def namespace(self) -> str | None:
        return self._facts["namespace"] or None

    @property
    def fullname(self) -> str:
        return f"{self.namespace}.{self.name}" if self.namespace else self.name

    @property
    def abstract_hash(self) -> str | None:
        return self._facts["hash"] or None

    @cached_property
    def versions(self) -> VersionList:
        return VersionList(self._facts["versions"])

    @property
    def version(self) -> Any:
        if version := self.versions.concrete or self.versions.concrete_range_as_version:
            return version
        raise SpecError(f"'{self}' does not have one version")

    @cached_property
    def variants(self) -> VariantMap:
        return VariantMap((item["name"], VariantValue(item)) for item in self._facts["variants"])

    @cached_property
    def compiler_flags(self) -> FlagMap:
        flags = FlagMap((kind, []) for kind in FLAG_KINDS if self.concrete)
        for kind, value in self._facts["flags"]:
            flags.setdefault(kind, []).append(value)
        return flags

    @cached_property
    def architecture(self) -> Any:
        return Arch(*self._facts["arch"]) if any(self._facts["arch"]) else None

    platform = property(lambda self: self.architecture and self.architecture.platform)
    os = property(lambda self: self.architecture and self.architecture.os)
    target = property(lambda self: self.architecture and self.architecture.target)

    @property
    def external(self) -> bool:
        return bool(self.external_path or self.external_modules)

    @property
    def is_develop(self) -> bool:
        return "dev_path" in self.variants

    # Edges

    @cached_property
    def _edges(self) -> list[Edge]:
        return [
            Edge(
                self,
                Spec(e["spec"]),
                e["types"],
                tuple(e["virtuals"]),
                e["direct"],
                Spec(e["when"]),
            )
            for e in self._facts["edges"]
        ]

    def edges_to_dependencies(
        self, name: str | None = None, depflag: int = deptypes.ALL, *, virtuals: Any = None
    ) -> list[Edge]:
        named = (edge for edge in self._edges if not name or edge.spec.name == name)
        return select_edges(named, depflag, virtuals)

    def dependencies(
        self, name: str | None = None, deptype: deptypes.DepTypes = "all", *, virtuals: Any = None
    ) -> list[Any]:
        edges = self.edges_to_dependencies(name, deptypes.canonicalize(deptype), virtuals=virtuals)
        return [edge.spec for edge in edges]

    def has_virtual_dependency(self, virtual: str) -> bool:
        return bool(self.edges_to_dependencies(virtuals=virtual))

    def traverse(self, **options: Any) -> Iterator[Any]:
        return traverse_nodes([self], **options)

    def traverse_edges(self, **options: Any) -> Iterator[Any]:
        return traverse_edges([self], **options)

    def __getitem__(self, name: str) -> Any:
        for edge in self.traverse_edges(order="breadth", cover="edges"):
            if edge.spec.name == name or name in edge.virtuals:
                return edge.spec
        raise KeyError(f"'{self}' does not depend on {name}")

    # Constraints

    def _text(self, deps: bool) -> str:
        return self.source if deps else self._facts["node_text"]

    def satisfies(self, other: Spec | str, deps: bool = True) -> bool:
        other = as_spec(other)
        return not other.concrete and _capi.truth("spec_satisfies", self.source, other._text(deps))

    def intersects(self, other: Spec | str, deps: bool = True) -> bool:
        other = as_spec(other)
        if self.concrete or other.concrete:
            return self.satisfies(other, deps) if self.concrete else other.satisfies(self, deps)
        return _capi.truth("spec_intersects", self.source, other._text(deps))

    def constrain(self, other: Spec | str, deps: bool = True) -> bool:
        """Adds `other`'s constraints, and says whether any was new."""
        other = as_spec(other)
        if not self.intersects(other, deps):
            raise UnsatisfiableSpecError(self, other)
        if self.concrete:
            return False
        before = str(self)
        self.source = _capi.text("spec_constrain", self.source, other._text(deps))
        for name in self._DERIVED:
            vars(self).pop(name, None)
        return self.source != before

    def constrained(self, other: Spec | str, deps: bool = True) -> Spec:
        result = self.copy()
        result.constrain(other, deps)
        return result

    def __contains__(self, other: Spec | str) -> bool:
        """Whether this spec, or the dependency that `other` names, satisfies it."""
        other = as_spec(other)
        if other.name in ("", self.name):
            return self.satisfies(other)
        try:
            dependency = self[other.name]
        except KeyError:
            return False
        return dependency.satisfies(other)

    def copy(self, deps: bool = True) -> Spec:
        return Spec(self if deps or self.concrete else self._text(deps))

    # Text

    def format(self, format_string: str | None = None, color: Any = False) -> str:
        if format_string is None:
            return self._facts["node_text"]
        return self._formatted(format_string)

    cformat = format

    def _formatted(self, pattern: str) -> str:
        return _capi.text("spec_format", self.source, pattern)

    def __repr__(self) -> str:
        return self._facts["text"]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spec) and (self.concrete, str(self)) == (
            other.concrete,
            str(other),
        )

    def __hash__(self) -> int:
        return hash(str(self))

    def __lt__(self, other: Spec) -> bool:
        versions = [spec.versions.concrete_range_as_version for spec in (self, other)]
        if self.name == other.name and all(versions) and versions[0] != versions[1]:
            return versions[0] < versions[1]  # type: ignore[operator]
        return (self.name, str(self)) < (other.name, str(other))

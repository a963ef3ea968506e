"""Concrete specs: the nodes of spec.json documents.

Recipes hang attributes on nodes (`spec.mpicc = ...`) for their dependents to read, so a Graph has
one object for each hash, however many documents mention it.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from spack import _capi, deptypes
from spack.error import SpecError
from spack.spec import Spec, as_spec, select_edges
from spack.traverse import Edge
from spack.util.prefix import Prefix

_BELOW_PREFIX = re.compile(r"(\{(?:\^[\w-]+\.)?prefix)((?:\.\w+)+)\}")


class Graph:
    def __init__(self, prefixes: Mapping[str, str] | None = None) -> None:
        self.handle = _capi.new_graph(self)
        self.nodes: dict[str, ConcreteSpec] = {}  # by hash
        self._prefixes = prefixes or {}

    def add(self, document: str | Mapping[str, Any]) -> list[ConcreteSpec]:
        """Reads a spec.json document, as text or parsed, and returns its roots."""
        text = document if isinstance(document, str) else json.dumps(document)
        return [self._node(h) for h in _capi.text("graph_add", self.handle, text).split()]

    def provides(self, node: ConcreteSpec, wanted: Spec) -> bool:
        """Whether the node's recipe provides a virtual, such as mpi@3:."""
        return node._provides(wanted)

    def _node(self, dag_hash: str) -> ConcreteSpec:
        if dag_hash not in self.nodes:
            node = self.nodes[dag_hash] = ConcreteSpec(self, dag_hash)
            if prefix := node.external_path or self._prefixes.get(dag_hash):
                node.set_prefix(prefix)
            for item in node._facts["edges"]:
                edge = Edge(node, self._node(item["hash"]), item["types"], tuple(item["virtuals"]))
                node._edges.append(edge)
                edge.spec._dependents.append(edge)
        return self.nodes[dag_hash]


class Query(NamedTuple):
    """How a node was asked for: spec["blas:static"] has the extra parameter "static"."""

    name: str
    extra_parameters: list[str]
    isvirtual: bool


class _FromPackage:
    """An attribute that the recipe answers. It finds the question in `self.spec.last_query`."""

    def __set_name__(self, owner: type, attribute: str) -> None:
        self.attribute = attribute

    def __get__(self, spec: Any, owner: type) -> Any:
        from spack.package_queries import query

        if spec is None:
            return self
        spec.last_query = asked = spec._query
        return query(spec._answerer(self.attribute), asked.name, self.attribute)


class ConcreteSpec(Spec):
    concrete = True
    command, headers, home, libs = _FromPackage(), _FromPackage(), _FromPackage(), _FromPackage()

    def __init__(self, graph: Graph, dag_hash: str) -> None:
        self._graph, self._hash = graph, dag_hash
        self._facts = _capi.data("node_describe", graph.handle, dag_hash)
        external = self._facts.get("external", {})
        super().__init__(
            f"{self._facts['node_text']} /{dag_hash}",
            external_path=external.get("path") or None,
            external_modules=external.get("modules"),
        )
        self.extra_attributes = json.loads(external.get("extra_attributes") or "{}")
        self.patch_digests: list[str] = self._facts["patches"]  # in the order they are applied
        self.wrapped_obj = self  # the node itself, even in what spec["name"] returns
        self.last_query = self._query = Query(self.name, [], False)
        self._edges = []
        self._dependents: list[Edge] = []
        self._prefix: Prefix | None = None

    def dag_hash(self, length: int | None = None) -> str:
        return self._hash[:length]

    @property
    def external(self) -> bool:
        # The compiler of a spec from before Spack 1.0 has neither a prefix nor modules.
        return "external" in self._facts

    def package_hash(self) -> str:
        return self._facts["package_hash"]

    def to_json(self) -> str:
        return _capi.text("node_json", self._graph.handle, self._hash)

    def set_prefix(self, path: str) -> None:
        self._prefix = Prefix(path)
        _capi.truth("node_set_prefix", self._graph.handle, self._hash, str(path))

    def _get_prefix(self) -> Prefix:
        if self._prefix is None:
            raise SpecError(f"{self} has no prefix")
        return self._prefix

    prefix = property(_get_prefix, set_prefix)

    @cached_property
    def package(self) -> Any:
        from spack.repo import get_pkg_class

        return get_pkg_class(self.fullname)(self.wrapped_obj)

    @property
    def build_spec(self) -> ConcreteSpec:
        return self.wrapped_obj

    @property
    def compiler(self) -> ConcreteSpec:
        for language in ("c", "cxx", "fortran"):
            if found := self.dependencies(virtuals=language):
                return found[0]
        raise AttributeError(f"{self} has no C, C++ or Fortran compiler")

    def edges_from_dependents(
        self, name: str | None = None, depflag: int = deptypes.ALL, *, virtuals: Any = None
    ) -> list[Edge]:
        named = (edge for edge in self._dependents if not name or edge.parent.name == name)
        return select_edges(named, depflag, virtuals)

    def dependents(self, name: str | None = None, deptype: deptypes.DepTypes = "all") -> list[Any]:
        return [e.parent for e in self.edges_from_dependents(name, deptypes.canonicalize(deptype))]

    def __getitem__(self, key: str) -> ConcreteSpec:
        name, _, parameters = key.partition(":")
        found = _capi.text("node_find", self._graph.handle, self._hash, name)
        if not found:
            raise KeyError(f"{self} does not depend on {name}")
        node = self._graph.nodes[found]
        extra = [word.strip() for word in parameters.split(",")] if parameters else []
        return _Queried(node, Query(name, extra, name != node.name), self)

    def _answerer(self, attribute: str) -> ConcreteSpec:
        return self.wrapped_obj

    def satisfies(self, other: Spec | str, deps: bool = True) -> bool:
        other = as_spec(other)
        if other.concrete:
            return self == other
        failures: list[BaseException] = []

        def provides(dag_hash: bytes, wanted: bytes) -> bool:
            try:
                provider = self._graph.nodes[dag_hash.decode()]
                return self._graph.provides(provider, Spec(wanted.decode()))
            except BaseException as failure:  # it cannot pass through C
                failures.append(failure)
                return False

        callback = _capi.provides_callback(provides)
        result = _capi.truth(
            "node_satisfies", self._graph.handle, self._hash, other._text(deps), callback
        )
        if failures:
            raise failures[0]
        return result

    def _provides(self, wanted: Spec) -> bool:
        from spack.repo import UnknownPackageError

        try:
            provided = self.package.provided
        except UnknownPackageError:
            return False
        return any(
            virtual.name == wanted.name
            and virtual.versions.intersects(wanted.versions)
            and self.satisfies(when, deps=False)
            for when, virtuals in provided.items()
            for virtual in virtuals
        )

    def _formatted(self, pattern: str) -> str:
        # {prefix.share.man} is Python's way with a Prefix, of which the library knows nothing.
        pattern = _BELOW_PREFIX.sub(lambda m: f"{m[1]}}}{m[2].replace('.', '/')}", pattern)
        return _capi.text("node_format", self._graph.handle, self._hash, pattern)

    @property
    def short_spec(self) -> str:
        return self.format(
            "{name}{@version}{variants}{ platform=platform}{ os=os}{ target=target}{/hash:7}"
        )

    def __repr__(self) -> str:
        return f"{self.name}@{self.version}/{self._hash}"


class _Queried(ConcreteSpec):
    """What spec["mpi"] returns: the node's very attributes, and the question beside them."""

    __slots__ = ("_query", "_asker")

    def __init__(self, node: ConcreteSpec, query: Query, asker: ConcreteSpec) -> None:
        self.__dict__ = vars(node)
        self.last_query = self._query = query
        self._asker = asker

    @property
    def token(self) -> tuple[Any, ...]:
        name, parameters, is_virtual = self._query
        return self.wrapped_obj, name, parameters, self._asker, is_virtual

    def _answerer(self, attribute: str) -> ConcreteSpec:
        # The recipe API promises that whoever has a virtual environment gets its interpreter.
        if attribute == "command" and self.name == "python":
            return (self._asker.dependencies("python-venv") or [self.wrapped_obj])[0]
        return self.wrapped_obj

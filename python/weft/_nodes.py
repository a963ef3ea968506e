"""Concrete specs, each with what the store knew of it when the program answered."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Literal, NoReturn, Union

import spack.spec
from spack import deptypes
from spack.concrete_spec import ConcreteSpec, Graph
from weft._errors import Error, own_errors
from weft._program import Program
from weft._specs import Spec, SpecView, Version

#: "build", "link", "run" or "test"; several of them; or "all".
Types = Union[str, Iterable[str]]


class Answer(Graph):
    """The graph in one of the program's answers."""

    def __init__(self, program: Program, answer: dict[str, Any]) -> None:
        with own_errors():
            super().__init__(answer["prefixes"])
            if answer["document"]:
                self.add(answer["document"])
        self.prefixes: dict[str, str] = answer["prefixes"]
        self.installs: dict[str, dict[str, Any]] = answer["installs"]
        self.roots = [self.node(each) for each in answer["roots"]]
        self._program = program
        self._providers: dict[str, list[str]] = {}
        self._provided: dict[tuple[str, str], bool] = {}

    def node(self, dag_hash: str) -> Node:
        return Node(self, self.nodes[dag_hash])

    def provides(self, node: ConcreteSpec, wanted: spack.spec.Spec) -> bool:
        """Asks the index, so that no recipe runs in the script's process."""
        # This is asked of every node with another name, so most are ruled out by one question.
        if wanted.name not in self._providers:
            self._providers[wanted.name] = self._program.ask("providers", spec=wanted.name)["names"]
        if node.name not in self._providers[wanted.name]:
            return False
        key = node.dag_hash(), str(wanted)
        if key not in self._provided:
            answer = self._program.ask("provides", spec=str(wanted), document=node.to_json())
            self._provided[key] = answer["provides"]
        return self._provided[key]


@dataclass(frozen=True)
class Edge:
    """How a node depends on another."""

    node: Node  # the dependency
    types: tuple[str, ...]
    virtuals: tuple[str, ...]  # what it stands for here, such as "mpi"


class Node(SpecView):
    """A package with every choice made. `solve`, `find` and `environment` give these."""

    _inner: ConcreteSpec

    def __init__(self, answer: Answer, inner: ConcreteSpec) -> None:
        self._answer, self._inner = answer, inner
        self._install = answer.installs.get(self.hash, {})

    @property
    def version(self) -> Version:
        return Version(str(self._inner.version))

    @property
    def hash(self) -> str:
        return self._inner.dag_hash()

    @property
    def platform(self) -> str:
        return str(self._inner.platform)

    @property
    def os(self) -> str:
        return str(self._inner.os)

    @property
    def target(self) -> str:
        return str(self._inner.target)

    @property
    def external(self) -> bool:
        return self._inner.external

    # The store

    @property
    def prefix(self) -> Path:
        """Where it is installed, or would be."""
        if prefix := self._answer.prefixes[self.hash]:
            return Path(prefix)
        raise Error(f"{self} is an external with no prefix")

    @property
    def installed(self) -> bool:
        return bool(self._install)

    @property
    def explicit(self) -> bool:
        """Whether it was installed by name, and not only as a dependency."""
        return self._install.get("explicit", False)

    @property
    def upstream(self) -> bool:
        """Whether it is installed in an upstream store."""
        return self._install.get("upstream", False)

    @property
    def install_time(self) -> datetime | None:
        return (
            datetime.fromtimestamp(self._install["time"], timezone.utc) if self._install else None
        )

    # The graph

    def edges(self, types: Types = "all") -> list[Edge]:
        """The edges to its direct dependencies that have one of these types, by name."""
        return [
            Edge(Node(self._answer, edge.spec), deptypes.flag_to_tuple(edge.depflag), edge.virtuals)
            for edge in self._inner.edges_to_dependencies(depflag=deptypes.canonicalize(types))
        ]

    def dependencies(self, types: Types = "all") -> list[Node]:
        return [edge.node for edge in self.edges(types)]

    def traverse(
        self,
        types: Types = "all",
        *,
        order: Literal["pre", "post", "breadth", "topo"] = "pre",
        root: bool = True,
    ) -> Iterator[Node]:
        """Each node that edges of these types lead to, once. "post" puts dependencies first."""
        found = self._inner.traverse(deptype=types, order=order, root=root)
        return (Node(self._answer, each) for each in found)

    def __getitem__(self, name: str) -> Node:
        """The nearest node that has or provides this name, among those that this one can use."""
        try:
            return self._answer.node(self._inner[name].dag_hash())
        except KeyError:
            raise KeyError(f"{self} does not depend on {name}") from None

    def __contains__(self, spec: str | Spec) -> bool:
        """Whether this node, or the dependency that `spec` names, satisfies it."""
        with own_errors():
            return Spec(spec)._inner in self._inner

    def satisfies(self, spec: str | Spec) -> bool:
        with own_errors():
            return self._inner.satisfies(Spec(spec)._inner)

    # Text

    def to_json(self) -> str:
        """A spec.json, which `weft install` takes."""
        return self._inner.to_json()

    __iter__ = None  # or Python would try self[0]

    def __copy__(self) -> Node:
        return self

    def __deepcopy__(self, memo: object) -> Node:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Node cannot be pickled; pass on its hash, or its to_json()")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.hash == other.hash

    def __hash__(self) -> int:
        return hash(self.hash)

    def __str__(self) -> str:
        return self.format("{name}{@version}{/hash:7}")

    def __repr__(self) -> str:
        return f"<Node {self}>"

"""Walks over the edges of specs, in Spack's orders. A root is reached by an edge with no parent."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from spack import deptypes


class Edge(NamedTuple):
    parent: Any
    spec: Any
    depflag: int = 0  # none when an abstract spec leaves the types open
    virtuals: tuple[str, ...] = ()
    direct: bool = False
    when: Any = None


_Step = tuple[int, Edge]  # with its depth


class _Walk:
    def __init__(self, cover: str, direction: str, depflag: int, key: Callable, seen: set) -> None:
        self.cover, self.depflag, self.key, self.seen = cover, depflag, key, seen
        self.upward = direction == "parents"

    def edges_of(self, spec: Any) -> list[Edge]:
        if not self.upward:
            return spec.edges_to_dependencies(depflag=self.depflag)
        edges = sorted(
            spec.edges_from_dependents(depflag=self.depflag), key=lambda e: e.parent.name
        )
        return [Edge(edge.spec, edge.parent, edge.depflag) for edge in edges]

    def arrive(self, edge: Edge) -> list[Edge] | None:
        """The edges to go on by, or None if this one is not to be reported."""
        key = self.key(edge.spec)
        if self.cover != "paths" and key in self.seen:
            return [] if self.cover == "edges" else None
        self.seen.add(key)
        return self.edges_of(edge.spec)

    def depth_first(self, edges: list[Edge], post: bool, depth: int = 0) -> Iterator[_Step]:
        for edge in edges:
            if (onward := self.arrive(edge)) is None:
                continue
            if not post:
                yield depth, edge
            yield from self.depth_first(onward, post, depth + 1)
            if post:
                yield depth, edge

    def breadth_first(self, edges: list[Edge]) -> Iterator[_Step]:
        queue = deque((0, edge) for edge in edges)
        while queue:
            depth, edge = queue.popleft()
            if (onward := self.arrive(edge)) is not None:
                yield depth, edge
                queue.extend((depth + 1, below) for below in onward)

    def topological(self, edges: list[Edge]) -> Iterator[_Step]:
        """A node comes after all its dependents, and otherwise as early as it can."""
        every = _Walk("edges", "children", self.depflag, self.key, set())
        every.upward = self.upward
        waiting = Counter(self.key(edge.spec) for _, edge in every.breadth_first(edges))
        queue = deque((0, edge) for edge in edges)
        while queue:
            depth, edge = queue.popleft()
            waiting[self.key(edge.spec)] -= 1
            ready = waiting[self.key(edge.spec)] == 0
            if ready or self.cover == "edges":
                yield depth, edge
            if ready:
                queue.extend((depth + 1, below) for below in self.edges_of(edge.spec))


def by_dag_hash(spec: Any) -> str:
    return spec.dag_hash()


def _identity(spec: Any) -> int:
    return id(vars(spec))  # spec["name"] is another object, over the same attributes


def traverse_edges(
    specs: Iterable[Any],
    *,
    root: bool = True,
    order: str = "pre",
    cover: str = "nodes",
    direction: str = "children",
    deptype: deptypes.DepTypes = "all",
    depth: bool = False,
    key: Callable[[Any], Any] = _identity,
    visited: set | None = None,
) -> Iterator[Any]:
    if cover not in ("nodes", "edges", "paths") or direction not in ("children", "parents"):
        raise ValueError(f"cannot traverse with cover={cover!r} and direction={direction!r}")
    seen = set() if visited is None else visited
    walk = _Walk(cover, direction, deptypes.canonicalize(deptype), key, seen)
    starts = [Edge(None, spec) for spec in specs]
    if order in ("pre", "post"):
        steps = walk.depth_first(starts, post=order == "post")
    elif order in ("breadth", "topo"):
        steps = walk.breadth_first(starts) if order == "breadth" else walk.topological(starts)
    else:
        raise ValueError(f"the order is pre, post, breadth or topo, not {order!r}")
    return ((level, edge) if depth else edge for level, edge in steps if root or level > 0)


def traverse_nodes(specs: Iterable[Any], *, depth: bool = False, **options: Any) -> Iterator[Any]:
    steps = traverse_edges(specs, depth=True, **options)
    return ((level, edge.spec) if depth else edge.spec for level, edge in steps)

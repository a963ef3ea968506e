"""Which nodes below a root take part in its build or run environment, and as what."""

from __future__ import annotations

import enum
from collections import Counter, deque
from collections.abc import Callable
from typing import Any

EdgeTypes = Callable[[Any], "tuple[str, ...]"]


class Role(enum.Flag):
    NONE = 0
    BUILT = enum.auto()  # it is the package being built
    VISIBLE = enum.auto()  # the build may look for its headers, libraries and macros
    LOADED = enum.auto()  # its code runs, so it needs its run environment
    ON_PATH = enum.auto()  # its programs are called by name


def _below(spec: Any, followed: EdgeTypes) -> list[Any]:
    return sorted(spec.dependencies(deptype=followed(spec)), key=lambda dep: dep.name)


def dependents_first(roots: list[Any], followed: EdgeTypes) -> list[Any]:
    """The nodes reached through the `followed` types of edge; the nearest first, among equals."""
    children: dict[int, list[Any]] = {}
    parents: Counter[int] = Counter()
    stack = list(roots)
    while stack:
        spec = stack.pop()
        if id(spec) not in children:
            below = children[id(spec)] = _below(spec, followed)
            parents.update(map(id, below))
            stack += below

    order = []
    ready = deque(root for root in roots if not parents[id(root)])
    while ready:
        order.append(ready.popleft())
        for child in children[id(order[-1])]:
            parents[id(child)] -= 1
            if not parents[id(child)]:
                ready.append(child)
    return order


def _leaves_last(order: list[Any], followed: EdgeTypes) -> list[Any]:
    """Spack's order for a build: a leaf follows every other node, as the first edge reaches it."""
    below = {id(spec): _below(spec, followed) for spec in order}
    reached = {id(dep): dep for spec in order for dep in (spec, *below[id(spec)])}
    inner = [spec for spec in order if below[id(spec)]]
    return inner + [spec for spec in reached.values() if not below[id(spec)]]


def _passed_down(role: Role) -> dict[str, Role]:
    """The role that a node gives to what is at the end of each type of edge."""
    if role & Role.BUILT:
        tool = Role.VISIBLE | Role.LOADED | Role.ON_PATH
        return {"build": tool, "test": tool, "link": Role.VISIBLE}
    runs = Role.LOADED | Role.ON_PATH if role & Role.LOADED else Role.NONE
    return {"link": role & Role.LOADED, "run": runs}


def _assign(roots: list[Any], root_role: Role) -> list[tuple[Any, Role]]:
    roles = {id(root): root_role for root in roots}

    def followed(spec: Any) -> tuple[str, ...]:
        built = root_role is Role.BUILT and spec is roots[0]
        return ("build", "test", "link") if built else ("link", "run")

    order = dependents_first(roots, followed)
    for spec in order:
        for edge_type, role in _passed_down(roles.get(id(spec), Role.NONE)).items():
            for dep in spec.dependencies(deptype=edge_type):
                roles[id(dep)] = roles.get(id(dep), Role.NONE) | role
    if root_role is Role.BUILT:
        # What the root links is visible all the way down; what its tools link is not.
        for spec in dependents_first(roots, lambda _: ("link",))[1:]:
            roles[id(spec)] |= Role.VISIBLE
        order = _leaves_last(order, followed)

    # Later changes win, so externals, whose folders hold who knows what, come first.
    order.reverse()
    order.sort(key=lambda spec: not spec.external)
    return [(spec, roles[id(spec)]) for spec in order if roles.get(id(spec))]


def for_build(root: Any) -> list[tuple[Any, Role]]:
    """The nodes that shape the build of `root`, in the order in which their hooks run."""
    return _assign([root], Role.BUILT)


def for_run(roots: list[Any]) -> list[Any]:
    """The same for running `roots`, where the roles make no difference."""
    return [spec for spec, _ in _assign(roots, Role.LOADED | Role.ON_PATH)]

"""What an environment asks for, and what it has locked."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spack.traverse import traverse_nodes
from weft._nodes import Answer, Node
from weft._program import Program
from weft._specs import Spec


@dataclass(frozen=True)
class Root:
    spec: Spec
    group: str
    node: Node | None  # None until it is locked


@dataclass(frozen=True)
class Environment:
    name: str  # its folder, unless it is a named one
    folder: Path
    roots: tuple[Root, ...]  # spack.yaml's, with matrices expanded; then included environments'
    nodes: tuple[Node, ...]  # all of spack.lock, dependencies first


def environment_from(program: Program, answer: dict[str, Any]) -> Environment:
    lock = Answer(program, answer["lock"])
    locked = traverse_nodes([root._inner for root in lock.roots], order="post")
    return Environment(
        name=answer["name"],
        folder=Path(answer["folder"]),
        roots=tuple(
            Root(
                Spec(each["spec"]), each["group"], lock.node(each["hash"]) if each["hash"] else None
            )
            for each in answer["wanted"]
        ),
        nodes=tuple(Node(lock, each) for each in locked),
    )

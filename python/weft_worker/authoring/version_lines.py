"""Puts `version` directives into a recipe, and leaves every other byte as it is."""

from __future__ import annotations

import ast
import contextlib
from typing import Any

from spack.error import SpackError
from spack.repo import class_name
from spack.version import Version


def _declared(statement: ast.stmt) -> list[Any]:
    """The versions that a statement of the class, perhaps a `with` block, declares by name."""
    versions = []
    for node in () if isinstance(statement, ast.FunctionDef) else ast.walk(statement):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "version" and node.args:
            with contextlib.suppress(AttributeError):  # a computed one
                versions.append(Version(str(node.args[0].value)))  # type: ignore[attr-defined]
    return versions


def _place(body: list[ast.stmt], lines: list[str], version: Any) -> int:
    """Above the first older one, and never inside a block, whose arguments it would inherit."""
    declaring = [statement for statement in body if _declared(statement)]
    for statement in declaring:
        if max(_declared(statement)) < version:
            index = statement.lineno - 1
            while lines[index - 1].lstrip().startswith("#"):  # a comment stays with its line
                index -= 1
            return index
    attributes = [statement for statement in body if isinstance(statement, ast.Assign)]
    return (declaring or attributes or body[:1])[-1].end_lineno or len(lines)


def add(file: str, name: str, directives: dict[str, str]) -> dict[str, Any]:
    """The recipe's new text. `directives` holds one line for each version."""
    with open(file, "rb") as recipe:
        lines = [line.decode() for line in recipe.read().splitlines(keepends=True)]
    newline = "\r\n" if lines[0].endswith("\r\n") else "\n"
    if not lines[-1].endswith("\n"):
        lines[-1] += newline
    for version, directive in directives.items():
        classes = [
            n for n in ast.parse("".join(lines).encode()).body if isinstance(n, ast.ClassDef)
        ]
        body = next((each.body for each in classes if each.name == class_name(name)), None)
        if body is None:
            raise SpackError(f"{file} has no class {class_name(name)} to add versions to")
        indent = lines[body[0].lineno - 1][: body[0].col_offset]
        lines.insert(_place(body, lines, Version(version)), indent + directive + newline)
    return {"text": "".join(lines)}

"""`ask RECIPE QUESTION ARGS...`: runs the recipe code that a solve needs an answer from.

The answer goes to descriptor 3, as words joined by NUL; src/recipe/questions.cpp reads it.
"""

from __future__ import annotations

import os
import sys
from typing import Any

import spack.repo
from spack.spec import Spec
from weft_worker.describe import listed
from weft_worker.failures import FAULTS, blame


class _RuleRecorder:
    """The `pkg` of `runtime_constraints`: `pkg("*").depends_on(...)` and its kin."""

    def __init__(self, rules: list[str], package: str = "*") -> None:
        self._rules = rules
        self._package = package

    def __call__(self, package: str) -> _RuleRecorder:
        return _RuleRecorder(self._rules, package)

    def _add(self, kind: str, spec: Any, when: Any, types: Any = ()) -> None:
        if (self._package == "*") == (kind == "require"):
            raise ValueError("requires() needs pkg(NAME), and the other rules pkg('*')")
        package = self._package if kind == "require" else ""
        types = [types] if isinstance(types, str) else types
        self._rules.append("\0".join((kind, package, str(spec), str(when), listed(types))))

    def depends_on(self, dependency_str: str, *, when: str, type: Any, description: str) -> None:
        self._add("depends_on", dependency_str, when, type)

    def requires(self, impose: str, *, when: str) -> None:
        self._add("require", impose, when)

    def propagate(self, constraint_str: str, *, when: str) -> None:
        self._add("propagate", constraint_str, when)


def _runtime_rules(package: Any) -> str:
    rules: list[str] = []
    package.runtime_constraints(spec=Spec.from_json(sys.stdin.read()), pkg=_RuleRecorder(rules))
    return listed(rules)


def _rejection(package: Any, variant: str, ordinal: str, *values: str) -> str:
    _, definition = package.variant_definitions(variant)[int(ordinal)]
    return definition.rejection(package.name, values) or ""


def main(args: list[str]) -> int:
    recipe, question, *rest = args
    try:
        package = spack.repo.get_pkg_class(recipe)
        ask: Any = {"runtime_rules": _runtime_rules, "rejection": _rejection}[question]
        answer = f"answer\0{ask(package, *rest)}"
    except FAULTS as error:
        answer = "failure\0{}\0{}\0{}".format(*blame(error, recipe))
    with os.fdopen(3, "wb") as pipe:
        pipe.write(answer.encode(errors="surrogateescape"))
    return 0

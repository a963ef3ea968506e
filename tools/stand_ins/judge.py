"""Whose fault a failure is. Spack decides, by taking the same step among the same stand-ins."""

from __future__ import annotations

import enum
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

TOOLS = Path(__file__).resolve().parents[1]

Outcome = dict[str, Any]  # `values` and `failures`, each by step

# They say where each program keeps its own things, or are not the worker's to set.
_OWN_VARIABLES = ("SPACK_DEBUG_LOG_DIR", "SPACK_MANAGED_DIRS", "SPACK_SYSTEM_DIRS", "CONFIG_SITE")
_ORDERED = ("SPACK_", "CMAKE_PREFIX_PATH", "PKG_CONFIG_PATH")


class Verdict(enum.Enum):
    API = "fail in weft alone"
    DIFFERENT = "give something else in Spack"
    THIN = "need more than the stand-ins have"
    RECIPE = "have a fault of their own"


class Finding(NamedTuple):
    verdict: Verdict
    step: str
    detail: str


@dataclass(frozen=True)
class Implementation:
    api: str  # a class of stand_ins.apis
    python: Sequence[str]
    environment: Mapping[str, str]

    @classmethod
    def of_weft(cls, python: Path, capi: Path, namespace: str, recipes: Path) -> Implementation:
        repos = json.dumps([{"namespace": namespace, "root": str(recipes)}])
        variables = {"PYTHONPATH": str(python), "WEFT_CAPI": str(capi), "WEFT_REPOS": repos}
        return cls("Weft", [sys.executable], {**os.environ, **variables})

    def outcomes(self, names: Sequence[str], graphs: Path) -> Iterator[Outcome]:
        """The folder of the stand-ins is written as $STAND_INS."""
        if not names:
            return
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary).resolve()
            (folder / "names").write_text("\n".join(names))
            script = [TOOLS / "stand_ins/trial.py", TOOLS, self.api, folder, graphs]
            run = subprocess.run(
                [*self.python, *map(str, script)],
                env={**self.environment, "PYTHONHASHSEED": "0"},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                check=False,
            )
            if run.returncode != 0:
                raise SystemExit(f"error: {self.api} failed:\n{run.stderr.decode()[-4000:]}")
            with open(folder / "outcomes", encoding="utf-8") as lines:
                for line in lines:
                    alike = line.replace(str(folder), "$STAND_INS").replace("/.spack/", "/.weft/")
                    yield json.loads(alike)


def _entries(variables: Mapping[str, str], name: str) -> Any:
    """Spack calls a hook for each dependent in the order in which it happened to meet them."""
    value = variables.get(name)
    return value if value is None or name.startswith(_ORDERED) else sorted(re.split("[:;]", value))


def _difference(ours: Any, theirs: Any) -> str:
    if isinstance(ours, dict):
        names = sorted({*ours, *theirs}.difference(_OWN_VARIABLES))
        unequal = (name for name in names if _entries(ours, name) != _entries(theirs, name))
        return "; ".join(f"{name}={ours.get(name)}, not {theirs.get(name)}" for name in unequal)
    return "" if ours == theirs else f"{ours}, not {theirs}"


def findings(ours: Outcome, theirs: Outcome) -> Iterator[Finding]:
    for step, failure in ours["failures"].items():
        other = theirs["failures"].get(step)
        detail = f"{failure['place']}: {failure['message']}"
        # With no recipe's line to compare, it cannot be excused.
        if not (other and failure["place"] and other["place"] == failure["place"]):
            yield Finding(Verdict.API, step, detail)
        else:
            yield Finding(Verdict.THIN if failure["misled"] else Verdict.RECIPE, step, detail)
    for step, value in ours["values"].items():
        if other := theirs["failures"].get(step):
            yield Finding(Verdict.DIFFERENT, step, f"Spack fails: {other['message']}")
        elif step in theirs["values"] and (detail := _difference(value, theirs["values"][step])):
            yield Finding(Verdict.DIFFERENT, step, detail)

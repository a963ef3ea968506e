"""Putting a question to the `weft` program, whose src/cli/answers.cpp gives the answer.

Each question is a process. That costs milliseconds, and no answer is ever stale.
"""

from __future__ import annotations

import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spack._capi import library_path
from weft._errors import Cause, Change, Error, NoSolution


@dataclass(frozen=True)
class Program:
    options: tuple[str, ...]  # global ones, which follow those that `weft python` was given

    def ask(self, topic: str, **question: Any) -> dict[str, Any]:
        """Warnings and progress go to standard error, as any command's do."""
        program = Path(library_path()).absolute().parents[2] / "bin/weft"
        inherited = shlex.split(os.environ.get("WEFT_PYTHON_OPTIONS", ""))
        try:
            result = subprocess.run(
                [str(program), *inherited, *self.options, "--color=never", "python", "--answer"],
                input=json.dumps({"topic": topic, **question}).encode(),
                stdout=subprocess.PIPE,
            )
        except OSError as error:
            raise Error(
                f"cannot run {program}: {error.strerror}",
                "PYTHONPATH must name share/weft/python in a built or installed weft",
            ) from None
        if result.returncode != 0:
            raise Error(f"{program} gave no answer, and ended with status {result.returncode}")
        answer = json.loads(result.stdout)
        if "error" not in answer:
            return answer
        if "refusal" in answer:
            raise _no_solution(answer, answer["refusal"])
        raise Error(answer["error"], answer["hint"])


def _no_solution(answer: dict[str, Any], refusal: dict[str, Any]) -> NoSolution:
    error = NoSolution(answer["error"], answer["hint"])
    error.causes = tuple(Cause(c["text"], c["file"], c["line"]) for c in refusal["causes"])
    error.changes = tuple(Change(c["text"], tuple(c["request"])) for c in refusal["changes"])
    return error

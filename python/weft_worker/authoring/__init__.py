"""`authoring QUESTION`: reads and writes recipes' text, for `weft create` and `weft checksum`.

The question's arguments come on standard input, and its answer goes to standard output, each as a
JSON object.
"""

from __future__ import annotations

import json
import sys
from typing import Any

from weft_worker.answer import Answer
from weft_worker.authoring import guessing, releases, templates, version_lines
from weft_worker.failures import FAULTS, complaint

_QUESTIONS: dict[str, Any] = {
    "identify": guessing.identify,
    "draft": templates.draft,
    "page": releases.page,
    "listed": releases.listed,
    "locate": releases.locate,
    "add": version_lines.add,
}


def main(args: list[str]) -> int:
    answer = Answer()
    try:
        result = _QUESTIONS[args[0]](**json.load(sys.stdin.buffer))
    except FAULTS as error:
        result = {"error": complaint(error)}
    answer.json(result)
    return 0

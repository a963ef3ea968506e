"""`tested FILE`: of the recipes in a JSON list, lists those that have stand-alone tests."""

from __future__ import annotations

import json

import spack.repo
from spack.tester import test_names
from weft_worker.answer import Answer
from weft_worker.failures import FAULTS


def _has_tests(name: str) -> bool:
    try:
        return bool(test_names(spack.repo.get_pkg_class(name)))
    except FAULTS:
        return False  # a recipe that is gone or broken has none to run


def main(args: list[str]) -> int:
    answer = Answer()
    with open(args[0], encoding="utf-8") as file:
        answer.json(list(filter(_has_tests, json.load(file))))
    return 0

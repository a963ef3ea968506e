"""Python imports this as it starts, since `weft python` puts this folder first in PYTHONPATH.

A launcher that ran the script itself would have to imitate Python's -c, -m, -i and tracebacks.
"""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys
from typing import Any


def _swap_this_folder_for_the_module() -> None:
    here = os.path.dirname(__file__)
    sys.path[sys.path.index(here)] = os.path.dirname(os.path.dirname(here))
    # What the script starts, Spack among others, should find nothing of weft's.
    if users := os.environ.pop("PYTHONPATH").partition(":")[2]:
        os.environ["PYTHONPATH"] = users


def _run_the_one_that_this_hides() -> None:
    hidden = importlib.machinery.PathFinder.find_spec("sitecustomize")
    if hidden and hidden.loader:
        sys.modules["sitecustomize"] = module = importlib.util.module_from_spec(hidden)
        hidden.loader.exec_module(module)


def _advise_after_tracebacks() -> None:
    usual = sys.excepthook

    def report(kind: type[BaseException], error: BaseException, traceback: Any) -> None:
        usual(kind, error, traceback)
        from weft._porting import advice

        sys.stderr.write(advice(error))

    sys.excepthook = report


_swap_this_folder_for_the_module()
if sys.argv[0] in ("", "-c"):  # a prompt or a one-liner needs no import
    vars(sys.modules["__main__"])["weft"] = importlib.import_module("weft")
try:
    _run_the_one_that_this_hides()
finally:
    _advise_after_tracebacks()

"""`index NAMESPACE`: reads the recipes named on standard input, and reports on descriptor 3.

A report is its length, in four bytes, and then words as `describe` writes them. An empty one says
that the worker has started. Each is sent before the next recipe is touched, so that if the process
dies, weft knows which recipe killed it.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
import warnings
from collections.abc import Iterable
from typing import Any

import spack.repo
from weft_worker.describe import describe, listed
from weft_worker.failures import FAULTS, blame
from weft_worker.probes import Input, Recorder

#: A recipe that takes longer to import is taken to hang.
_SECONDS_A_RECIPE = 120


def _give_up(*_: Any) -> None:
    raise TimeoutError(f"the recipe is still being imported after {_SECONDS_A_RECIPE} seconds")


def _read(repository: spack.repo.Repository, name: str) -> str:
    signal.alarm(_SECONDS_A_RECIPE)
    try:
        package = repository.load(name)
        if not hasattr(package, "_directives"):
            raise TypeError(f"{package.__name__} must derive from a package class, such as Package")
        return f"recipe\0{describe(package)}"
    except FAULTS as error:
        file, line, message = blame(error, repository.file(name))
        return f"failure\0{file}\0{line}\0{message}"
    finally:
        signal.alarm(0)


def _inputs(inputs: Iterable[Input]) -> str:
    return listed(map("\0".join, inputs))


def main(args: list[str]) -> int:
    repository = next(each for each in spack.repo.repositories if each.namespace == args[0])
    names = sys.stdin.read().split()
    os.set_inheritable(3, False)
    reports = os.fdopen(3, "wb")

    def send(report: str) -> None:
        data = report.encode(errors="surrogateescape")
        reports.write(len(data).to_bytes(4, sys.byteorder) + data)
        reports.flush()

    # Nearly all that is made lives to the end, so collecting would only walk it over and over.
    gc.disable()
    warnings.simplefilter("ignore")
    signal.signal(signal.SIGALRM, _give_up)
    recorder = Recorder(repository.namespace)
    recorder.install()
    __import__("spack.package")
    send("")
    for name in names:
        recorder.begin(repository.module(name))
        outcome = _read(repository, name)
        send(f"{_inputs(recorder.new_api_inputs())}\0{_inputs(recorder.inputs())}\0{outcome}")
    os._exit(0)  # without freeing thousands of modules one by one

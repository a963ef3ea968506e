"""Runs weft under a cap on memory and time, for the tests of input that is meant to hurt."""

import resource
import subprocess

import pytest
from conftest import BINARY

#: A build with a sanitizer is slow, and reserves terabytes of address space.
ASKING = {"ASAN_OPTIONS": "help=1", "TSAN_OPTIONS": "help=1"}
IS_SANITIZED = b"Sanitizer" in subprocess.run([BINARY], env=ASKING, capture_output=True).stderr
MEMORY = 1 << 30
SECONDS = 240 if IS_SANITIZED else 60


def _cap():
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_FSIZE, (MEMORY // 8, MEMORY // 8))


def capped(weft, *args, status=0, **options):
    """Going over a cap ends it by a signal or with bad_alloc, and neither passes for a refusal."""
    result = weft(*args, status=status, preexec_fn=_cap, timeout=SECONDS, **options)
    for sign in ("bad_alloc", "MemoryError", "Traceback"):
        assert sign not in result.stderr
    return result


def refusal(weft, *args, **options):
    return capped(weft, *args, status=1, **options).stderr


def cases(name, table):
    """Parametrizes a test by the values of `table`, and names the cases by its keys."""
    return pytest.mark.parametrize(name, table.values(), ids=table)

"""What a recipe raised and where, in the forms in which weft is told of it."""

from __future__ import annotations

import linecache
import re
import traceback
from typing import Any

import spack.repo
from spack.error import SpackError
from spack.util.executable import ProcessError

#: What to catch around a recipe's code: `tty.die` ends it with SystemExit.
FAULTS = (Exception, SystemExit)


def _places(error: BaseException) -> list[tuple[str, int]]:
    """The lines within repositories that the error passed, innermost last."""
    return [
        (frame.f_globals["__file__"], line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if spack.repo.is_repository_module(frame.f_globals.get("__name__", ""))
        and "__file__" in frame.f_globals  # a module that only stands for another has none
    ]


def _guess(error: BaseException) -> str:
    """The name that was probably meant, as the end of a message; or nothing."""
    missing = re.search(r"name '(\w+)' is not defined$|has no attribute '(\w+)'$", str(error))
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if not missing or not frames:
        return ""
    import difflib

    names: list[str] = []
    if isinstance(error, NameError):
        names = [*frames[-1].f_locals, *frames[-1].f_globals, *frames[-1].f_builtins]
    elif isinstance(error, AttributeError) and getattr(error, "obj", None) is not None:
        names = dir(getattr(error, "obj", None))  # from Python 3.10
    typo = missing[1] or missing[2]
    near = difflib.get_close_matches(typo, set(names) - {typo}, n=1, cutoff=0.8)
    return f"; did you mean {near[0]}?" if near else ""


def _message(error: BaseException) -> str:
    if isinstance(error, SpackError):
        return str(error)
    return f"{type(error).__name__}: {error}".removesuffix(": ") + _guess(error)


def blame(error: BaseException, recipe: str) -> tuple[str, int, str]:
    """The file, line and message for a recipe that cannot be loaded, or asked about itself."""
    if isinstance(error, SyntaxError) and error.filename:
        return error.filename, error.lineno or 0, f"{type(error).__name__}: {error.msg}"
    file, line = getattr(error, "place", None) or (_places(error) or [(recipe, 0)])[-1]
    if isinstance(error, SystemExit):
        return file, line, f"the recipe ends the program with sys.exit({error.code!r})"
    return file, line, _message(error)


def failure_of(error: BaseException) -> dict[str, Any]:
    """A job's failure and its place: the innermost line of a recipe, else of a build system."""
    places = _places(error)
    in_recipes = [place for place in places if place[0].endswith("/package.py")]
    # That a build system ran the program which failed tells nobody anything.
    in_command = isinstance(error, ProcessError)
    file, line = (in_recipes or (not in_command and places) or [("", 0)])[-1]
    return {"message": _message(error), "file": file, "line": line, "command": in_command}


def complaint(error: BaseException) -> str:
    """The same, as one message."""
    failure = failure_of(error)
    place = f"{failure['file']}:{failure['line']}: " if failure["file"] else ""
    text = linecache.getline(failure["file"], failure["line"]).strip()
    return f"{place}{failure['message']}" + (text and f"\n    {failure['line']} | {text}")

"""`modules RECIPE SPEC MODULE...`: loads an external's modules, and works out its prefix.

The output's format is described in src/recipe/external_modules.cpp.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator

import spack.repo
from spack.spec import Spec
from spack.util.module_cmd import ModuleLoadError, load_module, module
from spack.util.sourcing import without_bookkeeping
from weft_worker.answer import Answer
from weft_worker.failures import FAULTS

# The folder of a prefix that each variable points to.
_FOLDERS = {
    "PATH": "/bin",
    "MANPATH": "(/share)?/man",
    "LD_LIBRARY_PATH": "/lib(64)?",
    "CRAY_LD_LIBRARY_PATH": "/lib(64)?",
}


def _hints(name: str, shown: str) -> Iterator[str]:
    """A prefix for each time that the text of `module show` points into one."""
    package = name.split("/")[-2 if "/" in name else 0].replace("-", "_").upper()
    folders = {**_FOLDERS, f"{package}_DIR": "", f"{package}_ROOT": ""}
    for line in shown.splitlines():
        found = re.match(r"""\s*(setenv|pushenv|(?:pre|ap)pend[-_]path)\W+(\w+)(.*)""", line)
        if not found:
            continue
        if found[2] in folders:
            # The value is in quotes in Lua, and in Tcl bare or in braces.
            value = re.match(r"""["']\s*,\s*["']([^"']*)|\s+\{(.*)\}|\s+(\S*)""", found[3])
            paths = "".join(value.groups("")).split(":") if value else []
            yield from (re.sub(f"{folders[found[2]]}/?$", "", path) for path in paths)
        for path in re.findall(r"""(?:-L|-rpath[=,])(/[^\s"'},]+)""", found[3]):
            yield re.sub("/lib(64)?/?$", "", path)


def _prefix_by_recipe(recipe: str, spec: str) -> str | None:
    try:
        return spack.repo.get_pkg_class(recipe)(Spec(spec)).external_prefix
    except FAULTS:  # few have one, and it may want a whole graph, which does not exist yet
        return None


def _where_it_could_be(name: str) -> Iterator[str]:
    for folder in filter(None, os.environ.get("MODULEPATH", "").split(":")):
        path = os.path.join(folder, name)
        yield from (path, f"{path}.lua", os.path.dirname(path))


def _watch(path: str) -> tuple[str, ...]:
    return "watch", path, str(os.stat(path).st_mtime_ns) if os.path.exists(path) else ""


def _try(recipe: str, spec: str, names: list[str]) -> Iterator[tuple[str, ...]]:
    before = dict(os.environ)
    prefix = ""
    for name in names:
        hints = _hints(name, module("show", name) or "")
        votes = Counter(hint for hint in hints if hint.startswith("/"))
        prefix = max(votes, key=votes.__getitem__, default=prefix)
        try:
            load_module(name)
        except ModuleLoadError as error:
            yield from map(_watch, _where_it_could_be(name))
            yield "loaded", "", str(error)
            return
    for file in filter(None, os.environ.get("_LMFILES_", "").split(":")):
        yield from map(_watch, (file, os.path.dirname(file)))
    for variable, value in without_bookkeeping(os.environ).items():
        if before.get(variable) != value:
            yield "sets", variable, value
    yield "loaded", _prefix_by_recipe(recipe, spec) or prefix, ""


def main(args: list[str]) -> int:
    recipe, spec, *names = args
    answer = Answer()
    answer.words(word for record in _try(recipe, spec, names) for word in record)
    return 0

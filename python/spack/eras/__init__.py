"""Adapters that run recipes of older eras on today's API.

Only the recipes of an API 1 repository come here, in two steps: `run` imports the file, and
`upgrade` derives a modern class from the one that it defines. Each module has one kind of change:

    imports    where names lived: `from spack import *`, `llnl.util`, the leaked `spack`
    api        directives and functions that took other arguments, or have gone
    internals  parts of Spack that were no API, but that recipes used
    needs      the dependencies that a recipe had without asking
    specs      what `%gcc` meant while a package had one compiler, and `self.compiler`
    hooks      the environment hooks of before October 2019, and inherited methods that have gone
    tools      the globals that every build had: `make`, `std_cmake_args`, `setup_py`
    setup_py   Python packages of before pip
    supplied   compilers and runtimes, whose old recipes do not say that they are such
"""

from __future__ import annotations

import functools
import re
from types import ModuleType
from typing import Any

from spack.directives_meta import module_scope
from spack.eras import hooks, imports, needs, setup_py, specs, supplied, tools
from spack.repo import identify

# What Python 3 says of Python 2's statements, and the forms of which it says nothing particular.
_PYTHON_2_ERROR = re.compile("Missing parentheses|leading zeros|parenthesized|use of tabs")
_PYTHON_2_LINE = re.compile(
    r"\b(print\b(?!\s*\()|exec\s|(except|raise)\s[^(]*,|ur['\"]|\d+L\b)|<>|`"
)


def run(module: ModuleType, text: bytes, path: str) -> None:
    text = supplied.stand_in(module.__name__) or text
    try:
        code = compile(text, path, "exec", dont_inherit=True)
    except SyntaxError as error:
        if _PYTHON_2_ERROR.search(error.msg) or _PYTHON_2_LINE.search(error.text or ""):
            error.msg = f"this is Python 2, and weft runs recipes on Python 3 only: {error.msg}"
        raise
    imports.prepare(module)
    tools.note_wanted(module, text)
    exec(code, vars(module))


@functools.cache
def upgrade(recipe: Any) -> Any:
    """The recipe's own class stays as it was written, for the recipes that derive from it."""
    # A loop in the class body may have left a `name` behind, which used to do no harm.
    recipe.name = identify(recipe.__module__)[1]
    traits = supplied.traits(recipe)
    mixins = [specs.OldSpecs, tools.OldGlobals, *hooks.mixins(recipe), *tools.mixins(recipe)]
    bases = (*mixins, *traits, recipe, *setup_py.mixins(recipe), hooks.Defaults)
    with module_scope():
        body = {"__module__": recipe.__module__, "__doc__": recipe.__doc__}
        package = type(recipe)(recipe.__name__, bases, body)
    package.implicit_compilers = recipe.has_code and not needs.declares_language(recipe)
    package._directives = [
        *(call for trait in traits for call in trait._directives),
        *specs.translated(package, needs.adjusted(package, recipe._directives)),
    ]
    return package

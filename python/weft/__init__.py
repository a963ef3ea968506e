"""Scripting weft: specs, solving, installs, environments and recipes. See docs/python.md.

The names in `__all__` are kept from release to release. The modules of this package are private.
"""

from weft._environments import Environment, Root
from weft._errors import Cause, Change, Error, NoSolution, SpecError
from weft._nodes import Edge, Node
from weft._recipes import Dependency, Provided, Recipe, Release, Variant
from weft._session import Session
from weft._specs import Spec, Version

_default = Session()
solve = _default.solve
solve_all = _default.solve_all
find = _default.find
environment = _default.environment
recipe = _default.recipe
recipe_names = _default.recipe_names
providers = _default.providers

__all__ = [
    "Cause",
    "Change",
    "Dependency",
    "Edge",
    "Environment",
    "Error",
    "NoSolution",
    "Node",
    "Provided",
    "Recipe",
    "Release",
    "Root",
    "Session",
    "Spec",
    "SpecError",
    "Variant",
    "Version",
    "environment",
    "find",
    "providers",
    "recipe",
    "recipe_names",
    "solve",
    "solve_all",
]

# So that a traceback names them as a script would catch them.
Error.__module__ = NoSolution.__module__ = SpecError.__module__ = __name__

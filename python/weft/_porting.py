"""What to tell a script that was written for `spack python`, and has met something absent."""

from __future__ import annotations

import re

#: By the start of a dotted name.
_INSTEAD = {
    "spack.store": "weft.find()",
    "spack.database": "weft.find()",
    "spack.concretize": "weft.solve()",
    "spack.solver": "weft.solve()",
    "Spec.concretize": "weft.solve()",
    "spack.environment": "weft.environment()",
    "spack.config": "weft.Session(scopes=...), or run `weft config`",
    "spack.cmd": "weft.Spec(), or run weft through subprocess",
    "spack.main": "subprocess to run weft",
    "spack.spec": "weft.Spec()",
    "spack.version": "weft.Version()",
    "spack.repo": "weft.recipe() and weft.recipe_names()",
}
_SPACKS = r"(?:spack|llnl)(?:\.\w+)*"
# Only the message has both the owner and the name, before Python 3.12.
_ABSENCES = (
    rf"No module named '(?P<owner>{_SPACKS})'",
    rf"cannot import name '(?P<name>\w+)' from '(?P<owner>{_SPACKS})'",
    rf"module '(?P<owner>{_SPACKS})' has no attribute '(?P<name>\w+)'",
    r"name '(?P<owner>spack)' is not defined",
    r"'(?P<owner>Spec)' object has no attribute '(?P<name>concretized?)'",
)


def advice(error: BaseException) -> str:
    """Two lines to follow the traceback, or none if the error is of another kind."""
    if not isinstance(error, (ImportError, AttributeError, NameError)):
        return ""
    found = next(filter(None, (re.match(each, str(error)) for each in _ABSENCES)), None)
    if found is None:
        return ""
    absent = ".".join(filter(None, (found["owner"], found.groupdict().get("name"))))
    instead = next((v for k, v in _INSTEAD.items() if absent.startswith(k)), "the module `weft`")
    return (
        f"error: this script uses {absent}, which is internal to Spack and not part of weft\n"
        f"hint: use {instead}; weft's docs/python.md has a table of Spack's calls\n"
    )

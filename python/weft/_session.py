"""The questions whose answers depend on settings."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Literal, Union

from weft._environments import Environment, environment_from
from weft._nodes import Answer, Node
from weft._program import Program
from weft._recipes import Recipe, recipe_from
from weft._specs import Spec

#: As `concretizer:reuse`; None leaves it to the settings.
Reuse = Union[bool, Literal["dependencies"], None]


class Session:
    """The settings that `weft python` was given, or else the user's, with some changes.

    `env` is as -e: an environment's name or folder, or "" for none. `scopes` are as further -C.
    """

    def __init__(
        self,
        *,
        env: str | os.PathLike[str] | None = None,
        scopes: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        if isinstance(scopes, str):
            raise TypeError("scopes is a list of folders")
        options = [word for scope in scopes for word in ("-C", os.path.abspath(scope))]
        if env == "":
            options.append("--no-env")
        elif env is not None:
            # A name may have a / in it too, and the program prefers a name to a folder.
            is_folder = not isinstance(env, str) or env.startswith(".")
            options.append(f"--env={os.path.abspath(env) if is_folder else env}")
        self._program = Program(tuple(options))

    def solve(self, spec: str | Spec, *, reuse: Reuse = None) -> Node:
        """What `weft spec` shows. Raises NoSolution."""
        return self.solve_all([spec], reuse=reuse)[0]

    def solve_all(
        self, specs: Iterable[str | Spec], *, reuse: Reuse = None, together: bool = False
    ) -> list[Node]:
        """A node for each, in order. `together` makes them one graph, whatever `unify` says."""
        if isinstance(specs, str):
            raise TypeError("solve_all takes a list of specs; solve takes one")
        if not (reuse is None or isinstance(reuse, bool) or reuse == "dependencies"):
            raise ValueError(f"reuse is True, False, 'dependencies' or None, not {reuse!r}")
        texts = [str(Spec(spec)) for spec in specs]
        if not texts:
            return []
        answer = self._program.ask("solve", specs=texts, reuse=reuse, together=bool(together))
        return Answer(self._program, answer).roots

    def find(self, spec: str | Spec = "", *, explicit: bool | None = None) -> list[Node]:
        """The installs that match, by name and version. In an environment, only its own."""
        found = Answer(self._program, self._program.ask("find", spec=str(Spec(spec)))).roots
        return [node for node in found if explicit in (None, node.explicit)]

    def environment(self) -> Environment | None:
        """The environment as it is on disk now; nothing is solved. None outside one."""
        answer = self._program.ask("environment")
        return environment_from(self._program, answer) if answer else None

    def recipe(self, name: str) -> Recipe:
        """The recipe of NAME in the first repository that has one, or that of NAMESPACE.NAME."""
        return recipe_from(self._program.ask("recipe", spec=str(Spec(name))))

    def recipe_names(self) -> list[str]:
        """What `weft list` shows."""
        return self._program.ask("names")["names"]

    def providers(self, virtual: str) -> list[str]:
        """The names of the packages that can provide a virtual, given by its name."""
        return self._program.ask("providers", spec=str(Spec(virtual)))["names"]

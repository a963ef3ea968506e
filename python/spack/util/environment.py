"""Changes to environment variables, recorded now and applied later.

A change is plain data, so that weft can store a package's run environment when it is installed
and replay it without Python.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping, MutableMapping
from typing import Any, Callable, NamedTuple

from spack.util.lang import dedupe

SYSTEM_PATHS = ["/", "/usr", "/usr/local"]
SYSTEM_DIRS = SYSTEM_PATHS + [
    os.path.join(root, folder)
    for root in SYSTEM_PATHS
    for folder in ("bin", "bin64", "include", "lib", "lib64")
]

#: The same folders as a pattern of the shell's `case`, which is how compiler wrappers take them.
SYSTEM_DIR_CASE_ENTRY = "|".join(f'"{folder}"|"{folder}/"' for folder in sorted(SYSTEM_DIRS))


def is_system_path(path: str) -> bool:
    return bool(path) and os.path.normpath(path) in SYSTEM_DIRS


def filter_system_paths(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if not is_system_path(path)]


def _without_first(items: list[str], unwanted: str) -> list[str]:
    at = items.index(unwanted) if unwanted in items else len(items)
    return items[:at] + items[at + 1 :]


def _tidy(paths: list[str]) -> list[str]:
    # An empty entry has a meaning of its own, as in MANPATH.
    return [path and os.path.normpath(path) for path in paths]


# Each operation on a list: (the entries so far, the operation's value) -> the new entries.
_LIST_OPERATIONS: dict[str, Callable[[list[str], str], list[str]]] = {
    "append_flags": lambda old, value: [*old, value],
    "remove_flags": lambda old, value: [flag for flag in old if flag != value],
    "append_path": lambda old, value: [*old, value],
    "prepend_path": lambda old, value: [value, *old],
    "remove_path": lambda old, value: [path for path in _tidy(old) if path != value],
    "remove_first_path": lambda old, value: _without_first(_tidy(old), value),
    "remove_last_path": lambda old, value: _without_first(_tidy(old)[::-1], value)[::-1],
    "deprioritize_system_paths": lambda old, _: sorted(_tidy(old), key=is_system_path),
    "prune_duplicate_paths": lambda old, _: list(dedupe(_tidy(old))),
}

_INVERSES = {
    "set": "unset",
    "append_flags": "remove_flags",
    "append_path": "remove_last_path",
    "prepend_path": "remove_first_path",
}


class Modification(NamedTuple):
    op: str  # the name of the method that recorded it; set_path is recorded as set
    name: str
    value: str = ""
    separator: str = os.pathsep

    def execute(self, env: MutableMapping[str, str]) -> None:
        if self.op == "set":
            env[self.name] = self.value
        elif self.op == "unset":
            env.pop(self.name, None)
        else:
            old = env[self.name].split(self.separator) if env.get(self.name) else []
            env[self.name] = self.separator.join(_LIST_OPERATIONS[self.op](old, self.value))


class EnvironmentModifications:
    """An ordered list of changes: the ``env`` that a recipe's environment hooks are given."""

    def __init__(
        self, other: EnvironmentModifications | None = None, traced: bool | None = None
    ) -> None:
        self.env_modifications: list[Modification] = list(other or ())

    def __iter__(self) -> Iterator[Modification]:
        return iter(self.env_modifications)

    def __len__(self) -> int:
        return len(self.env_modifications)

    def _record(self, op: str, name: str, value: object = "", separator: str = os.pathsep) -> None:
        text = os.path.normpath(str(value)) if op.endswith("_path") else str(value)
        self.env_modifications.append(Modification(op, name, text, separator))

    def set(
        self,
        name: str,
        value: object,
        *,
        force: bool = False,
        raw: bool = False,
        separator: str = "",
    ) -> None:
        """The options change nothing here. Old recipes pass `separator`."""
        self._record("set", name, value)

    def unset(self, name: str) -> None:
        self._record("unset", name)

    def append_flags(self, name: str, value: object, sep: str = " ") -> None:
        self._record("append_flags", name, value, sep)

    def remove_flags(self, name: str, value: object, sep: str = " ") -> None:
        self._record("remove_flags", name, value, sep)

    def set_path(self, name: str, elements: Iterable[object], separator: str = os.pathsep) -> None:
        self._record("set", name, separator.join(map(str, elements)), separator)

    def append_path(self, name: str, path: object, separator: str = os.pathsep) -> None:
        self._record("append_path", name, path, separator)

    def prepend_path(self, name: str, path: object, separator: str = os.pathsep) -> None:
        self._record("prepend_path", name, path, separator)

    def remove_path(self, name: str, path: object, separator: str = os.pathsep) -> None:
        self._record("remove_path", name, path, separator)

    def remove_first_path(self, name: str, path: object, separator: str = os.pathsep) -> None:
        self._record("remove_first_path", name, path, separator)

    def remove_last_path(self, name: str, path: object, separator: str = os.pathsep) -> None:
        self._record("remove_last_path", name, path, separator)

    def deprioritize_system_paths(self, name: str, separator: str = os.pathsep) -> None:
        self._record("deprioritize_system_paths", name, "", separator)

    def prune_duplicate_paths(self, name: str, separator: str = os.pathsep) -> None:
        self._record("prune_duplicate_paths", name, "", separator)

    def extend(self, other: EnvironmentModifications) -> None:
        if not isinstance(other, EnvironmentModifications):
            raise TypeError(f"expected EnvironmentModifications, not {type(other).__name__}")
        self.env_modifications.extend(other.env_modifications)

    def clear(self) -> None:
        self.env_modifications = []

    def drop(self, *names: str) -> bool:
        """Forgets every change to these variables, and says whether there was any."""
        before = len(self)
        self.env_modifications = [change for change in self if change.name not in names]
        return len(self) < before

    def group_by_name(self) -> dict[str, list[Modification]]:
        groups: dict[str, list[Modification]] = {}
        for change in self:
            groups.setdefault(change.name, []).append(change)
        return groups

    def is_unset(self, variable_name: str) -> bool:
        changes = self.group_by_name().get(variable_name)
        return changes is not None and changes[-1].op == "unset"

    def reversed(self) -> EnvironmentModifications:
        """Undoes what can be undone without knowing the earlier values."""
        undo = EnvironmentModifications()
        undo.env_modifications = [
            change._replace(op=_INVERSES[change.op])
            for change in self.env_modifications[::-1]
            if change.op in _INVERSES
        ]
        return undo

    def apply_modifications(self, env: MutableMapping[str, str] | None = None) -> None:
        for change in self:
            change.execute(os.environ if env is None else env)

    def to_data(self) -> list[dict[str, str]]:
        return [change._asdict() for change in self]

    @staticmethod
    def from_data(data: Iterable[Mapping[str, str]]) -> EnvironmentModifications:
        changes = EnvironmentModifications()
        changes.env_modifications = [Modification(**change) for change in data]
        return changes

    @staticmethod
    def from_sourcing_file(
        filename: str, *arguments: str, **options: Any
    ) -> EnvironmentModifications:
        """The changes that a shell script makes. See `spack.util.sourcing.changes_by`."""
        from spack.util.sourcing import changes_by

        return changes_by(filename, *arguments, **options)

    @staticmethod
    def from_environment_diff(
        before: Mapping[str, str], after: Mapping[str, str], clean: bool = False
    ) -> EnvironmentModifications:
        from spack.util.sourcing import changes_between

        return changes_between(before, after, clean)


def replace_environment(variables: Mapping[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)


def parse_environment(listing: bytes) -> dict[str, str]:
    """The variables in what `env -0` printed."""
    entries = (entry.partition("=") for entry in os.fsdecode(listing).split("\0"))
    return {name: value for name, equals, value in entries if equals}


def _assign(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


@contextlib.contextmanager
def preserve_environment(*names: str) -> Iterator[None]:
    """Puts these variables back as they were when the block ends."""
    saved = {name: os.environ.get(name) for name in names}
    try:
        yield
    finally:
        _assign(saved)


@contextlib.contextmanager
def set_env(**values: str | None) -> Iterator[None]:
    """Sets variables for the length of a block. None unsets one."""
    with preserve_environment(*values):
        _assign(values)
        yield


def inspect_path(
    root: str,
    inspections: Mapping[str, Iterable[str]],
    exclude: Callable[[str], bool] | None = None,
) -> EnvironmentModifications:
    """Prepends each listed folder that exists under ``root`` to the variables listed for it."""
    changes = EnvironmentModifications()
    for relative, names in inspections.items():
        folder = os.path.join(root, relative)
        if os.path.isdir(folder) and not (exclude and exclude(folder)):
            for name in names:
                changes.prepend_path(name, folder)
    return changes

"""What `variant()` declares, and the helpers that recipes write its `values` with."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spack.directives_meta import Conditions, DirectiveError, conditions
from spack.spec import Spec

#: Names that mean something else in a spec.
RESERVED_NAMES = frozenset(
    (
        *("arch", "architecture", "platform", "os", "operating_system", "target", "namespace"),
        *("branch", "commit", "ref", "tag", "dev_path", "patches"),
    )
)
_NAME = re.compile(r"\w[\w.-]*$")
_BOOLEANS = {"true": True, "false": False}


class ConditionalValue:
    """A value that is allowed only under some conditions. It compares as the bare value."""

    def __init__(self, value: Any, when: Conditions) -> None:
        self.value = value
        self.conditions = when

    @property
    def when(self) -> Spec | None:
        """None if the value is never allowed."""
        return None if self.conditions is None else Spec(*self.conditions)

    def __str__(self) -> str:
        return str(self.value)

    def __hash__(self) -> int:
        return hash(self.value)

    def __eq__(self, other: object) -> bool:
        return bool(self.value == getattr(other, "value", other))

    def __lt__(self, other: object) -> bool:
        return str(self) < str(other)


class ConditionalValues(list[ConditionalValue]):
    """The result of `conditional`, which may stand among plain values."""


def conditional(*values: Any, when: Any = None) -> ConditionalValues:
    """Marks values of a variant that exist only where `when` holds."""
    return ConditionalValues(ConditionalValue(value, conditions(when)) for value in values)


def _spread(values: Iterable[Any]) -> tuple[Any, ...]:
    groups = (value if isinstance(value, ConditionalValues) else (value,) for value in values)
    return tuple(value for group in groups for value in group)


class DisjointSets:
    """The values of a multi-valued variant, in groups that cannot be mixed."""

    def __init__(self, *sets: Iterable[Any]) -> None:
        self.sets = [_spread(group) for group in sets]
        self.default: Any = None
        #: The values that stand for a feature, as `with_or_without` needs to know.
        self.feature_values = tuple(self)
        seen: set[Any] = set()
        for group in self.sets:
            if "none" in group and len(group) > 1:
                raise DirectiveError("'none' means no value, so it cannot share a set with others")
            for value in seen.intersection(group):
                raise DirectiveError(f"'{value}' is in two sets that should be disjoint")
            seen.update(group)

    def __iter__(self) -> Iterator[Any]:
        return (value for group in self.sets for value in group)

    def __len__(self) -> int:
        return sum(map(len, self.sets))

    def __getitem__(self, position: int) -> Any:
        return tuple(self)[position]

    def with_default(self, default: Any) -> DisjointSets:
        self.default = default
        return self

    def with_error(self, error_fmt: str) -> DisjointSets:
        """Changes nothing: the solver words its own explanation."""
        return self

    def with_non_feature_values(self, *values: Any) -> DisjointSets:
        self.feature_values = tuple(value for value in self.feature_values if value not in values)
        return self

    def allow_empty_set(self) -> DisjointSets:
        if ("none",) not in self.sets:
            self.sets.insert(0, ("none",))
            self.feature_values += ("none",)
        return self

    def prohibit_empty_set(self) -> DisjointSets:
        if ("none",) in self.sets:
            self.sets.remove(("none",))
            self.default = None
        return self.with_non_feature_values("none")


def any_combination_of(*values: Any) -> DisjointSets:
    """Any of the values together, or `none`, which is the default."""
    return DisjointSets(["none"], values).with_default("none").with_non_feature_values("none")


def auto_or_any_combination_of(*values: Any) -> DisjointSets:
    """Any of the values together, or `auto`, which is the default."""
    return DisjointSets(["auto"], values).with_default("auto").with_non_feature_values("auto")


def disjoint_sets(*sets: Iterable[Any]) -> DisjointSets:
    """Any values from one of the sets, or `none`, which is the default."""
    return DisjointSets(*sets).allow_empty_set().with_default("none")


class Variant:
    """One definition of a variant. `values` is None when they are not listed."""

    def __init__(
        self,
        name: str,
        default: Any,
        description: str,
        values: Any,
        multi: bool | None,
        validator: Callable[[str, str, tuple[Any, ...]], None] | None,
        sticky: bool,
    ) -> None:
        if name in RESERVED_NAMES or not _NAME.match(name):
            raise DirectiveError(f"'{name}' cannot be the name of a variant")
        if isinstance(values, DisjointSets):
            if (default, multi, validator) != (None, None, None):
                raise DirectiveError(
                    f"variant '{name}' takes its default, multi and validator from its values"
                )
            default, multi = values.default, True
        if isinstance(default, tuple):
            default = ",".join(default)
        if default is None or default == "":
            raise DirectiveError(f"variant '{name}' needs a default")
        if values is None and (default in (True, False) or str(default).lower() in _BOOLEANS):
            values = (True, False)

        self.name = name
        self.default = default
        self.description = str(description).strip()
        self.multi = bool(multi)
        self.sticky = sticky
        self.group_validator = validator
        self.value_validator = values if callable(values) and values is not str else None
        self.values: Any = None
        if isinstance(values, DisjointSets):
            self.values = values
        elif not (values is None or values == "*" or callable(values)):
            self.values = _spread(values)

    @property
    def default_values(self) -> list[Any]:
        if self.multi and isinstance(self.default, str):
            return sorted(set(self.default.split(",")))
        return [self.default]

    @property
    def has_validator(self) -> bool:
        return self.value_validator is not None or self.group_validator is not None

    def rejection(self, package: str, texts: Iterable[str]) -> str | None:
        """Why the recipe's own code refuses these values together, if it does."""
        values = tuple(_BOOLEANS.get(text, text) for text in texts)
        check = self.value_validator
        try:
            for value in values:
                # A type refuses by raising; a function may also return False.
                if check is not None and check(value) is False and not isinstance(check, type):
                    return f"'{value}' is not a valid value"
            if self.group_validator is not None:
                self.group_validator(package, self.name, values)
        except Exception as error:
            return str(error) or type(error).__name__
        return None

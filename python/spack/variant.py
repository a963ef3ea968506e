"""The values of a spec's variants. How a recipe defines one is in variant_definition."""

from __future__ import annotations

from typing import Any


class VariantValue:
    def __init__(self, description: dict[str, Any]) -> None:
        self.name: str = description["name"]
        self.kind: str = description["kind"]  # "boolean", "single" or "multi"
        self.concrete: bool = description["exact"]
        self.propagate: bool = description["propagate"]
        values = description["values"]
        self.values = (values[0] == "true",) if self.kind == "boolean" else tuple(values)
        self.value: Any = self.values if self.kind == "multi" else self.values[0]
        self._text: str = description["text"]

    def __contains__(self, value: object) -> bool:
        return value in self.values

    def __eq__(self, other: object) -> bool:
        return isinstance(other, VariantValue) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __repr__(self) -> str:
        return self._text


class VariantMap(dict[str, VariantValue]):
    @property
    def dict(self) -> VariantMap:
        return self

    def __str__(self) -> str:
        switches = "".join(str(v) for v in self.values() if v.kind == "boolean")
        return switches + "".join(f" {v}" for v in self.values() if v.kind != "boolean")

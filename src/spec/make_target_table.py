"""Turns archspec's CPU table into the constants that target.cpp includes.

Usage: make_target_table.py microarchitectures.json target_table.inc
"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any


def ancestors(cpus: dict[str, Any], name: str) -> list[str]:
    """The parents, then each parent's ancestors, as archspec orders them."""
    parents = cpus[name]["from"]
    return list(dict.fromkeys(parents + [a for p in parents for a in ancestors(cpus, p)]))


def features(cpu: dict[str, Any]) -> list[str]:
    implied = ["sse3"] if "ssse3" in cpu["features"] else []
    return sorted({*cpu["features"], *implied})


def targets(cpus: dict[str, Any]) -> Iterator[tuple[object, ...]]:
    for name, cpu in cpus.items():
        lists = " ".join(cpu["from"]), " ".join(features(cpu))
        yield (name, cpu["vendor"], *lists, cpu.get("cpupart", ""), cpu.get("generation", 0))


def lineages(cpus: dict[str, Any]) -> Iterator[tuple[object, ...]]:
    names = list(cpus)
    for name in names:
        rows = [names.index(a) for a in ancestors(cpus, name)]
        yield len(rows), rows


def tunings(cpus: dict[str, Any]) -> Iterator[tuple[object, ...]]:
    for row, (name, cpu) in enumerate(cpus.items()):
        for compiler, entries in cpu.get("compilers", {}).items():
            if not entries:
                yield row, compiler, "", "", "", ""
            for entry in entries:
                flags = entry["flags"].format(**{"name": name, **entry})
                yield (row, compiler, *entry["versions"].split(":"), flags, entry.get("name", name))


def aliases(rules: dict[str, Any]) -> Iterator[tuple[object, ...]]:
    for name, rule in rules.items():
        yield name, " ".join(rule.get("any_of", [])), " ".join(rule.get("families", []))


def literal(value: object) -> str:
    if isinstance(value, (list, tuple)):
        return "{" + ", ".join(map(literal, value)) + "}"
    return json.dumps(value)


def array(kind: str, name: str, rows: Iterable[tuple[object, ...]]) -> str:
    lines = "".join(f"    {literal(row)},\n" for row in rows)
    return f"constexpr auto {name} = std::to_array<{kind}>({{\n{lines}}});\n"


def main(source: str, destination: str) -> None:
    table = json.loads(Path(source).read_text(encoding="utf-8"))
    cpus = table["microarchitectures"]
    Path(destination).write_text(
        array("Target", "targets", targets(cpus))
        + array("Lineage", "lineages", lineages(cpus))
        + array("Tuning", "tunings", tunings(cpus))
        + array("FeatureAlias", "feature_aliases", aliases(table["feature_aliases"]))
        + array("ArmVendor", "arm_vendors", table["conversions"]["arm_vendors"].items()),
        encoding="utf-8",
    )


if __name__ == "__main__":
    main(*sys.argv[1:])

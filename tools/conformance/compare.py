"""Tells how two answers differ, node by node and criterion by criterion."""

from __future__ import annotations

from collections import Counter, defaultdict
from enum import Enum
from itertools import zip_longest
from typing import Any

from conformance.cases import Answer

Node = dict[str, Any]
Traits = tuple[str, ...]


FLAGS = {"cflags", "cxxflags", "fflags", "cppflags", "ldflags", "ldlibs"}

# Criteria that are one sum over all nodes, though Spack prints them in its column for reused ones.
# It also adds its last criterion into the one before.
SUMMED_AS = {
    "compiler penalty from reuse": "compiler penalty from reuse",
    "version badness (runtimes)": "version badness (runtimes)",
    "non-preferred targets (runtimes)": "non-preferred targets (runtimes)",
    "providers on edges": "providers on edges",
    "version badness on edges": "version badness on edges",
    "penalty on symmetric duplicates": "version badness on edges",
}


class Verdict(Enum):
    SAME = "identical"
    TIE = "of equal cost"
    DIFFERENT = "different"
    WRONG = "wrong verdicts"
    UNKNOWN = "unanswered by Spack"


def _parameter(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return f"+{name}" if value else f"~{name}"
    if not isinstance(value, list):
        return f"{name}={value}"
    if name in FLAGS:  # their order matters
        return f"{name}='{' '.join(value)}'"
    width = 7 if name == "patches" else None
    return f"{name}={','.join(sorted(str(each)[:width] for each in value))}"


def _traits(node: Node, labels: dict[str, str]) -> Traits:
    """All that a node says, but for its hashes, which each tool computes in its own way."""
    target = node["arch"]["target"]
    traits = [
        f"@{node['version']}",
        f"target={target if isinstance(target, str) else target['name']}",
    ]
    traits += [_parameter(*item) for item in node["parameters"].items() if item[1] != []]
    if node.get("external"):
        traits.append("external")
    for edge in node.get("dependencies", []):
        kinds = sorted(edge["parameters"]["deptypes"]) + sorted(edge["parameters"]["virtuals"])
        traits.append(f"^{labels[edge['hash']]}({','.join(kinds)})")
    return tuple(sorted(traits))


def _by_package(nodes: list[Node]) -> dict[str, Counter[Traits]]:
    # Naming a dependency's version only where it is needed keeps one change to one line.
    copies = Counter(node["name"] for node in nodes)
    labels = {
        node["hash"]: node["name"] + (f"@{node['version']}" if copies[node["name"]] > 1 else "")
        for node in nodes
    }
    packages: dict[str, Counter[Traits]] = defaultdict(Counter)
    for node in nodes:
        packages[node["name"]][_traits(node, labels)] += 1
    return packages


def _side(own: Traits, other: Traits) -> str:
    if not own:
        return "(no such node)"
    shown = [t for t in own if t not in other] if other else [t for t in own if t[0] == "@"]
    return " ".join(shown) or "(nothing more)"


def node_differences(spack: list[Node], weft: list[Node]) -> list[str]:
    theirs, ours = _by_package(spack), _by_package(weft)
    alone = {"spack": set(theirs) - set(ours), "weft": set(ours) - set(theirs)}
    lines = [f"only {who} has: {' '.join(sorted(names))}" for who, names in alone.items() if names]
    return lines + [
        f"{name}: spack {_side(a, b)} | weft {_side(b, a)}"
        for name in sorted(set(theirs) & set(ours))
        for a, b in zip_longest(
            sorted((theirs[name] - ours[name]).elements()),
            sorted((ours[name] - theirs[name]).elements()),
            fillvalue=(),
        )
    ]


def _comparable_costs(answer: Answer) -> dict[str, list[int]]:
    costs: dict[str, list[int]] = {}
    for name, pair in answer.costs.items():
        if name in SUMMED_AS:
            costs.setdefault(SUMMED_AS[name], [0, 0])[0] += sum(pair)
        else:
            costs[name] = pair
    return costs


def cost_table(spack: Answer, weft: Answer) -> list[str]:
    """The criteria that cost either tool anything, as built/reused; `!` marks a difference."""
    rows = []
    both = _comparable_costs(spack), _comparable_costs(weft)
    for name in {**both[0], **both[1]}:
        theirs, ours = (costs.get(name, [0, 0]) for costs in both)
        if any(theirs + ours):
            figures = "spack {:>4}/{:<4} weft {:>4}/{:<4}".format(*theirs, *ours)
            rows.append(f"{' ' if theirs == ours else '!'} {figures} {name}")
    return rows


def _choices(nodes: list[Node]) -> list[Node]:
    """Without flags, patches and edge types. Those follow from the rest, so they cannot be tied."""
    return [
        {
            **node,
            "parameters": {
                k: v for k, v in node["parameters"].items() if k not in {*FLAGS, "patches"}
            },
            "dependencies": [
                {**edge, "parameters": {**edge["parameters"], "deptypes": []}}
                for edge in node.get("dependencies", [])
            ],
        }
        for node in nodes
    ]


def judge(spack: Answer, weft: Answer) -> tuple[Verdict, list[str]]:
    if weft.failure:
        return Verdict.WRONG, [f"weft failed: {weft.failure}"]
    if spack.failure:
        return Verdict.UNKNOWN, [spack.failure]
    if spack.refusal and weft.refusal:
        return Verdict.SAME, []
    if spack.refusal or weft.refusal:
        who = "Spack" if spack.refusal else "weft"
        return Verdict.WRONG, [f"only {who} refuses:", *(spack.refusal + weft.refusal).splitlines()]
    differences = node_differences(spack.nodes, weft.nodes)
    if not differences:
        return Verdict.SAME, []
    costs = cost_table(spack, weft)
    chose_otherwise = node_differences(_choices(spack.nodes), _choices(weft.nodes))
    tie = chose_otherwise and not any(row.startswith("!") for row in costs)
    return Verdict.TIE if tie else Verdict.DIFFERENT, differences + costs

"""Holds what weft reads from every upstream recipe against what Spack reads.

    $SPACK_EXE python tools/conformance/recipes.py WEFT [--keep FOLDER]

It runs inside Spack, whose parser and printer put both sides into one form: a set of lines for each
recipe and kind of directive. FOLDER keeps Spack's side and weft's index for the next run, so empty
it when Spack, the recipes or the host change. Exits with 1 if anything differs.
"""

from __future__ import annotations

import argparse
import functools
import json
import os
import re
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

# By name, so that the type checker does not take weft's own `spack` package for this one.
deptypes, repo, spec = (import_module(f"spack.{name}") for name in ("deptypes", "repo", "spec"))

Reading = dict[str, list[str]]
ORDERED = ("versions", "variants")  # the order of these decides which one wins


def settled(reading: Reading) -> Reading:
    return {kind: each if kind in ORDERED else sorted(set(each)) for kind, each in reading.items()}


def value_text(value: Any) -> str:
    return str(value).lower() if str(value) in ("True", "False") else str(value)


def variant_in_spack(when: Any, variant: Any) -> str:
    values = None
    if variant.values is not None:
        pairs = ((value_text(value), getattr(value, "when", "")) for value in variant.values)
        values = [f"{text} {condition}" for text, condition in pairs if condition is not None]
    default = variant.make_default().values if variant.multi else [variant.default]
    sets = [list(map(value_text, group)) for group in getattr(variant.values, "sets", [])]
    facts = [variant.variant_type.string, list(map(value_text, default)), values, sets]
    return f"{variant.name} when {when}: {facts} sticky={bool(variant.sticky)}"


def read_in_spack(package: Any) -> Reading:
    dependencies = [
        (when, each) for when, named in package.dependencies.items() for each in named.values()
    ]
    return {
        "versions": [
            f"{version} {bool(args.get('preferred'))} {bool(args.get('deprecated'))}"
            for version, args in sorted(package.versions.items(), reverse=True)
        ],
        "variants": [
            variant_in_spack(when, variant)
            for name in package.variant_names()
            for when, variant in package.variant_definitions(name)
        ],
        "dependencies": [
            f"{each.spec} when {when}: {sorted(deptypes.flag_to_tuple(each.depflag))}"
            for when, each in dependencies
        ],
        "conflicts": [
            f"{clash} when {when}"
            for when, group in package.conflicts.items()
            for clash, _ in group
        ],
        "provides": [
            f"{virtual} when {when}"
            for when, group in package.provided.items()
            for virtual in group
        ],
        "provided together": [
            f"{sorted(names)} when {when}"
            for when, group in package.provided_together.items()
            for names in group
        ],
        "requirements": [
            f"{policy} {list(map(str, alternatives))} when {when}"
            for when, group in package.requirements.items()
            for alternatives, policy, _ in group
        ],
        "patches": [
            f"{target} {patch.sha256} when {when}"
            for target, owner in [("", package), *((d.spec.name, d) for _, d in dependencies)]
            for when, group in owner.patches.items()
            for patch in group
        ],
        "extends": list(package.extendees),
        "tags": [tag.lower() for tag in getattr(package, "tags", [])],
    }


@functools.cache
def parsed(text: str) -> Any:
    return spec.Spec(text)


@functools.cache
def printed(text: str) -> str:
    return str(parsed(text))


def variant_in_weft(variant: Any) -> str:
    values = variant["values"] and [f"{v['value']} {printed(v['when'])}" for v in variant["values"]]
    facts = [variant["kind"], variant["default"], values, variant["disjoint_sets"]]
    return f"{variant['name']} when {printed(variant['when'])}: {facts} sticky={variant['sticky']}"


def dependencies_in_weft(directives: Any) -> list[str]:
    """weft keeps each directive; Spack merges those of one name and condition."""
    merged: dict[tuple[str, str], tuple[Any, set[str]]] = {}
    for each in directives:
        wanted = parsed(each["spec"])
        key = (printed(each["when"]), wanted.name)
        types = set(each["types"])
        if key in merged:
            types |= merged[key][1]
            wanted = merged[key][0].copy()
            wanted.constrain(parsed(each["spec"]), deps=False)
        merged[key] = (wanted, types)
    return [f"{each} when {when}: {sorted(types)}" for (when, _), (each, types) in merged.items()]


def read_in_weft(recipe: Any) -> Reading:
    dependencies = recipe["dependencies"]
    return {
        "versions": [
            f"{v['version']} {v['preferred']} {v['deprecated']}" for v in recipe["versions"]
        ],
        "variants": list(map(variant_in_weft, recipe["variants"])),
        "dependencies": dependencies_in_weft(dependencies),
        "conflicts": [
            f"{printed(c['spec'])} when {printed(c['when'])}" for c in recipe["conflicts"]
        ],
        "provides": [
            f"{printed(virtual)} when {printed(each['when'])}"
            for each in recipe["provides"]
            for virtual in each["virtuals"]
        ],
        "provided together": [
            f"{sorted({parsed(v).name for v in each['virtuals']})} when {printed(each['when'])}"
            for each in recipe["provides"]
            if len(each["virtuals"]) > 1
        ],
        "requirements": [
            f"{policy} {list(map(printed, each[policy]))} when {printed(each['when'])}"
            for each in recipe["requirements"]
            for policy in each.keys() & {"one_of", "any_of"}
        ],
        "patches": [
            f"{target} {patch['sha256']} when {printed(patch['when'])}"
            for target, owner in [
                ("", recipe),
                *((parsed(d["spec"]).name, d) for d in dependencies),
            ]
            for patch in owner["patches"]
        ],
        "extends": [parsed(each["spec"]).name for each in dependencies if each["extends"]],
        "tags": recipe["tags"],
    }


def spacks_side(root: Path, kept: Path) -> dict[str, Reading]:
    if not kept.exists():
        with repo.use_repositories(str(root)) as path:
            names = path.all_package_names(include_virtuals=True)
            side = {name: settled(read_in_spack(path.get_pkg_class(name))) for name in names}
        kept.write_text(json.dumps(side))
    return json.loads(kept.read_text())


def wefts_side(weft: str, root: Path, home: Path, expected: list[str]) -> dict[str, Reading]:
    def run(*args: str) -> list[str]:
        env = {**os.environ, "WEFT_HOME": str(home), "WEFT_OFFLINE": "1"}
        return subprocess.check_output([weft, *args], env=env, text=True).splitlines()

    run("repo", "add", str(root))
    names = sorted({*expected, *run("list", "--repo", "builtin")})
    batches = (names[start : start + 1000] for start in range(0, len(names), 1000))
    recipes = (json.loads(line) for batch in batches for line in run("info", "--json", *batch))
    return {recipe["name"]: settled(read_in_weft(recipe)) for recipe in recipes}


def without_padding(kind: str, lines: list[str]) -> list[str]:
    """22.04 and 22.4 are one version, and Spack prints either at the end of a range."""
    if kind in ORDERED:
        return lines
    return sorted({re.sub(r"(?<=\d\.)0(?=\d)", "", line) for line in lines})


def differences(theirs: Reading, ours: Reading) -> list[str]:
    found = []
    for kind in {**theirs, **ours}:
        left, right = (without_padding(kind, side.get(kind, [])) for side in (theirs, ours))
        if left != right:
            lines = [f"only Spack: {line}" for line in left if line not in right]
            lines += [f"only weft:  {line}" for line in right if line not in left]
            found += [f"{kind}: {line}" for line in lines or ["in another order"]]
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weft")
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if not os.environ.get("SPACK_PACKAGES"):
        parser.error("SPACK_PACKAGES must name a checkout of spack-packages")
    root = Path(os.environ["SPACK_PACKAGES"]).resolve() / "repos/spack_repo/builtin"
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        theirs = spacks_side(root, folder / "spack-recipes.json")
        ours = wefts_side(options.weft, root, folder, list(theirs))

    names = sorted({*theirs, *ours})
    equal = 0
    for name in names:
        found = differences(theirs.get(name, {}), ours.get(name, {}))
        equal += not found
        for line in found:
            print(f"{name}: {line}")
    facts = sum(len(lines) for reading in theirs.values() for lines in reading.values())
    print(f"{equal} of {len(names)} recipes are read alike ({facts} facts)")
    return 0 if equal == len(names) else 1


if __name__ == "__main__":
    sys.exit(main())

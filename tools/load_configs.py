#!/usr/bin/env python3
"""load_configs.py WEFT FOLDER [--spack SPACK]: loads every config file and environment below
FOLDER, each by itself and offline, and counts the keys that weft does not act on.

With --spack, what weft read is compared with what Spack's YAML loader reads. A variable that a file
uses is given a value, and an absolute include is looked for below FOLDER, in a folder that its path
names.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

# Run by `spack python`. Numbers are left as they are written, as weft leaves them.
SPACK_READER = """
import json, sys
from spack.vendor.ruamel.yaml import YAML
yaml = YAML(typ="safe", pure=True)
for tag in ("int", "float", "timestamp", "python/unicode"):
    yaml.constructor.add_constructor("tag:yaml.org,2002:" + tag, lambda _, node: node.value)
read = {}
for file in sys.argv[1:]:
    try:
        read[file] = yaml.load(open(file, encoding="utf-8"))
    except Exception:
        pass
print(json.dumps(read))
"""

# What weft rewrites in today's form.
LEGACY = ("install_tree", "compiler", "paths", "modules")


def differences(ours: Any, theirs: Any, path: tuple[str, ...] = ()) -> list[str]:
    """Where something that Spack reads is missing or different in weft's reading."""
    if ours == theirs or (not ours and theirs in (None, {}, [])):
        return []
    if isinstance(ours, dict) and isinstance(theirs, dict):
        found = []
        for written, value in theirs.items():
            key = written if written in ours else written.rstrip(":")
            rewritten = path and key in LEGACY and type(ours.get(key)) is not type(value)
            if not rewritten:
                found += differences(ours.get(key), value, (*path, key))
        return found
    if isinstance(ours, list) and isinstance(theirs, list):
        extended = path[:1] == ("packages",) and path[-1] in ("version", "c", "cxx", "fortran")
        if len(ours) == len(theirs) or (extended and len(ours) > len(theirs)):
            return [each for pair in zip(ours, theirs) for each in differences(*pair, path)]
    return [":".join(path)]


def load(weft: str, file: Path, top: Path, home: Path) -> subprocess.CompletedProcess[str]:
    text = file.read_text(errors="replace")
    env = {name: f"/unset/{name}" for name in re.findall(r"\$\{?([A-Z_][A-Z0-9_]*)", text)}
    env.update(os.environ, WEFT_HOME=str(home), WEFT_OFFLINE="1")

    def nearby(include: re.Match[str]) -> str:
        wanted = Path(include[2])
        for found in sorted(top.rglob(wanted.name)):
            if found.parent.name in wanted.parts:
                return f"{include[1]}{found}"
        return include[0]

    moved = re.sub(r"(- )(/\S+\.yaml)", nearby, text)
    if moved != text:
        file = home / file.name
        file.write_text(moved)
    if file.name == "spack.yaml":
        command = ["-e", str(file.parent), "config", "--scope", "env"]
    else:
        (home / "config").mkdir()
        entry = {"name": "site", "path": str(file)}
        (home / "config/include.yaml").write_text(json.dumps({"include": [entry]}))
        command = ["config", "--scope", "site"]
    return subprocess.run(
        [weft, *command, "get", "--json"], env=env, capture_output=True, text=True
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weft")
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--spack", help="the program to compare with")
    args = parser.parse_args()

    sections = subprocess.check_output([args.weft, "config", "list"], text=True).split()
    files = sorted(f for f in args.folder.rglob("*.yaml") if f.stem in (*sections, "spack"))
    theirs = {}
    if args.spack:
        with tempfile.NamedTemporaryFile("w", suffix=".py") as script:
            print(SPACK_READER, file=script, flush=True)
            theirs = json.loads(
                subprocess.check_output([args.spack, "python", script.name, *files])
            )

    ignored: Counter[str] = Counter()
    loaded = misread = 0
    for file in files:
        with tempfile.TemporaryDirectory() as home:
            result = load(args.weft, file, args.folder, Path(home))
        if result.returncode != 0:
            also = " (nor by Spack's loader)" if args.spack and str(file) not in theirs else ""
            why = result.stderr.partition("error: ")[2].partition("\n")[0]
            print(f"not loaded{also}: {file.relative_to(args.folder)}: {why}")
            continue
        loaded += 1
        for keys in set(re.findall(r"weft ignores (.*)", result.stderr)):
            ignored.update(
                ["a Spack upstream"] if "upstream" in keys else re.findall("'(.*?)'", keys)
            )
        if args.spack:
            read = theirs.get(str(file), {"config": "Spack's loader refuses this file"}) or {}
            read = read.get("spack", read)
            read = {k: v for k, v in read.items() if k.rstrip(":") in sections and k != "include"}
            if wrong := differences(json.loads(result.stdout), read):
                misread += 1
                print(f"read differently: {file.relative_to(args.folder)}: {', '.join(wrong)}")
    print(f"{loaded} of {len(files)} files load" + (f", {misread} misread" if args.spack else ""))
    print("not acted on:", ", ".join(f"{key} ({n})" for key, n in ignored.most_common()))
    return 1 if misread else 0


if __name__ == "__main__":
    sys.exit(main())

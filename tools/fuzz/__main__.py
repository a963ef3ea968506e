"""Builds the fuzzers of fuzz/ under ASan and UBSan, and runs each in turn.

A target's dictionary is the literal texts in its parser's source. Corpora, logs and findings are
kept in build-asan/fuzz/.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[0] = str(ROOT / "tools")

from fuzz.seeds import seeds  # noqa: E402

WORK = ROOT / "build-asan/fuzz"

#: For each target, its longest input and the sources that its dictionary comes from.
TARGETS = {
    "specs": (256, "spec/parse.cpp spec/scanner.cpp spec/names.cpp"),
    "versions": (256, "spec/version*.cpp"),
    "recipe_index": (32768, "spec/parse.cpp"),
    "store_index": (1024, "spec/format.cpp spec/json_write.cpp"),
    "graphs": (4096, "spec/json_*.cpp spec/database.cpp spec/node_table.cpp env/lock.cpp"),
    "wrapper": (1024, "cc/*.cpp"),
    "relocation": (16384, "cache/relocate.cpp"),
}


def dictionary(patterns: str) -> str:
    files = [file for pattern in patterns.split() for file in (ROOT / "src").glob(pattern)]
    text = "".join(re.sub("#include.*", "", file.read_text()) for file in files)
    return "\n".join(sorted(set(re.findall(r'"[\w.,=:+-]{1,32}"', text))))


def run(target: str, seconds: int) -> bool:
    longest, sources = TARGETS[target]
    words, log = WORK / f"{target}.dict", WORK / f"{target}.log"
    words.write_text(dictionary(sources))
    options = {
        "max_total_time": seconds,
        "max_len": longest,
        "timeout": 5,
        "rss_limit_mb": 2048,
        "dict": words,
        "artifact_prefix": WORK / f"{target}-",
    }
    command = [str(WORK / f"fuzz-{target}"), str(WORK / "corpus" / target)]
    command += [f"-{name}={value}" for name, value in options.items()]
    with log.open("w") as output:
        status = subprocess.run(command, stderr=output).returncode
    text = log.read_text(errors="replace")
    if status != 0:
        causes = re.findall(
            r"^(?:.*ERROR: |.*what\(\)|.*runtime error|artifact_prefix).*", text, re.M
        )
        print(f"{target}: FAILED, see {log}", *causes, sep="\n", flush=True)
    elif done := re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", text):
        print(f"{target}: no finding in {int(done[1]):,} runs; {done[2]} edges", flush=True)
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; by default, all")
    parser.add_argument("--seconds", type=int, default=120, help="for each (%(default)s)")
    parser.add_argument("--weft", default=str(ROOT / "weft"), help="the one that makes seeds")
    args = parser.parse_args()
    if unknown := set(args.targets) - set(TARGETS):
        parser.error(f"there is no target {', '.join(sorted(unknown))}")

    for step in (["--preset", "asan"], ["--build", "--preset", "asan", "--target", "fuzz"]):
        subprocess.run(["cmake", *step], cwd=ROOT, check=True, stdout=sys.stderr)
    for number, (target, seed) in enumerate(seeds(args.weft)):
        (folder := WORK / "corpus" / target).mkdir(parents=True, exist_ok=True)
        (folder / f"seed-{number}").write_bytes(seed)
    results = [run(target, args.seconds) for target in args.targets or TARGETS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())

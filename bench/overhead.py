#!/usr/bin/env python3
"""What weft adds to builds, and how well it fills the cores. The packages are made up here.

`configure` needs autoconf. With SPACK_EXE, SPACK_PACKAGES and --mirror it also times Spack, and
both tools then use upstream's build systems.
"""

from __future__ import annotations

import argparse
import hashlib
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Program, Report, parser
from workshop import JOBS, Cost, Workshop, beside_spack, cost

CHECKS = 100  # of each of three kinds
IDLE_PACKAGES = 200

# It keeps a core busy, and notes when.
JOB = """start=$EPOCHREALTIME
for ((i = 0; i < $1; i++)); do :; done
echo "$start $EPOCHREALTIME" >>"${0%/*}/spans"
"""


def configure_heavy_archive(folder: Path) -> Path:
    source = folder / "heavy-1"
    source.mkdir()
    headers = ("stdio", "math", "errno", "signal")
    checks = (
        f"AC_CHECK_HEADERS([absent{n}.h])\nAC_CHECK_FUNCS([absent{n}])\n"
        f"AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <{headers[n % 4]}.h>], [return {n};])])\n"
        for n in range(CHECKS)
    )
    (source / "configure.ac").write_text(
        f"AC_INIT([heavy], [1])\nAC_PROG_CC\n{''.join(checks)}"
        "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n"
    )
    (source / "Makefile.in").write_text(
        "heavy: heavy.c\n\t@CC@ @CFLAGS@ -o $@ $<\ninstall:\n\tinstall -Dt @prefix@/bin heavy\n"
    )
    (source / "heavy.c").write_text("int main(void) { return 0; }\n")
    subprocess.run(["autoconf"], cwd=source, check=True)
    shutil.rmtree(source / "autom4te.cache")
    return Path(shutil.make_archive(str(source), "gztar", folder, source.name))


def configure(args: argparse.Namespace, shop: Workshop, report: Report) -> None:
    archive = configure_heavy_archive(shop.folder)
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    shop.add(
        "heavy",
        f'version("1", sha256="{digest}", url="{archive.as_uri()}")',
        'depends_on("c", type="build")',
        base="autotools.AutotoolsPackage",
    )
    tools = beside_spack(args, shop, args.mirror) if args.mirror else {"weft": shop.weft}
    spec = shop.folder / "spec.json"
    solve = tools["weft"]("spec", "--json", "heavy", "%gcc")
    spec.write_bytes(subprocess.check_output(solve.words, env=solve.env))

    script = f"""mkdir "$1/hand"; cd "$1/hand"; tar xf "$2"; cd heavy-1
        ./configure --prefix="$1/hand/prefix"; make -j{JOBS}; make install; rm -r "$1/hand"
    """
    by_hand = Program(["sh", "-ec", script, "sh", shop.folder, archive], os.environ)
    rivals = {"by hand": by_hand(CC=str(shutil.which("gcc", path=os.defpath)))}
    for name, tool in tools.items():
        install = tool("install", f"-j{JOBS}", *(["--no-cache"] if name == "Spack" else []))
        install("--only", "dependencies", spec).succeed()
        rivals[name] = install(spec)

    costs: dict[str, list[Cost]] = {name: [] for name in rivals}
    for run in range(args.runs):
        for name in list(rivals)[:: -1 if run % 2 else 1]:  # so that a drift favours none
            costs[name].append(cost(rivals[name]))
            if name in tools:
                tools[name]("uninstall", "-y", "heavy").succeed()

    for kind, clock in enumerate(Cost._fields):
        base = [each[kind] for each in costs["by hand"]]
        print(f"configure by hand, {clock}: {min(base):.2f} to {max(base):.2f} s")
        for name in tools:
            ratios = [each[kind] / its_base for each, its_base in zip(costs[name], base)]
            what = f"  {name}, over that ({min(ratios):.2f} to {max(ratios):.2f})"
            if name == "weft":
                report.figure(what, statistics.median(ratios), "x", 1.05)
            else:
                print(f"{what:<48} {statistics.median(ratios):>9.2f} x")


def idle(args: argparse.Namespace, shop: Workshop, report: Report) -> None:
    """A binary tree, so that most have dependencies to set up and few have many."""
    for n in range(1, IDLE_PACKAGES + 1):
        shop.add_script(f"p{n}", [f"p{m}" for m in (2 * n, 2 * n + 1) if m <= IDLE_PACKAGES])
    for clock, seconds in shop.install("p1")._asdict().items():
        what = f"each of {IDLE_PACKAGES} that do nothing, {clock}"
        report.figure(what, seconds / IDLE_PACKAGES * 1e3, "ms", 50)


def wide(shop: Workshop, report: Report, tool: str) -> None:
    """Two layers of packages, with one to eight jobs each, of several lengths."""
    (shop.folder / "job").write_text(JOB)
    width = 6 * JOBS
    for n in range(2 * width):
        jobs = {f"j{m}": f"bash {shop.folder}/job {40_000 * (1 + m % 3)}" for m in range(1 + n % 8)}
        if tool == "make":
            text = f"all: {' '.join(jobs)}\n" + "".join(f"{j}: ; {c}\n" for j, c in jobs.items())
        else:
            text = "".join(f"rule {j}\n command = {c}\nbuild {j}: {j}\n" for j, c in jobs.items())
        (file := shop.folder / f"{n}.{tool}").write_text(text)
        needs = ["gmake" if tool == "make" else tool, *([f"p{n - width}"] if n >= width else [])]
        shop.add_script(f"p{n}", needs, f'{tool}("-f", "{file}")')
    shop.add_script("top", [f"p{n}" for n in range(width, 2 * width)])
    wall, cpu = shop.install("top")

    times = list(map(float, (shop.folder / "spans").read_text().replace(",", ".").split()))
    changes = sorted(zip(times, itertools.cycle((1, -1))))
    most = max(itertools.accumulate(change for _, change in changes))
    in_jobs = sum(times[1::2]) - sum(times[::2])
    report.figure(f"a wide graph of {tool}: cores busy", cpu / wall / JOBS * 100, "%", 90, True)
    print(f"{'  slots that held a job':<48} {in_jobs / wall / JOBS * 100:>9.2f} %")
    report.figure(f"  most jobs at once, with -j{JOBS}", most, "", JOBS + 1)


PARTS = {
    "configure": configure,
    "idle": idle,
    "make": lambda _, shop, report: wide(shop, report, "make"),
    "ninja": lambda _, shop, report: wide(shop, report, "ninja"),
}


def main() -> int:
    arguments = parser(__doc__)
    arguments.set_defaults(runs=3)
    arguments.add_argument("--only", choices=PARTS, action="append", help="run just these parts")
    arguments.add_argument(
        "--mirror", type=Path, help="a folder with compiler-wrapper's source, for Spack"
    )
    args = arguments.parse_args()
    args.home.mkdir(parents=True, exist_ok=True)
    report = Report()
    for part in args.only or PARTS:
        with tempfile.TemporaryDirectory(dir=args.home) as folder:
            PARTS[part](args, Workshop(args, Path(folder).resolve()), report)
    return report.status


if __name__ == "__main__":
    sys.exit(main())

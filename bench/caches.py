#!/usr/bin/env python3
"""Installing 50 packages from one signed cache into an empty store, by weft and by Spack.

Needs SPACK_EXE and SPACK_PACKAGES. The packages are made up here: each has a shared library that
links up to three others and names its prefix, a pkg-config file, and a copy of --payload.
"""

from __future__ import annotations

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Report, parser, write_scope
from workshop import JOBS, Workshop, beside_spack

COUNT = 50

INSTALL = """def install(self, spec, prefix):
        install_tree({payload!r}, prefix.include)
        mkdirp(prefix.lib.pkgconfig)
        with open("a.c", "w") as file:
            file.write(f'const char *{{self.name}} = "{{prefix}}/share/data";')
        links = ["-Wl,--no-as-needed", *(f"-l{{name}}" for name in {needs!r})]
        library = prefix.lib.join(f"lib{{self.name}}.so")
        Executable(spack_cc)("-shared", "-fPIC", "a.c", *links, "-o", library)
        with open(prefix.lib.pkgconfig.join("a.pc"), "w") as file:
            file.write(f"prefix={{prefix}}")"""


def add_packages(shop: Workshop, payload: Path) -> str:
    """Returns the one that needs all the rest. With the compiler's runtime, they are COUNT."""
    chance = random.Random(1)
    names = [f"part{number}" for number in range(COUNT - 1)]
    unused: set[str] = set()
    for number, name in enumerate(names):
        needs = (
            sorted(unused) if name == names[-1] else chance.sample(names[:number], min(number, 3))
        )
        unused = unused - set(needs) | {name}
        shop.add(
            name,
            "has_code = False",
            'version("1")',
            'depends_on("c", type="build")',
            *(f'depends_on("{need}")' for need in needs),
            INSTALL.format(payload=str(payload), needs=needs),
        )
    return names[-1]


def measure(folder: Path) -> int:
    arguments = parser(__doc__)
    arguments.add_argument("--payload", type=Path, default=Path("/usr/include/openssl"))
    arguments.set_defaults(runs=3)
    args = arguments.parse_args()
    shop, cache, keys = Workshop(args, folder), folder / "cache", str(folder / "keys")
    top = add_packages(shop, args.payload)
    tools = {
        name: tool(WEFT_GNUPGHOME=keys, SPACK_GNUPGHOME=keys)
        for name, tool in beside_spack(args, shop, cache).items()
    }
    # Spack looks for gpg only if it may bootstrap. With no sources, it can download nothing.
    bootstrap = {"enable": True, "root": str(folder / "bootstrap"), "sources": [], "trusted": {}}
    tools["Spack"] = tools["Spack"]("-C", write_scope(folder / "gpg", {"bootstrap:": bootstrap}))
    padded = {"install_tree": {"root": str(folder / "builder"), "padded_length": 128}}
    builder = tools["weft"]("-C", write_scope(folder / "padded", {"config": padded}))
    builder("install", f"{top} %gcc").succeed()
    builder("gpg", "create", "Bench", "bench@localhost").succeed()
    builder("buildcache", "push", "--update-index", "bench", top).succeed()
    subprocess.run(["gpgconf", "--homedir", keys, "--kill", "gpg-agent"], check=True)
    solve = builder("spec", "--json", f"{top} %gcc")
    (folder / "spec.json").write_bytes(subprocess.check_output(solve.words, env=solve.env))

    report = Report()
    for what, wanted in (("a spec.json", f"{folder}/spec.json"), ("a name", top)):
        times: dict[str, list[float]] = {name: [] for name in tools}
        for _ in range(args.runs + 1):
            for name, tool in tools.items():
                shutil.rmtree(store := folder / name / "store", ignore_errors=True)
                os.sync()  # or each would write out what the other left in memory
                times[name].append(tool("install", "--cache-only", f"-j{JOBS}", wanted).seconds())
                if len(list(store.glob("linux-*/*/lib*"))) < COUNT:
                    sys.exit(f"error: {name} installed fewer than {COUNT} packages")
        ours, theirs = (statistics.median(times[name][1:]) for name in ("weft", "Spack"))
        print(f"from {what}: weft {ours:.2f} s, Spack {theirs:.1f} s")
        report.figure(f"Spack's time over weft's, from {what}", theirs / ours, "x", 10, least=True)
    return report.status


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(measure(Path(scratch)))

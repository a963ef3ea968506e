#!/usr/bin/env python3
"""Makes the next archive of tests/formats: all that this weft stores, for later ones to open.

Run it when a stored format changes, and never change or remove an archive that is there.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FORMATS = ROOT / "tests/formats"

RECIPE = """from spack.package import *


class {title}(Package):
    has_code = False
    version("1.10")
    variant("fast", default=True)
    {needs}

    def install(self, spec, prefix):
        mkdirp(prefix.bin)
        with open(prefix.bin.join(self.name), "w") as file:
            file.write(f"#!/bin/sh\\necho {{prefix}}\\n")
        set_executable(prefix.bin.join(self.name))

    def setup_run_environment(self, env):
        env.set("{title}_HOME", self.prefix)

    def test_runs(self):
        Executable(self.prefix.bin.join(self.name))()
"""
NEEDS = {"vendor": "", "lib": 'depends_on("vendor")', "app": 'depends_on("lib", type="run")'}
SETTINGS = {
    "repos": {"old": "../spack_repo/old"},
    "packages": {"vendor": {"externals": [{"spec": "vendor@1.10", "prefix": "/usr"}]}},
    "config": {"install_tree": {"projections": {"app": "apps/{name}-{version}"}}},
}


def lay_out(home: Path) -> None:
    repo = home / "spack_repo/old"
    for name, needs in NEEDS.items():
        (repo / "packages" / name).mkdir(parents=True)
        text = RECIPE.format(title=name.capitalize(), needs=needs)
        (repo / "packages" / name / "package.py").write_text(text)
    (repo / "repo.yaml").write_text("repo: {namespace: old, api: v2.2}\n")
    (home / "config").mkdir()
    for section, body in SETTINGS.items():
        (home / f"config/{section}.yaml").write_text(json.dumps({section: body}))
    (home / "stack").mkdir()
    (home / "stack/spack.yaml").write_text("spack: {specs: [app], view: true}\n")


def fill(home: Path, program: Path) -> None:
    def weft(*words: str | Path, check: bool = True) -> bool:
        env = {**os.environ, "WEFT_HOME": str(home), "WEFT_OFFLINE": "1"}
        return subprocess.run([program, *words], env=env, check=check).returncode == 0

    weft("-e", home / "stack", "install")
    weft("test", "run", "--alias", "old", "app")
    if weft("gpg", "create", "Fixture", "fixture@localhost", check=False):  # not in the first weft
        weft("buildcache", "push", "--update-index", home / "binaries", "app")
        subprocess.run(["gpgconf", "--homedir", home / "gpg", "--kill", "gpg-agent"], check=True)
    for folder in ("cache", "stage", "gpg"):
        shutil.rmtree(home / folder, ignore_errors=True)


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft", type=Path, default=ROOT / "build/bin/weft")
    program = parser.parse_args().weft.resolve()
    FORMATS.mkdir(exist_ok=True)
    file = FORMATS / f"{len(list(FORMATS.glob('*.tar.gz'))) + 1}.tar.gz"
    with tempfile.TemporaryDirectory(prefix="weft-formats-") as folder:
        lay_out(Path(folder))
        fill(Path(folder), program)
        with tarfile.open(file, "x:gz") as archive:
            archive.add(folder, ".", filter=anonymous)
    print(file)


if __name__ == "__main__":
    main()

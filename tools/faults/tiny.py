"""A site with a few tiny packages, whose files are known without asking weft."""

from __future__ import annotations

import hashlib
import io
import itertools
import json
import os
import shutil
import string
import subprocess
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

# What each needs to run. `app` is also built with `tool`, and `base` has a source archive.
NEEDS: dict[str, list[str]] = {
    "base": [],
    "lib": ["base"],
    "app": ["lib"],
    "tool": [],
    "other": ["base"],
}
FILES = ("bin/{}", "lib/{}.txt", "share/{}/first", "share/{}/last")

RECIPE = """\
import os

from spack.package import *


class {title}(Package):
{directives}

    def install(self, spec, prefix):
        env = dict(os.environ, FAULTS_IN_BUILD="1", LD_PRELOAD=os.environ.get("FAULTS_SHIM", ""))
        needed = [each.prefix.bin.join(each.name) for each in spec.dependencies()]
        which("sh")("-ec", {script!r}, spec.name, prefix, spec.dag_hash(), *needed, env=env)

    def setup_run_environment(self, env):
        env.set("{title}_HOME", self.prefix)
"""
# $0 is the name, $1 the prefix, $2 the hash, and the rest are files of its dependencies.
SCRIPT = """
prefix=$1; hash=$2; shift 2
note() {{ echo "$1 $0" >> "${{BUILD_NOTES:-/dev/null}}"; }}
note began
test -d "$prefix/../.replaced-$hash" || note anew
mkdir -p "$prefix/bin" "$prefix/lib" "$prefix/share/$0"
for file in {files}; do echo "$0 $prefix ${{EDITION:-1}}" > "$prefix/$file"; done
eval "$MEANWHILE"
for file; do test -s "$file" || note robbed; done
note ended
"""

GROUP = "users"
FIRST_UID = 61000
LAYOUTS: dict[str, dict[str, Any]] = {
    "usual": {},
    "projected": {"projections": {"all": "{name}/{version}"}},
}


class BrokenPromise(Exception):
    pass


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise BrokenPromise(complaint)


def needs_of(name: str) -> list[str]:
    """A number after the name says which copy of the family it is of."""
    kind = name.rstrip(string.digits)
    return [each + name.removeprefix(kind) for each in NEEDS[kind]]


def write_recipes(top: Path, families: Iterable[str] = ("",)) -> Path:
    """Gives the repository."""
    top.mkdir(parents=True)
    archive = top / "base-1.0.tar.gz"
    with tarfile.open(archive, "w:gz") as tar:
        entry = tarfile.TarInfo("base-1.0/README")
        entry.size = 5
        tar.addfile(entry, io.BytesIO(b"base\n"))
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()

    repo = top / "spack_repo/tiny"
    for kind, family in itertools.product(NEEDS, families):
        name = f"{kind}{family}"
        lines = ["has_code = False", 'version("1.0")']
        if kind == "base":
            lines = [f'version("1.0", sha256="{digest}", url="{archive.as_uri()}")']
        lines += [f'depends_on("{each}", type=("link", "run"))' for each in needs_of(name)]
        lines += [f'depends_on("tool{family}", type="build")'] if kind == "app" else []
        (repo / "packages" / name).mkdir(parents=True)
        (repo / "packages" / name / "package.py").write_text(
            RECIPE.format(
                title=name.title(),
                directives="\n".join("    " + line for line in lines),
                script=SCRIPT.format(files=" ".join(FILES).replace("{}", "$0")),
            )
        )
    (repo / "repo.yaml").write_text("repo:\n  namespace: tiny\n  api: v2.2\n")
    return repo


class Site:
    """One user's weft. All that it writes is below `home`, unless the store is `shared`."""

    def __init__(self, weft: Path, home: Path, user: dict[str, Any] | None = None) -> None:
        self.weft, self.home = weft, home
        self.user = user or {}  # for Popen
        self.env = {
            "PATH": os.defpath,
            "HOME": str(home),
            "WEFT_HOME": str(home),
            "WEFT_OFFLINE": "1",
            "WEFT_SYSFS": str(home / "sys"),
            "TMPDIR": str(home / "tmp"),
        }

    def configure(self, repo: Path, layout: str, shared: Path | None = None) -> None:
        top = shared or self.home
        modules = {
            "enable": ["tcl"],
            "roots": {"tcl": str(top / "modules")},
            "tcl": {"defaults": ["lib"]},
        }
        rights = {"write": "group", **({"group": GROUP} if shared else {})}
        sections: dict[str, object] = {
            "config": {
                "install_tree": {"root": str(top / "store"), **LAYOUTS[layout]},
                "build_stage": [str(self.home / "tmp/stage")],
                "misc_cache": str(self.home / "misc"),
                "source_cache": str(self.home / "downloads"),
            },
            "modules": {"default": modules},
            "packages": {"all": {"permissions": rights}} if shared or layout != "usual" else {},
        }
        (self.home / "tmp").mkdir(parents=True)
        (self.home / "config").mkdir()
        for name, body in sections.items():
            (self.home / f"config/{name}.yaml").write_text(json.dumps({name: body}))
        (self.home / "config/repos.yaml").write_text(f"repos:: {json.dumps({'tiny': str(repo)})}")

    def start(self, command: str, **env: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [str(self.weft), *command.split()],
            env={**self.env, **env},
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **self.user,
        )

    def attempt(self, command: str, **env: str) -> subprocess.CompletedProcess[str]:
        with self.start(command, **env) as process:
            try:
                out, err = process.communicate(timeout=300)
            except subprocess.TimeoutExpired:
                process.kill()
                raise BrokenPromise(f"`{command}` hangs") from None
        return subprocess.CompletedProcess(command, process.returncode, out, err)

    def run(self, command: str, **env: str) -> str:
        result = self.attempt(command, **env)
        require(result.returncode == 0, f"`{command}` fails: {result.stderr}")
        return result.stdout

    def installs(self, flags: str = "") -> dict[str, Path]:
        pairs = (
            line.split("=")
            for line in self.run(f"find {flags} --format {{name}}={{prefix}}").split()
        )
        return {name: Path(prefix) for name, prefix in pairs}


def member(weft: Path, home: Path, number: int, repo: Path, layout: str, shared: Path) -> Site:
    """A user, with no account, who has GROUP in common with the others. Only root can be one."""
    uid = FIRST_UID + number
    user = {"user": uid, "group": uid, "extra_groups": [GROUP], "umask": 0o022}
    site = Site(weft, home, user)
    site.configure(repo, layout, shared)
    subprocess.run(["chown", "-R", f"{uid}:{uid}", home], check=True)
    return site


def make_shared(folder: Path) -> Path:
    folder.mkdir()
    shutil.chown(folder, group=GROUP)
    folder.chmod(0o2775)
    return folder


def require_whole(installs: dict[str, Path]) -> None:
    """Each has all its files, from one build, and what it needs to run."""
    for name, prefix in installs.items():
        files = [prefix / file.format(name) for file in FILES]
        require(all(map(Path.is_file, files)), f"{name} is listed, and lacks files")
        texts = {file.read_text() for file in files}
        is_whole = len(texts) == 1 and texts.pop().startswith(f"{name} {prefix} ")
        require(is_whole, f"{name} is listed, and its files are not those of one build")
        require(set(needs_of(name)) <= set(installs), f"{name} is listed without its dependencies")

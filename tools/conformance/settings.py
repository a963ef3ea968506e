"""The settings under which both tools are asked: this host's compilers, and nothing installed."""

from __future__ import annotations

import hashlib
import json
import os
import platform
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A section's name, ending in ":" if it replaces the scopes below, and its contents.
Sections = dict[str, Any]


def write_scope(folder: Path, sections: Sections) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for key, body in sections.items():
        (folder / f"{key.rstrip(':')}.yaml").write_text(f"{key}: {json.dumps(body)}\n")
    return folder


def _path_in(variable: str) -> Path:
    if not os.environ.get(variable):
        raise SystemExit(f"error: {variable} is not set")
    return Path(os.environ[variable]).resolve()


def upstream_recipes() -> Path:
    return _path_in("SPACK_PACKAGES") / "repos/spack_repo/builtin"


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()


def _locate(**programs: str) -> dict[str, str]:
    """Prefer the system's programs to whatever shadows them, such as ccache's links."""
    search = os.pathsep.join(["/usr/bin", os.environ.get("PATH", "")])
    found = {language: shutil.which(name, path=search) for language, name in programs.items()}
    return {language: path for language, path in found.items() if path}


def _external(spec: str, compilers: dict[str, str]) -> dict[str, Any]:
    prefix = str(Path(compilers["c"]).parents[1])
    entry = {"spec": spec, "prefix": prefix, "extra_attributes": {"compilers": compilers}}
    return {"externals": [entry]}


def _packages() -> dict[str, Any]:
    packages: dict[str, Any] = {}
    if platform.machine() == "x86_64":
        packages["all"] = {"target": ["x86_64_v3"]}
    gnu = _locate(c="gcc", cxx="g++", fortran="gfortran")
    if "c" not in gnu:
        raise SystemExit("error: gcc is not on PATH")
    languages = ",".join(name.replace("cxx", "c++") for name in gnu)
    version = _output(gnu["c"], "-dumpfullversion")
    packages["gcc"] = _external(f"gcc@{version} languages:='{languages}'", gnu)
    clang = _locate(c="clang", cxx="clang++")
    if "c" in clang:
        version = _output(clang["c"], "-dumpversion")
        packages["llvm"] = _external(f"llvm@{version}+clang~flang+lld~lldb", clang)
    return packages


@dataclass(frozen=True)
class Site:
    """A folder in the cache, named after all that Spack's answers depend on."""

    folder: Path
    spack: Path

    @classmethod
    def create(cls, cache: Path) -> Site:
        spack, recipes = _path_in("SPACK_EXE"), upstream_recipes()
        shared: Sections = {
            "packages": _packages(),
            "concretizer": {"targets": {"granularity": "generic"}},
            "repos:": {"builtin": str(recipes)},
            "mirrors:": {},
        }
        commits = [_output("git", "-C", at, "rev-parse", "HEAD") for at in (spack.parent, recipes)]
        key = hashlib.sha256(json.dumps([shared, commits]).encode()).hexdigest()[:12]
        site = cls(cache.resolve() / key, spack)
        if not site.scope.exists():
            for_spack: Sections = {
                "bootstrap": {"enable": False},
                "concretizer": {"concretization_cache": {"enable": False}},
                "config": {"install_tree": {"root": str(site.folder / "empty-store")}},
            }
            write_scope(site.folder / "spack-only", for_spack)
            write_scope(site.scope, shared)
        return site

    @property
    def scope(self) -> Path:
        return self.folder / "site"

    def spack_command(self) -> list[str]:
        return [str(self.spack), "-C", str(self.scope), "-C", str(self.folder / "spack-only")]

    def spack_environment(self) -> dict[str, str]:
        cache = {"SPACK_USER_CACHE_PATH": str(self.folder / "spack-cache")}
        return {**cache, **os.environ, "SPACK_DISABLE_LOCAL_CONFIG": "1"}

    def weft_environment(self) -> dict[str, str]:
        return {**os.environ, "WEFT_HOME": str(self.folder / "weft-home"), "WEFT_OFFLINE": "1"}

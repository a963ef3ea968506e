"""A folder in which both tools build: their settings, their stores and their logs."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from builds import host, prefixes
from builds.draw import Tarball
from builds.outcome import Fate, Outcome, first_error, sort_by_spack, sort_install
from conformance.settings import Site, upstream_recipes, write_scope

Done = subprocess.CompletedProcess[str]


def _run(words: list[str | Path], env: dict[str, str], seconds: int) -> Done:
    """Through timeout(1), whose signal lets either tool end its builds."""
    return subprocess.run(
        ["timeout", str(seconds), *words],
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )


_OUT_OF_TIME = 124
# Spack cannot be told to stay offline, and some builds download things of their own.
_NO_NETWORK = ("unshare", "--net", "--map-current-user")


class Workshop:
    def __init__(self, folder: Path, weft: Path, seconds: int) -> None:
        self.folder, self.program, self.seconds = folder.resolve(), weft.resolve(), seconds
        self.logs = self.folder / "logs"
        self.logs.mkdir(parents=True, exist_ok=True)

    def weft(self, *words: str | Path, inside: tuple[str, ...] = ()) -> Done:
        env = {**os.environ, "WEFT_HOME": str(self.folder / "weft"), "WEFT_OFFLINE": "1"}
        return _run([*inside, self.program, "-C", self.folder / "site", *words], env, self.seconds)

    def configure(self, suites: list[str]) -> set[str]:
        """Writes the settings, and gives the packages that the host stands in for."""
        versions = host.installed_versions()
        present = [each for each in host.stand_ins() if each.debian in versions]
        if absent := sorted({each.debian for each in host.stand_ins()} - {*versions}):
            print("more will build after: apt-get install", *absent, file=sys.stderr)
        sections = {
            "repos:": {"builtin": str(upstream_recipes())},
            "packages": host.packages_section(present, versions),
            "concretizer": {"prefer_at_hand": True},
            "config": {
                "source_archive": {"suites": suites, "components": ["main", "contrib", "non-free"]},
                "install_tree": {"root": str(self.folder / "weft-store")},
                "source_cache": str(self.folder / "sources"),
            },
        }
        write_scope(self.folder / "site", sections)
        detected = ["gcc", *(each.name for each in present if each.is_detected)]
        found = self.weft("external", "find", "--path", "/usr", *detected)
        if found.returncode != 0:
            raise SystemExit(found.stderr)
        return {each.name for each in present}

    def spec_file(self, tarball: Tarball) -> Path:
        return self.logs / f"{tarball.package}.json"

    def solve(self, tarball: Tarball) -> list[dict[str, Any]] | Outcome:
        """The graph's nodes, the root first, or why it cannot be built."""
        solved = self.weft("solve", "--json", "--deprecated", tarball.spec)
        if solved.returncode != 0:
            refused = solved.returncode == 1 and "a fault in weft" not in solved.stderr
            return Outcome(Fate.NO_SOLUTION if refused else Fate.FAULT, first_error(solved.stderr))
        answer = json.loads(solved.stdout)
        if answer["not_at_hand"]:
            return Outcome(Fate.NO_SOURCE, " ".join(answer["not_at_hand"]))
        graph = answer["spec"].get("spec", answer["spec"])
        self.spec_file(tarball).write_text(json.dumps({"spec": graph}))
        return list(graph["nodes"])

    def install(self, tarball: Tarball) -> Outcome:
        done = self.weft("fetch", "--missing", self.spec_file(tarball))
        if done.returncode == 0:
            done = self.weft("install", "--fail-fast", self.spec_file(tarball), inside=_NO_NETWORK)
        (self.logs / f"{tarball.package}.weft.txt").write_text(done.stderr)
        if done.returncode == _OUT_OF_TIME:
            return Outcome(Fate.OUT_OF_TIME)
        return sort_install(done.returncode, done.stderr)

    def install_in_spack(self, tarball: Tarball, mirrors: list[Path]) -> Done:
        """The very graph that weft built, from the sources that weft fetched."""
        site = Site.create(self.folder / "spack")
        folders = [self.folder / "sources", *mirrors]
        sections = {
            "mirrors:": {f"m{i}": path.resolve().as_uri() for i, path in enumerate(folders)},
            "config": {
                "install_tree": {"root": str(self.folder / "spack-store")},
                "source_cache": str(site.folder / "sources"),
                "build_stage:": [str(site.folder / "stage")],
            },
        }
        scope = write_scope(site.folder / "builds", sections)
        words: list[str | Path] = [*_NO_NETWORK, *site.spack_command()]
        words += ["-C", scope, "install", "--no-cache", "--deprecated", self.spec_file(tarball)]
        done = _run(words, site.spack_environment(), self.seconds)
        (self.logs / f"{tarball.package}.spack.txt").write_text(done.stdout + done.stderr)
        return done

    def second_opinion(self, tarball: Tarball, ours: Outcome, mirrors: list[Path]) -> Outcome:
        done = self.install_in_spack(tarball, mirrors)
        return sort_by_spack(ours, done.returncode, done.stdout + done.stderr)

    def differences(self, tarball: Tarball, mirrors: list[Path]) -> list[str]:
        if self.install_in_spack(tarball, mirrors).returncode != 0:
            return ["Spack did not build it"]
        root = json.loads(self.spec_file(tarball).read_text())["spec"]["nodes"][0]
        ours, theirs = (
            prefixes.contents(next(store.glob(f"*/*-{root['hash']}")), store)
            for store in (self.folder / "weft-store", self.folder / "spack-store")
        )
        return prefixes.differences(ours, theirs)

"""Each recipe's default graph. Solving them all takes minutes, so the answers are kept."""

from __future__ import annotations

import gzip
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path


class Graphs:
    def __init__(self, weft: Sequence[str], environment: Mapping[str, str], folder: Path) -> None:
        self._weft, self._environment, self._folder = weft, environment, folder
        folder.mkdir(parents=True, exist_ok=True)

    def _run(self, *words: str) -> subprocess.CompletedProcess[bytes]:
        command = [*self._weft, *words]
        return subprocess.run(command, env=self._environment, capture_output=True, check=False)

    def names(self) -> list[str]:
        run = self._run("list")
        if run.returncode != 0:
            raise SystemExit(run.stderr.decode())
        return run.stdout.decode().split()

    def solve(self, name: str) -> bool:
        """Whether the recipe has a solution by default. If so, its spec.json is NAME.json.gz."""
        path = self._folder / f"{name}.json.gz"
        if not path.exists():
            run = self._run("spec", "--json", name)
            if run.returncode != 0 and b"error: no solution" not in run.stderr:
                raise SystemExit(f"error: weft failed to solve {name}:\n{run.stderr.decode()}")
            draft = path.with_suffix(".draft")
            draft.write_bytes(b"" if run.returncode else gzip.compress(run.stdout, compresslevel=1))
            draft.replace(path)
        return path.stat().st_size > 0

"""A request and Spack's answer to it, one file each, so that a run can be read while it goes on."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

FORMAT = 1


@dataclass
class Answer:
    """Solved if it has nodes, refused if it has a refusal; with neither, `failure` says why not."""

    nodes: list[dict[str, Any]] = field(default_factory=list)  # as in spec.json
    costs: dict[str, list[int]] = field(default_factory=dict)  # criterion: [built, reused]
    refusal: str = ""
    failure: str = ""
    seconds: float = 0.0


@dataclass
class Case:
    request: str
    twists: list[str]
    packages: dict[str, Any]  # a `packages` section on top of the site's
    spack: Answer

    @staticmethod
    def path(folder: Path, seed: int, number: int) -> Path:
        return folder / f"seed-{seed}" / f"{number:04}.json"

    @classmethod
    def load(cls, path: Path) -> Case:
        data = json.loads(path.read_text())
        if data.pop("format") != FORMAT:
            raise SystemExit(f"error: {path} was written by another version of this tool")
        return cls(spack=Answer(**data.pop("spack")), **data)

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps({"format": FORMAT, **asdict(self)}))
        draft.replace(path)

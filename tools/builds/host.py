"""The externals that stand in for what has no tarball: those of host.txt that dpkg has."""

from __future__ import annotations

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Debian keeps modules where no other Python looks.
_PYTHON_MODULES = {
    "environment": {"prepend_path": {"PYTHONPATH": "/usr/lib/python3/dist-packages"}}
}


@dataclass(frozen=True)
class StandIn:
    spec: str
    debian: str

    @property
    def name(self) -> str:
        return re.split(r"[?@+~]", self.spec)[0]

    @property
    def is_detected(self) -> bool:
        return self.spec.endswith("?")

    def external(self, version: str) -> dict[str, Any]:
        spec = self.spec if "@" in self.spec else f"{self.spec} @{version}"
        extra = {"extra_attributes": _PYTHON_MODULES} if self.name.startswith("py-") else {}
        return {"spec": spec, "prefix": "/usr", **extra}


def stand_ins() -> list[StandIn]:
    lines = Path(__file__).with_name("host.txt").read_text().splitlines()
    return [StandIn(*line.split()) for line in lines if line and not line.startswith("#")]


def installed_versions() -> dict[str, str]:
    """Upstream's version of each Debian package, without the likes of `+dfsg`."""
    fields = "${db:Status-Status} ${Package} ${source:Upstream-Version}\n"
    listing = subprocess.check_output(["dpkg-query", "-W", "-f", fields], text=True)
    return dict(re.findall(r"^installed (\S+) (\d+(?:[.-]\d+)*)", listing, re.MULTILINE))


def packages_section(present: list[StandIn], versions: dict[str, str]) -> dict[str, Any]:
    section: dict[str, Any] = {each.name: {"buildable": False} for each in present}
    for each in present:
        if not each.is_detected:
            section[each.name]["externals"] = [each.external(versions[each.debian])]
    return section

"""What a site holds, and the promises that relate it to the states before and after a command."""

from __future__ import annotations

import hashlib
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from faults.tiny import Site, require, require_whole

VIEWS = ("env/.weft-env/view", "merged")
# Each of these files is at all times as it was, or as it will be.
PUBLISHED = re.compile(r"(modules|config|binaries/v3/manifests/spec|mirror|downloads)/|env/spack\.")
DRAFT = re.compile(r"\.draft-|\.part$")
# Scratch, caches, and records that may be lost or hold a time.
UNSTABLE = re.compile(
    r"(tmp|misc|cache)(/|$)|store(/\.weft)?$|store/\.weft/(?!unfinished\.v1/)|(.*/)?\.?lock$"
)
TIMED = re.compile(r"(.*/)?\.weft(/|-view$)")


def files_below(top: Path) -> dict[str, bytes]:
    """Folders and links too."""
    found = {}
    for parent, folders, files in os.walk(top):
        for path in (Path(parent, name) for name in folders + files):
            if path.is_symlink():
                content = b"link to " + os.fsencode(os.readlink(path))
            else:
                content = b"folder" if path.is_dir() else path.read_bytes()
            found[str(path.relative_to(top))] = content
    return found


def comparable(files: dict[str, bytes]) -> dict[str, bytes]:
    return {
        name: b"" if TIMED.match(name) else content
        for name, content in files.items()
        if DRAFT.search(name) or not UNSTABLE.match(name)
    }


@dataclass
class State:
    installs: dict[str, Path]
    explicit: set[str]
    files: dict[str, bytes]
    views: list[dict[str, bytes]]

    @staticmethod
    def of(site: Site) -> State:
        return State(
            site.installs(),
            set(site.installs("-x")),
            comparable(files_below(site.home)),
            [comparable(files_below(site.home / view)) for view in VIEWS],
        )

    def differences(self, other: State) -> list[str]:
        names = self.files.keys() | other.files.keys()
        found = sorted(name for name in names if self.files.get(name) != other.files.get(name))
        # A cache keeps the blobs of its earlier indexes.
        found = [name for name in found if DRAFT.search(name) or "/blobs/" not in name]
        if (self.installs, self.explicit) != (other.installs, other.explicit):
            found.append("what is listed")
        return found

    def require_between(self, before: State, after: State) -> None:
        require_whole(self.installs)
        lost = (before.installs.keys() & after.installs.keys()) - self.installs.keys()
        require(not lost, f"lost: {sorted(lost)}")
        require(before.explicit & after.explicit <= self.explicit, "one is no longer explicit")
        for name in self.files.keys() | before.files.keys():
            allowed = (before.files.get(name), after.files.get(name))
            if PUBLISHED.match(name) and not DRAFT.search(name):
                require(self.files.get(name) in allowed, f"{name} is neither old nor new")
        for name, view, old, new in zip(VIEWS, self.views, before.views, after.views):
            finished = {file: content for file, content in view.items() if not DRAFT.search(file)}
            require(finished in (old, new), f"the view {name} is neither old nor new")
        self.require_sound_references()

    def require_sound_references(self) -> None:
        for name, content in self.files.items():
            if name.endswith(".manifest.json"):
                for record in json.loads(content)["data"]:
                    checksum = record["checksum"]
                    blob = self.files.get(f"binaries/blobs/sha256/{checksum[:2]}/{checksum}", b"")
                    require(hashlib.sha256(blob).hexdigest() == checksum, f"{name} lacks a blob")
            elif content.startswith(b"#%Module") and not DRAFT.search(name):
                prefixes = map(os.fsencode, self.installs.values())
                require(any(each in content for each in prefixes), f"{name} loads no install")

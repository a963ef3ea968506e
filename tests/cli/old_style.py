"""Repositories in the old layout, and stand-in projects that note how they are called."""

import hashlib
import textwrap
from pathlib import Path


class OldRepo:
    """A repository of API 1, whose recipes are written out whole."""

    def __init__(self, parent, namespace):
        self.namespace = namespace
        self.root = parent / namespace
        (self.root / "packages").mkdir(parents=True)
        (self.root / "repo.yaml").write_text(f"repo:\n  namespace: {namespace}\n")

    def add(self, name, text):
        path = self.root / "packages" / name / "package.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path


class Calls:
    """A log to which stand-in programs add a line, with the paths that vary given short names."""

    def __init__(self, weft, tarball):
        self.weft, self.tarball = weft, tarball
        self.log = weft.home / "calls"

    def note(self, label, *variables):
        """Shell text that notes the label, its arguments and these variables."""
        values = "".join(f' "{name}=${name}"' for name in variables)
        words = f'for word in "$@"{values}; do printf " [%s]" "$word"; done'
        return f"{{ printf %s {label}; {words}; echo; }} >>{self.log}"

    def script(self, label, *variables, then=""):
        return f"#!/bin/sh\n{self.note(label, *variables)}\n{then}\n"

    def makefile(self, *variables):
        """Notes each goal. `install` leaves a file in the folder that the file `prefix` names."""
        note = self.note("make-$@", *variables).replace("$", "$$").replace("make-$$@", "make-$@")
        return f"all: ; @{note}\ninstall: ; @{note}; touch `cat prefix`/done\n"

    def source(self, name, files, checksum="sha256"):
        """The arguments of `version` after the first."""
        url, digest = self.tarball(f"{name}-1.0", files)
        if checksum == "sha256":
            return f"sha256='{digest}', url='{url}'"
        md5 = hashlib.md5(Path(url.removeprefix("file://")).read_bytes()).hexdigest()
        return f"'{md5}', url='{url}'"

    def prefix(self, name):
        return Path(self.weft("location", "-i", name).stdout.strip())

    def shorten(self, text):
        for path in self.weft.home.glob("store/*/*-*"):
            name = path.name.rsplit("-", 2)[0]
            if name == "compiler-wrapper":
                text = text.replace(f"{path}/libexec/spack", "<wrappers>")
            text = text.replace(str(path), f"<{name}>")
        return text

    def take(self):
        lines = self.shorten(self.log.read_text()).splitlines()
        self.log.unlink()
        return lines

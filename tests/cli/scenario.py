"""Reads the cases in tests/scenarios, whose README has the format, and lays them out on disk."""

import platform
import re
import shlex
import textwrap
from pathlib import Path

SCENARIOS = Path(__file__).resolve().parents[1] / "scenarios"
BASE = SCENARIOS / "base"
FAMILY = platform.machine()

RECIPE = """\
from spack.package import *
from spack_repo.base.build_systems.plain import Plain
class {title}(Plain):
{body}"""


def fill_in(text):
    return text.replace("HOST", str(BASE / "host")).replace("FAMILY", FAMILY)


class Scenario:
    def __init__(self, text):
        self.setup, _, self.transcript = text.partition("--- run\n")

    def lay_out(self, weft, cache):
        """Write the case into weft's home. Cases that share `cache` index the base only once."""
        root = weft.home / "spack_repo/case"
        (root / "packages").mkdir(parents=True)
        (root / "repo.yaml").write_text("repo: {namespace: case, api: v2.2}\n")
        (weft.home / "recipes").symlink_to(root / "packages")
        weft.configure("repos", f"repos:: {{case: {root}, base: {BASE}/spack_repo/base}}\n")
        weft.configure("config", {"misc_cache": str(cache)})
        weft.configure("packages", fill_in((BASE / "packages.yaml").read_text()))

        parts = re.split(r"^--- (.*)\n", self.setup, flags=re.MULTILINE)
        for names, body in zip(parts[1::2], parts[2::2]):
            for name in names.split():
                path, text = weft.home / name, fill_in(body)
                if "." not in name:
                    path = root / "packages" / name.replace("-", "_") / "package.py"
                    title = name.title().replace("-", "")
                    text = RECIPE.format(title=title, body=textwrap.indent(text, "    "))
                path.parent.mkdir(exist_ok=True)
                path.write_text(text)

    def replay(self, weft):
        """The transcript that the case's commands give now."""
        blocks = re.findall(r"^((?:#.*\n)*)\$ (.*)\n", self.transcript, flags=re.MULTILINE)
        assert blocks, "the case has no command"
        return "\n".join(f"{notes}$ {line}\n{run(weft, line)}" for notes, line in blocks)


def run(weft, line):
    program, *words = shlex.split(line)
    if program == "mv":
        (weft.home / words[0]).replace(weft.home / words[1])
        return ""
    assert program == "weft"
    result = weft("-C", ".", *words, status=None)
    if result.returncode != 0:
        return tidy(f"{result.stdout}{result.stderr}[exit {result.returncode}]\n", weft)
    return "" if "install" in words else tidy(result.stdout + result.stderr, weft)


def tidy(text, weft):
    """Without what differs from one machine to the next, and what every node has."""
    for folder in (weft.home / "spack_repo/case/packages", BASE / "spack_repo", weft.home):
        text = text.replace(f"{folder}/", "")
    text = re.sub(r" platform=linux os=(?!other)\S+| build_system=generic", "", text)
    text = re.sub(r"its CPU is \w+", "its CPU is HOST", text)
    text = re.sub(r"(@[\w.]+)/[a-z2-7]{7}\b", r"\1/hash", text)
    return re.sub(rf" target={FAMILY}\b| +$", "", text, flags=re.MULTILINE)

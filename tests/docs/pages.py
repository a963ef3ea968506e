"""Reads the manual's pages: their examples, links and headings.

docs/contributing.md says how to write an example, and what the comments above one mean.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Tests can supply only the first two. An example that needs anything else is never run.
NEEDS = {"archive", "stack", "checkout", "cluster", "network", "site", "spack", "spack-packages"}

FENCE = re.compile(r"^((?:<!--.*-->\n)*)```(\w*)\n((?s:.*?))^```$", re.M)
MARK = re.compile(r"^<!-- (\w+): (.*) -->$", re.M)
HEADING = re.compile(r"^#+ (.*)", re.M)


@dataclass
class Command:
    text: str
    shown: list[str] = field(default_factory=list)


@dataclass
class Block:
    place: str
    section: str
    language: str
    text: str
    marks: dict[str, str]

    @property
    def needs(self) -> set[str]:
        return set(self.marks.get("needs", "").replace(",", " ").split())

    @property
    def commands(self) -> list[Command]:
        if self.language not in ("console", "sh") or "file" in self.marks:
            return []
        found = []
        for line in re.split(r"(?<!\\)\n", self.text.rstrip("\n")):
            if self.language == "sh":
                found.append(Command(line))
            elif line.startswith("$ "):
                found.append(Command(line[2:]))
            else:
                assert found, f"{self.place}: a console block starts with `$ `"
                found[-1].shown.append(line)
        return [each for each in found if each.text.strip() and not each.text.startswith("#")]


def quoted(text: str) -> list[str]:
    """What stands between backticks."""
    found = re.findall(r"(`+)(.+?)\1", text, re.S)
    return [" ".join(span.replace(r"\|", "|").split()) for _, span in found]


def anchor_of(heading: str) -> str:
    """As GitHub makes it."""
    words = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", heading)
    return re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")


class Page:
    def __init__(self, path: Path):
        self.path = path
        self.text = path.read_text()

    def __str__(self) -> str:
        return self.path.stem

    @cached_property
    def prose(self) -> str:
        """With blanks in place of the examples, so that all else keeps its offset."""
        return FENCE.sub(lambda fence: re.sub(".", " ", fence[0]), self.text)

    @cached_property
    def anchors(self) -> list[str]:
        names = [anchor_of(heading) for heading in HEADING.findall(self.prose)]
        repeats = [names[:i].count(name) for i, name in enumerate(names)]
        return [f"{name}-{count}" if count else name for name, count in zip(names, repeats)]

    @cached_property
    def blocks(self) -> list[Block]:
        found = []
        for fence in FENCE.finditer(self.text):
            line = self.text.count("\n", 0, fence.start(2)) + 1
            above = HEADING.findall(self.prose, 0, fence.start())
            section = anchor_of(above[-1]) if above else ""
            marks = dict(MARK.findall(fence[1]))
            found.append(Block(f"{self.path.name}:{line}", section, fence[2], fence[3], marks))
        return found

    @property
    def prelude(self) -> list[Block]:
        """The examples of another page's section that this page's go on from."""
        found = []
        for kind, link in MARK.findall(self.text):
            if kind == "after":
                name, _, section = link.partition("#")
                theirs = [b for b in Page(self.path.parent / name).blocks if b.section == section]
                assert theirs, f"{self.path.name}: there is no example at {link}"
                found += theirs
        return found

    @property
    def links(self) -> list[str]:
        return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", self.prose))

    @property
    def spans(self) -> list[str]:
        return quoted(self.prose)

    def rows(self, section: str) -> list[list[str]]:
        """The cells of the tables under a heading, without their titles."""
        parts = HEADING.split(self.prose)[1:]
        body = {anchor_of(title): text for title, text in zip(parts[::2], parts[1::2])}[section]
        lines = re.sub(r"^\|.*\n\|[-:|]+\n", "", body, flags=re.M).splitlines()
        cells = [re.split(r"(?<!\\)\|", line)[1:-1] for line in lines if line.startswith("|")]
        return [[cell.strip() for cell in row] for row in cells]


def page(name: str) -> Page:
    return Page(ROOT / "docs" / name)


PAGES = [Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]

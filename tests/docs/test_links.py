"""Whatever names a page, a section or a file of the checkout finds it."""

import re

import pytest
from pages import PAGES, ROOT, Page, page

CODE = "bench|cmake|doctor|examples|fuzz|python|recipes|shell|src|tests|tools"


def resolves(path, section):
    return path.exists() and (not section or section in Page(path).anchors)


@pytest.mark.parametrize("source", PAGES, ids=str)
def test_links_lead_somewhere(source):
    def leads(link):
        name, _, section = link.partition("#")
        return resolves(source.path.parent / name if name else source.path, section)

    assert [link for link in source.links if "://" not in link and not leads(link)] == []


@pytest.mark.parametrize("source", PAGES, ids=str)
def test_files_that_a_page_names_exist(source):
    texts = source.spans + [each.text for block in source.blocks for each in block.commands]
    path = re.compile(rf"(?:^|\s)((?:{CODE})/[\w./-]+)")
    named = {name for text in texts for name in path.findall(text) if not re.search("[A-Z]", name)}
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_pages_that_the_code_names_exist():
    files = [*ROOT.iterdir(), *(p for top in CODE.split("|") for p in (ROOT / top).rglob("*"))]
    mention = re.compile(r"\b(docs/[\w-]+\.md)(?:#([\w-]+))?")
    found = {
        (str(path.relative_to(ROOT)), name, section)
        for path in files
        if path.is_file() and path.suffix != ".pyc"
        for name, section in mention.findall(path.read_text(errors="replace"))
    }
    assert ("tools/build", "docs/setup.md", "") in found
    assert [each for each in found if not resolves(ROOT / each[1], each[2])] == []


def test_the_readme_lists_every_page():
    linked = {link.partition("#")[0] for link in page("../README.md").links}
    assert {f"docs/{path.name}" for path in ROOT.glob("docs/*.md")} - linked == set()

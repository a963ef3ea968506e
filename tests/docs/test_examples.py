"""Each page's examples do what it shows. Those that need MPI are run by tests/stack."""

import re

import pytest
from pages import NEEDS, PAGES
from session import steps_of

GIVEN = {"archive": ""}
RUN = [page for page in PAGES if any(steps_of(b) for b in page.blocks if b.needs <= set(GIVEN))]


@pytest.mark.parametrize("page", RUN, ids=str)
def test_a_page_can_be_followed(page, session):
    session.follow(page, GIVEN)


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_no_example_escapes_by_a_slip(page):
    assert re.findall("```.*|^<!--(?! after: ).*", page.prose, re.M) == []
    for block in page.blocks:
        assert block.language in ("console", "json", "python", "sh", "text", "yaml"), block.place
        assert set(block.marks) <= {"after", "append", "file", "needs"}, block.place
        assert block.needs <= NEEDS, block.place

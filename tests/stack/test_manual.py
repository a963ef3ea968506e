"""The manual's pages that need Open MPI, which they get from a binary cache."""

import shlex
import sys
from pathlib import Path

import pytest
from test_mpi import UCX

sys.path.append(str(Path(__file__).parents[1] / "docs"))
from pages import PAGES
from session import Session


@pytest.fixture(scope="module")
def cache(stack, tmp_path_factory):
    stack.install(UCX)
    folder, root = tmp_path_factory.mktemp("cache"), f"/{stack.hash_of(UCX)}"
    stack.run(stack.binary, "buildcache", "push", "--unsigned", "--update-index", folder, root)
    return shlex.quote(str(folder))


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any("stack" in b.needs for b in page.blocks)], ids=str
)
def test_a_page_can_be_followed(page, stack, cache, tmp_path):
    given = {"archive": "", "stack": f"weft mirror add --unsigned stack {cache}"}
    Session(tmp_path, stack.env).follow(page, given)

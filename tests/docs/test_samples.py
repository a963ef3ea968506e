"""weft reads the manual's YAML, JSON and recipes without a complaint."""

import json
import re

import pytest
from pages import PAGES
from session import is_recipe

BLOCKS = [block for page in PAGES for block in page.blocks]

# By its top key: where a file that is no section of the settings goes, and what reads it.
READERS = {
    "fit": ("fit.yaml", "-C . spec --fit libevent"),
    "library": ("doctor/libraries/ucx.yaml", "-C . spec ucx"),
    "linkage": ("doctor/linkage.yaml", "-C . doctor ucx"),
    "repo": ("spack_repo/site/repo.yaml", "repo add spack_repo/site"),
    "runs": ("doctor/runs/ucx.yaml", "-C . doctor --run ucx"),
    "spack": ("spack.yaml", "-e . find"),
}


def each(test):
    return pytest.mark.parametrize("block", list(filter(test, BLOCKS)), ids=lambda b: b.place)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@each(lambda block: block.language == "yaml")
def test_yaml_is_read(block, session):
    parts = re.findall(r"^((\w+):.*\n(?:\W.*\n)*)", block.text, re.M)
    assert parts
    (session.folder / "../common").mkdir()  # for the includes
    if parts[0][1] in ("linkage", "runs"):
        ucx = {"externals": [{"spec": "ucx@1.13.1", "prefix": "examples"}]}
        write(session.folder / "packages.yaml", json.dumps({"packages": {"ucx": ucx}}))
    for text, key in parts:
        name, command = READERS.get(key, (f"{key}.yaml", "-C . config get"))
        write(session.folder / name, text)
        printed = session.weft(*command.split())
        assert block.needs or "warning:" not in printed
        # Or else the command never read it.
        write(session.folder / name, f"{key}: [")
        assert name in session.run("weft", *command.split()).stdout
        write(session.folder / name, text)


@each(lambda block: block.language == "json")
def test_json_parses_and_has_a_version(block):
    assert "version" in json.loads(block.text)


@each(is_recipe)
def test_a_recipe_loads(block, session):
    name = re.search(r"^class (\w+)", block.text, re.M)[1].lower()
    session.weft("repo", "create", ".", "site")
    session.weft("repo", "add", "spack_repo/site")
    write(session.folder / "spack_repo/site/packages" / name / "package.py", block.text)
    assert session.weft("spec", "--format", "{fullname}", name).endswith(f"site.{name}\n")

"""docs/architecture.md describes the libraries and programs that CMake makes."""

import re

import pytest
from pages import ROOT, page, quoted

PAGE = page("architecture.md")
ROWS = {quoted(row[0])[0]: row for row in PAGE.rows("layers")}

# How a layer's CMakeLists.txt asks for each library.
LIBRARIES = {
    "archspec's table": "archspec",
    "CaDiCaL": "cadical",
    "CLI11": "CLI11",
    "FlatBuffers": "flatbuffers",
    "fmt": "weft_fmt",
    "libarchive": "LibArchive",
    "libcurl": "weft_transfer",
    "libyaml": "yaml.h",
    "OpenSSL": "libcrypto",
    "SQLite": "SQLite3",
}


def cmake_of(layer):
    return (ROOT / "src" / layer / "CMakeLists.txt").read_text()


def used_by(layer):
    lists = re.findall(r"(?:USES|foreach\(layer) ([a-z ]+)", cmake_of(layer))
    linked = re.findall(r"(?:PRIVATE|PUBLIC) weft_(\w+)", cmake_of(layer))
    return {*" ".join(lists).split(), *linked} & set(ROWS) - {layer}


def all_below(layer):
    return {each for used in used_by(layer) for each in {used} | all_below(used)}


def test_every_folder_has_its_row_in_the_order_of_the_build():
    order = re.search(r"foreach\(layer ([a-z ]+)\)", (ROOT / "CMakeLists.txt").read_text())
    assert list(ROWS) == order[1].split()
    assert set(ROWS) == {path.name for path in (ROOT / "src").iterdir() if path.is_dir()}


@pytest.mark.parametrize("layer", ROWS)
def test_a_row_names_what_the_layer_links(layer):
    _, _, uses, libraries = ROWS[layer]
    implied = {each for used in used_by(layer) for each in all_below(used)}
    assert set(uses.split(", ")) - {""} == used_by(layer) - implied
    linked = {name for name, word in LIBRARIES.items() if word in cmake_of(layer)}
    assert set(libraries.split(", ")) - {""} == linked


def test_every_program_is_described():
    placed = re.findall(r"weft_place\((\S+) (\S+)\)", "".join(map(cmake_of, ROWS)))
    made = {f"{folder}/{name}" for name, folder in placed if not folder.startswith("lib/")}
    assert {name for row in PAGE.rows("processes") for name in quoted(row[0])} == made


def test_the_solvers_files_exist():
    named = [name for row in PAGE.rows("the-solver") for name in quoted(row[1])]
    assert named
    assert [name for name in named if not list(ROOT.glob(f"src/solve/{name}.?pp"))] == []

"""The tables of docs/spack.md agree with the program."""

import re

import pytest
from pages import ROOT, page, quoted

PAGE = page("spack.md")


def names(section, *states):
    """In a row such as `env mv`, `rename`, the first gives the others their command."""
    found = []
    for state, cell, _ in PAGE.rows(section):
        assert state in ("same", "different", "absent", "new")
        first, *others = quoted(cell)
        above = first.split()[:-1]
        if state in states:
            found += [first, *(" ".join([*above, name]) for name in others)]
    return sorted(found)


def test_the_commands_are_those_of_the_help(reference):
    assert names("commands", "same", "different", "new") == sorted(reference.below("weft"))


def test_every_command_that_weft_calls_absent_is_listed():
    table = re.findall(r'\{"weft ?(\w*)",\s+"(\w[^"]*)"', (ROOT / "src/cli/absent.cpp").read_text())
    known = {f"{above} {name}".strip() for above, words in table for name in words.split()}
    assert names("commands", "absent") == sorted(known - {"containerise"})


@pytest.mark.parametrize("command", names("commands", "absent"))
def test_an_absent_command_gets_the_nearest_way(command, session):
    refused = session.run("weft", *command.split())
    assert refused.returncode == 2
    assert re.fullmatch(r"error: .*Spack.*\nhint: .+\n", refused.stdout)


def test_the_sections_are_those_that_weft_reads(session):
    listed = names("sections", "same", "different", "absent")
    assert listed == sorted(session.weft("config", "list").split())


def test_the_keys_of_config_are_those_that_weft_acts_on(session):
    refusal = session.run("weft", "config", "add", "config:zzz:1").stdout
    live = re.search("the keys here are (.*)", refusal)[1].split(", ")
    assert names("keys-of-config", "same", "different", "new") == sorted(live)


def test_absent_keys_and_sections_get_a_warning(session):
    keys, sections = names("keys-of-config", "absent"), names("sections", "absent")
    (session.folder / "config.yaml").write_text(f"config: {dict.fromkeys(keys, 'other')}")
    for section in sections:
        (session.folder / f"{section}.yaml").write_text(f"{section}: {{}}")
    warnings = re.findall("weft ignores (.*)", session.weft("-C", ".", "config", "get", "config"))
    assert sorted(re.findall(r"\w+", " ".join(warnings))) == sorted(keys + sections)

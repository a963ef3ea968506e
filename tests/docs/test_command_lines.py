"""Command lines have only what the help lists, also in prose and in examples that cannot run."""

import re

import pytest
from pages import PAGES

CALL = re.compile(r"""(?:^|[ ("`])(?:\./)?weft ((?:[^|;&>#)`]|(?<=\w)\|(?=\w))*)""")


def calls_in(text):
    return [re.sub(r"""(["']).*?\1""", "TEXT", rest).split() for rest in CALL.findall(text)]


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_commands_and_options_exist(page, reference):
    # A tool takes ./weft as an argument, and what follows is its own.
    lines = [c.text for block in page.blocks for c in block.commands if "tools/" not in c.text]
    calls = [words for text in lines + page.spans for words in calls_in(text)]
    # Prose often leaves the program out, as in `install --fit`.
    short = [span.split() for span in page.spans if " -" in span]
    calls += [words for words in short if words[0] in reference.below("weft")]
    assert {" ".join(words): word for words in calls if (word := reference.unknown(words))} == {}


@pytest.mark.parametrize(
    ("line", "unknown"),
    [
        ('eval "$(./weft -e env find -lp --format {name} x)" | grep -z y', None),
        ("weft build-env x -- make -k", None),
        ("weft instal x", "instal"),
        ("weft -C site spec --frsh x", "--frsh"),
        ("weft find -lZ", "-Z"),
        ("weft gpg list|sign", "list|sign"),
    ],
)
def test_a_slip_is_found(line, unknown, reference):
    [words] = calls_in(line)
    assert reference.unknown(words) == unknown

"""What every command has in common: help, wrong usage, exit status and output."""

import os
import re
import signal
import subprocess

import pytest
from conftest import ROOT


def subcommands(help_text):
    listed = re.search(r"^commands:\n((?:  .*\n)+)", help_text, re.MULTILINE)
    return [line.split()[0] for line in listed[1].splitlines()] if listed else []


def test_every_command_has_help_with_an_example(weft):
    pending, seen = [[]], []
    while pending:
        words = pending.pop()
        text = weft(*words, "--help").stdout
        assert text.startswith(" ".join(["usage: weft", *words]))
        assert re.search(r"^examples?:\n  .*weft ", text, re.MULTILINE), words
        assert weft("help", *words).stdout == text
        pending += [[*words, name] for name in subcommands(text)]
        seen.append(words)
    assert ["compiler", "find"] in seen


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("compilre", "no command 'compilre'\nhint: did you mean compiler?"),
        ("--nonsense help", "unknown option '--nonsense'"),
        ("--color=pink help", "--color takes always|never|auto, not 'pink'"),
        ("compiler", "`weft compiler` needs a command"),
        (
            "compiler list extra",
            "unexpected argument 'extra'\nhint: see `weft compiler list --help`",
        ),
        ("compiler list --scope", "--scope"),
        ("arch -o", "`weft` has no command 'arch', which Spack has\nhint: `weft host`"),
        ("env mv a b", "`weft env` has no command 'mv', which Spack has\nhint: rename the"),
        ("verify libraries", "which Spack has\nhint: `weft doctor"),
        ("-k install", "`weft` has no option '-k', which Spack has\nhint: TLS"),
        ("env list -q", "unknown option '-q'\nhint: -q goes right after `weft`"),
    ],
)
def test_wrong_usage_exits_2(weft, words, message):
    result = weft(*words.split(), status=2)
    assert result.stdout == ""
    assert result.stderr.startswith("error: ") and message in result.stderr


@pytest.mark.parametrize("word", ["~mpi", "++x", "cflags=-g -O", "^dep", "%gcc", "[a,b]", "-x"])
def test_words_reach_the_command_untouched(weft, word):
    dashes = ["--"] if word.startswith("-") else []
    result = weft("compiler", "find", *dashes, word, status=1)
    assert result.stderr == f"error: {word}: no such folder\n"


def test_version(weft):
    assert re.fullmatch(r"\d+\.\d+\.\d+\n", weft("-V").stdout)


def test_colour_can_be_forced(weft):
    assert "\033[" in weft("--color=always", "compiler", status=2).stderr


@pytest.mark.parametrize("action", [signal.SIG_DFL, signal.SIG_IGN])
def test_a_closed_pipe_is_quiet(weft, action):
    reader, writer = os.pipe()
    os.close(reader)
    process = weft.start(
        "help", stdout=writer, preexec_fn=lambda: signal.signal(signal.SIGPIPE, action)
    )
    os.close(writer)
    assert process.communicate()[1] == ""


def test_output_that_is_lost_is_a_failure(weft):
    with open("/dev/full", "w") as full:
        process = weft.start("help", stdout=full, stderr=subprocess.PIPE)
    assert "No space left" in process.communicate()[1]
    assert process.returncode == 1


def test_a_later_scope_wins_and_a_missing_one_is_refused(weft, tmp_path):
    for version in "12":
        (tmp_path / version).mkdir()
        external = f"{{spec: gcc@{version}, prefix: /opt}}"
        (tmp_path / version / "packages.yaml").write_text(
            f"packages: {{gcc: {{externals:: [{external}]}}}}"
        )
    assert weft("-C", tmp_path / "1", "-C", tmp_path / "2", "compiler", "list").stdout == "gcc@2\n"
    assert "no such folder" in weft("-C", tmp_path / "3", "compiler", "list", status=1).stderr


def test_without_weft_home_the_xdg_folders_serve(weft, tmp_path):
    env = {
        "WEFT_HOME": "",
        "HOME": str(tmp_path),
        "XDG_CONFIG_HOME": str(tmp_path / "settings"),
        "XDG_CACHE_HOME": "",
        "XDG_DATA_HOME": "",
    }
    weft("compiler", "find", env=env)
    assert "gcc@" in (tmp_path / "settings/weft/packages.yaml").read_text()
    assert (tmp_path / ".cache/weft").is_dir()


def test_the_reference_is_what_the_help_says(weft):
    written = weft("help", "--all", "--format", "markdown").stdout
    advice = "run `weft help --all --format markdown > docs/commands.md`"
    assert (ROOT / "docs/commands.md").read_text() == written, advice


def test_the_man_page_shows_every_example_as_it_is_typed(weft):
    page = weft.binary.parents[1] / "share/man/man1/weft.1"
    shown = subprocess.run(
        ["groff", "-man", "-Tutf8", "-P-cbou", "-rLL=200n", "-ww", page],
        capture_output=True,
        text=True,
        check=True,
    )
    assert shown.stderr == ""
    blocks = re.findall(r"^examples?:\n((?:  .*\n)+)", weft("help", "-a").stdout, re.MULTILINE)
    examples = [line.strip() for block in blocks for line in block.splitlines()]
    assert len(examples) > 100
    assert [each for each in examples if f"$ {each}\n" not in shown.stdout] == []


def test_the_nearest_way_names_what_weft_has(weft):
    named = re.findall(r"[`(]weft ([^`)]+)", (ROOT / "src/cli/absent.cpp").read_text())
    assert len(named) > 40
    for line in set(named):
        words = re.sub(r"^-e \w+ ", "", line).split()
        text = weft("help", *[word for word in words if re.fullmatch(r"[a-z][a-z-]*", word)]).stdout
        for option in filter(re.compile(r"--?\w").match, words):
            assert re.search(rf" {option}\b", text), line


def test_weft_alone_fits_a_screen_and_says_where_the_rest_is(weft):
    text = weft().stdout
    assert len(text.splitlines()) < 24 and "`weft help`" in text
    assert {"install", "find"} < set(subcommands(text)) < set(subcommands(weft("help").stdout))
    assert re.search(r"\^mpi=mpich +the provider", weft("help", "--spec").stdout)


def test_examples_that_solve_need_only_the_embedded_recipes(weft):
    examples = re.findall(
        r"^  weft (?:-C \S+ )?((?:spec|solve|why|why-not) .*)", weft("help", "-a").stdout, re.M
    )
    assert len(examples) >= 5
    for example in examples:
        weft(*example.split())
    assert "an example: weft why openmpi hwloc\n" in weft("why", "hwloc", status=2).stderr

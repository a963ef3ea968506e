"""What the writer of a recipe is told, after an edit or a slip."""

import re

import pytest
from fetching import INSTALL, installed

NOTE = """
    has_code = False
    version("1.0")

    def install(self, spec, prefix):
        touch(prefix.first)
"""


def advised(result):
    """The words of the first command that a warning gives."""
    return re.search(r"`weft (.*?)`", result.stderr)[1].split()


def edit(recipe, old, new):
    assert old in recipe.read_text()
    recipe.write_text(recipe.read_text().replace(old, new))


@pytest.fixture(params=["alone", "in an environment"])
def recipe(request, weft, repo):
    """That of `app`, which is installed."""
    repo.add("lib", NOTE)
    file = repo.add("app", NOTE)
    if request.param != "alone":
        folder = weft.home / "site"
        folder.mkdir()
        (folder / "spack.yaml").write_text("spack:\n  specs: [app]\n  view: false\n")
        weft.env["WEFT_ENV"] = str(folder)
    weft("install", "app")
    return file


def test_edited_code_is_told_of_until_it_is_built(weft, recipe):
    edit(recipe, 'version("1.0")', 'version("1.0")  # good\n    version("0.9")')
    edit(recipe, "has_code", 'depends_on("lib", when="@0.9")\n    has_code')
    assert "warning" not in weft("install", "app").stderr
    edit(recipe, "first", "second")
    weft(*advised(weft("install", "app")), "-y")
    assert (installed(weft, "app") / "second").exists()
    assert weft("install", "app").stderr == ""


def test_a_record_that_cannot_be_read_tells_nothing(weft, recipe):
    record = installed(weft, "app") / ".weft/recipe.json"
    record.unlink()
    record.mkdir()
    edit(recipe, "first", "second")
    assert weft("install", "app").stderr == ""


@pytest.mark.parametrize("directive", ['depends_on("lib")', 'variant("loud", default=False)'])
def test_an_edited_graph_needs_a_new_solve(weft, recipe, directive):
    edit(recipe, "has_code", f"{directive}\n    has_code")
    assert "a new solve" in weft("install", "--overwrite", "app", status=1).stderr
    words = advised(weft("install", "app"))
    weft(*words, *["-y"] * (words[0] == "uninstall"))
    assert "warning" not in weft("install", "app").stderr
    assert installed(weft, "app ^lib" if "lib" in directive else "app~loud")


@pytest.mark.parametrize("kind", ["version", "resource", "patch"])
@pytest.mark.parametrize(
    ("slip", "advice"),
    [("checksum", "correct its checksum"), ("short", "63 characters"), ("url", "correct the URL")],
)
def test_a_slip_in_a_source_names_its_line(weft, repo, tarball, kind, slip, advice):
    url, digest = tarball("app-1", {"file": ""})
    other, right = tarball("other-1", {"other": ""})
    wrong = {"checksum": "0" * 64, "short": right[1:], "url": right}[slip]
    arguments = f'"{other}{"x" * (slip == "url")}", sha256="{wrong}"'
    line = {
        "version": f'version("2", url={arguments})',
        "resource": f'resource(name="more", url={arguments})',
        "patch": f'patch({arguments}, archive_sha256="{wrong}")',
    }[kind]
    file = repo.add("app", f'version("1", url="{url}", sha256="{digest}")\n{line}\n{INSTALL}')
    messages = weft("install", "app", status=1).stderr
    assert f"set at {file}:6\n" in messages and advice in messages
    assert "warning" not in messages and "weft logs" not in messages


def test_a_misspelt_name_gets_a_guess(weft, repo):
    repo.add("app", 'depend_on("lib")')
    assert "is not defined; did you mean depends_on?" in weft("spec", "app", status=1).stderr
    repo.add("app", 'xyzzy("lib")')
    assert "did you mean" not in weft("spec", "app", status=1).stderr


@pytest.mark.parametrize("noise", [0, 50])
def test_a_failed_command_is_shown_once_and_its_cause_marked(weft, repo, noise):
    script = (
        f"echo cat: x: No such file or directory; seq {noise + 4}; "
        "echo cp: /bin/x: Permission denied; echo make: '***' failed; echo; exit 2"
    )
    run = f"which('sh')('-c', {script!r}, *['-DLONG'] * 99)"
    repo.add("app", NOTE.replace("touch(prefix.first)", run))
    messages = weft("install", "app", status=1).stderr
    (command,) = (line for line in messages.splitlines() if "/sh -c" in line)
    assert len(command) < 200
    marked = re.findall(r"(?m)^  > +\d+  (.*)", messages)
    assert marked[-2:] == ["cp: /bin/x: Permission denied", "make: *** failed"]
    assert "cat: x: No such file or directory" not in marked
    assert "make: *** failed\n  log: " in messages
    hint = re.search("hint: see `weft (.*?)`", messages)[1]
    assert "Permission denied" in weft(*hint.split()).stdout


def test_an_excerpt_leaves_out_no_single_line(weft, repo):
    run = "which('sh')('-c', 'printf \"%s: x\\\\n\" error; seq 10; exit 1')"
    repo.add("app", NOTE.replace("touch(prefix.first)", run))
    messages = weft("install", "app", status=1).stderr
    assert re.findall(r"(?m)^ +\d+  (\d+)$", messages) == [str(n) for n in range(1, 11)]

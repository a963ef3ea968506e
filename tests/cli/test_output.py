"""-q and -v, terminals, and --json on each query."""

import json
import re

import pytest
from terminal import Terminal

RECIPE = """
    version("1.0")
    has_code = False
    def install(self, spec, prefix):
        print("said by the build")
        touch(prefix.done)
    def test_nothing(self):
        '''passes'''
"""


@pytest.fixture
def app(weft, repo):
    repo.add("app", RECIPE)


def on_terminal(weft, *words, columns=80, **env):
    env = {**weft.env, "TERM": "xterm", **env}
    with Terminal([weft.binary, *words], env, weft.home, columns) as terminal:
        return terminal.read()


def test_quiet_leaves_results_warnings_and_errors(weft, app):
    assert "[ ]" in weft("install", "app").stderr
    result = weft("-q", "install", "-y", "--overwrite", "app")
    assert result.stdout.startswith("[+] ") and result.stderr == ""
    shown = on_terminal(weft, "-q", "install", "-y", "--overwrite", "app")
    assert shown.startswith("[+] ") and shown.count("\n") == 1
    (weft.scope / "package.yaml").touch()
    said = weft("-q", "load", "nothing", status=1).stderr
    assert "warning: " in said and "error: " in said


def test_quiet_leaves_the_path_of_what_was_made(weft, repo, app):
    for command in ("stage", "patch"):
        result = weft("-q", command, "app")
        assert (result.stdout, result.stderr) == (weft("location", "-c", "app").stdout, "")
    result = weft("-q", "create", "--skip-editor", "thing")
    assert (result.stdout, result.stderr) == (f"{repo.root}/packages/thing/package.py\n", "")


def test_quiet_still_says_what_it_asks_about(weft, app):
    weft("install", "app")
    with Terminal([weft.binary, "-q", "uninstall", "app"], weft.env, weft.home) as terminal:
        assert "app@1.0" in terminal.read(lambda: b"Go ahead?" in terminal.seen)


def test_a_refusal_fits_a_terminal_with_its_places_in_one_column(weft, repo):
    reason = " ".join(f"word{i}" for i in range(30))
    repo.add("app", f'version("1")\nvariant("x", default=False)\nconflicts("+x", msg="{reason}")')
    shown = on_terminal(weft, "spec", "app+x", NO_COLOR="1")
    rows = [row for row in shown.splitlines() if row.startswith("  ")]
    assert max(map(len, rows)) <= 80
    assert rows[0].index("command line") == rows[1].index("app/package.py:7")
    assert reason in " ".join(shown.replace("app/package.py:7", "").split())
    assert reason in weft("spec", "app+x", status=1).stderr


def test_verbose_shows_the_build(weft, app):
    assert "said by the build" not in weft("install", "app").stderr
    assert "said by the build" in weft("-v", "install", "-y", "--overwrite", "app").stderr


def test_colour_is_for_terminals_that_want_it(weft):
    assert "\033[" in on_terminal(weft, "compiler", NO_COLOR="")
    assert "\033[" not in on_terminal(weft, "compiler", NO_COLOR="1")
    assert "\033[" not in on_terminal(weft, "compiler", NO_COLOR="", TERM="dumb")
    assert "\033[" not in on_terminal(weft, "--color=never", "compiler", NO_COLOR="")


def test_the_choice_of_colour_does_not_reach_builds(weft, repo):
    repo.add(
        "app", RECIPE.replace('"said by the build"', "sorted(os.environ)"), imports="import os"
    )
    result = weft("--color=always", "-v", "install", "app")
    assert "\033[" in result.stdout and "'PATH'" in result.stderr
    assert "CLICOLOR_FORCE" not in result.stderr
    assert "\033[" not in weft("find", env={"NO_COLOR": "", "CLICOLOR_FORCE": "0"}).stdout


@pytest.mark.parametrize("words", ["help", "help install", "list"])
def test_a_narrow_terminal_loses_no_word(weft, words):
    narrow = on_terminal(weft, "-q", *words.split(), columns=44)
    lines = narrow.split("\nexample")[0].splitlines()
    assert lines and [line for line in lines if len(line) > 44 and len(line.split()) > 1] == []
    assert sorted(narrow.split()) == sorted(weft(*words.split()).stdout.split())


def test_info_fits_a_narrow_terminal(weft, repo):
    body = f"""
        homepage = "https://example.org/the/home/of/app"
        version("1.0", sha256="{"0" * 64}")
        variant("first_of_them", default=True, description="")
        variant("second_of_them", default=True, description="", when="@1.0: +first_of_them")
        depends_on("lib@2: +shared", when="@1.0: +first_of_them +second_of_them")
        provides("interface@3", when="+first_of_them +second_of_them")
        """
    repo.add("app", body)
    narrow = on_terminal(weft, "-q", "info", "-a", "app", columns=40)
    assert [line for line in narrow.splitlines() if len(line) > 40 and len(line.split()) > 1] == []
    assert narrow.split() == weft("info", "-a", "app").stdout.split()


def test_the_summary_of_tests_fills_the_terminal_or_80_cells(weft, app):
    weft("install", "app")
    summary = " 1 passed of 1 spec "
    assert on_terminal(weft, "test", "run", columns=40).splitlines()[-1] == summary.center(40, "=")
    assert weft("test", "results").stdout.splitlines()[-1] == summary.center(80, "=")


@pytest.fixture(scope="module")
def stocked(site):
    weft, repo = site
    weft.use(repo, embedded=False)
    repo.add("app", RECIPE + '    depends_on("mpi")')
    repo.add("lib", RECIPE + '    provides("mpi@:3")')
    weft.configure("modules", {"default": {"enable": ["tcl"], "tcl": {"hash_length": 0}}})
    weft("install", "app")
    weft.configure("mirrors", {"depot": {"url": "http://me:secret@127.0.0.1:9", "binary": False}})
    weft("env", "create", "nightly")
    weft("test", "run", "--alias", "first", "lib")
    return weft


def answer(weft, words, **options):
    return json.loads(weft(*words.split(), "--json", **options).stdout)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("list", ["app", "lib"]),
        ("list nothing", []),
        ("versions app", ["1.0"]),
        ("providers", ["mpi"]),
        ("providers mpi@2", [{"virtual": "mpi@2", "providers": ["lib"]}]),
        ("dependencies app", ["lib"]),
        ("dependencies lib", []),
        ("dependents lib", ["app"]),
        ("dependents -i app", []),
        ("env list", ["nightly"]),
        ("env status", None),
        ("external list", []),
        ("gpg list", []),
        ("buildcache keys", []),
        ("repo check", []),
        ("load --list", []),
        ("test find", ["first"]),
        ("test status", [{"suite": "first", "state": "completed"}]),
        ("test results -f", []),
        (
            "mirror list",
            [{"name": "depot", "url": "http://127.0.0.1:9", "source": True, "binary": False}],
        ),
    ],
)
def test_json(stocked, words, expected):
    assert answer(stocked, words) == expected


def test_json_says_what_the_text_says(stocked):
    def text(words):
        return stocked(*words.split()).stdout

    assert answer(stocked, "location -i app") == {"path": text("location -i app").strip()}
    assert answer(stocked, "config list") == text("config list").split()
    assert [each["name"] for each in answer(stocked, "config scopes")] == ["user", "defaults"]
    assert answer(stocked, "module tcl find -r app") == text("module tcl find -r app").split()
    assert answer(stocked, "dependencies -i app") == answer(stocked, "find lib")
    assert answer(stocked, "test list") == answer(stocked, "find")
    assert answer(stocked, "-e nightly env status")["path"] == text("location -e nightly").strip()
    (entry,) = answer(stocked, "repo list")
    assert text("repo list").split()[1:] == list(entry["repositories"][0].values())
    (result,) = answer(stocked, "test results")
    assert (result["name"], result["status"]) == ("lib", "PASSED")
    blamed = [word for row in answer(stocked, "config blame mirrors") for word in row.values()]
    assert " ".join(blamed).split() == text("config blame mirrors").split()


def test_json_of_compilers_and_of_what_fails(weft, repo, tarball):
    weft.configure("packages", {"gcc": {"externals": [{"spec": "gcc@12", "prefix": "/opt"}]}})
    (compiler,) = answer(weft, "compiler list")
    assert (compiler["spec"], compiler["prefix"]) == ("gcc@12", "/opt")

    url, digest = tarball("app-1.0", {"file": ""})
    repo.add("app", f'version("1.0", url="{url}", sha256="{digest}")')
    (lack,) = answer(weft, f"mirror verify -d {weft.home} app", status=1)
    assert lack["state"] == "missing" and "app" in lack["source"]

    repo.add("broken", "nonsense()")
    (failure,) = answer(weft, "repo check", status=1)
    assert failure["package"] == "test.broken" and "package.py:5" in failure["origin"]


def test_whatever_lists_or_shows_has_json(weft):
    queries = []
    for page in re.split(r"^usage: ", weft("help", "--all").stdout, flags=re.MULTILINE)[1:]:
        synopsis, summary = page.split("\n\n")[:2]
        if re.match("(list|show|say|name|print the) ", summary) and "COMMAND ..." not in synopsis:
            queries.append((synopsis.split(" [")[0], "--json" in page))
    assert len(queries) > 20
    assert [name for name, has_json in queries if not has_json] == ["weft logs"]


def test_info_says_a_dependency_once(weft, repo):
    needs = [f'depends_on("lib@2:", when="@{version}")' for version in (1, 2, 2)]
    repo.add("app", "\n".join(['version("1")', 'version("2")', *needs]))
    piped = " ".join(weft("info", "app").stdout.split())
    assert "lib@2: build, link when @1 lib@2: build, link when @2 Licenses" in piped
    shown = " ".join(on_terminal(weft, "info", "app").split())
    assert "Dependencies: lib@2: build, link when @1 or @2 Licenses" in shown


def test_concretize_marks_what_is_missing_only_on_a_terminal(weft, app):
    weft("env", "create", "e")
    weft("-e", "e", "add", "app")
    line = weft("-e", "e", "concretize").stdout
    assert line[:7].isalnum()
    assert f" -   {line[:7]}" in on_terminal(weft, "-e", "e", "concretize", "-f")


def test_an_answer_of_no_fails_and_is_no_error(weft, app):
    weft("install", "app")
    with Terminal([weft.binary, "uninstall", "app"], weft.env, weft.home) as terminal:
        terminal.type("n\n")
        assert terminal.read().endswith("==> nothing was uninstalled\n")
        assert terminal.process.wait() == 1


def test_installs_that_look_alike_show_their_times(weft, repo):
    for word in ("old", "new"):
        repo.add("app", RECIPE.replace("said by the build", word))
        weft("install", "--fresh", "app")
    repo.add("app", RECIPE.replace('"1.0"', '"2.0"'))
    weft("install", "app@2.0")
    lines = weft("location", "-i", "app", status=1).stderr.splitlines()[1:4]
    timed = [bool(re.search(r" \(installed \d{4}-\d\d-\d\d [\d:]{8}\)$", each)) for each in lines]
    assert timed == [True, True, False]

"""The commands that answer from the index."""

import json

import pytest


@pytest.fixture(autouse=True)
def packages(weft, repo):
    weft.use(repo, embedded=False)
    repo.add(
        "app",
        """
        '''Solves heat equations.'''
        homepage = "https://example.org/app"
        tags = ["Science"]
        maintainers("someone")
        version("develop", branch="main")
        version("1.10")
        version("1.9")
        version("2.0", deprecated=True)
        variant("mpi", default=True, description="Run on many nodes")
        variant("old", default=False, when="@:1.9")
        depends_on("mpi@3:", when="+mpi")
        depends_on("tool", type="build")
        """,
    )
    repo.add("new-mpi", 'provides("mpi@:3", when="@2:")\ndepends_on("lib")')
    repo.add("old-mpi", 'provides("mpi@:2")')
    repo.add("lib")
    repo.add("tool")


def test_lists_of_names(weft):
    for command, expected in {
        "list": "app lib new-mpi old-mpi tool",
        "list MPI": "new-mpi old-mpi",
        "list *l a?p": "app tool",
        "list -v mpi": "mpi new-mpi old-mpi",
        "list heat": "",
        "list -d heat lib": "app lib",
        "list -t science": "app",
        "list -t science lib": "",
        "list --count": "5",
        "versions app": "develop 2.0 1.10 1.9",
        "versions app@:1": "1.10 1.9",
        "providers": "mpi",
        "providers mpi": "new-mpi@2: old-mpi",
        "providers mpi@3:": "new-mpi@2:",
        "dependencies app": "new-mpi old-mpi tool",
        "dependencies -V app": "mpi tool",
        "dependencies -t --deptype link,run app": "lib new-mpi old-mpi",
        "dependencies lib": "No dependencies",
        "dependents mpi": "app",
        "dependents old-mpi": "app",
        "dependents lib": "new-mpi",
        "dependents -t lib": "app new-mpi",
        "dependents app": "No dependents",
    }.items():
        assert " ".join(weft(*command.split()).stdout.split()) == expected, command


def test_a_virtuals_own_recipe_is_listed_only_with_the_virtuals(weft, repo):
    repo.add("mpi", "virtual = True")
    assert "mpi" not in weft("list").stdout.split()
    assert "mpi" in weft("list", "--virtuals").stdout.split()


def test_version_json(weft):
    (app,) = json.loads(weft("list", "--format", "version_json", "app").stdout)
    assert app["latest_version"] == "1.10"
    assert app["maintainers"] == ["someone"]
    assert app["dependencies"] == {"build": ["mpi", "tool"], "link": ["mpi"], "run": [], "test": []}


def test_info_hides_what_cannot_apply(weft):
    page = " ".join(weft("info", "--all", "app").stdout.split())
    for words in (
        "Solves heat equations. Homepage: https://example.org/app Maintainers: @someone",
        "Preferred version: 1.10 Safe versions: develop",
        "Deprecated versions: 2.0",
        "mpi [true] false, true Run on many nodes",
        "old [false] false, true when @:1.9",
        "mpi@3: build, link when +mpi",
    ):
        assert words in page
    narrow = weft("info", "app@1.10~mpi").stdout
    assert "old [" not in narrow and "mpi@3:" not in narrow and "tool" in narrow


def test_refusals_say_what_to_do(weft):
    for command, words in {
        "info too": "did you mean tool",
        "dependents too": "did you mean tool",
        "info mpi": "new-mpi, old-mpi",
        "info site.app": "namespace 'site'",
        "list -r site": "namespace 'site'",
        "versions +x": "names no package",
        "providers lib": "not a virtual",
    }.items():
        assert words in weft(*command.split(), status=1).stderr, command
    weft("dependencies", "--deptype", "biuld", "app", status=2)


def test_upstream_is_suggested_until_it_is_there(weft, make_repo):
    def is_suggested(*repos, embedded=True):
        weft.use(*repos, embedded=embedded)
        return "weft repo add spack-packages" in weft("info", "petsc", status=1).stderr

    own = make_repo("own")
    assert is_suggested()
    assert is_suggested(own)
    assert not is_suggested(own, make_repo("builtin"))
    assert not is_suggested(own, embedded=False)


def test_the_relatives_of_an_install(weft, repo):
    weft.use(repo)
    body = 'version("1")\nhas_code = False\ndef install(self, spec, prefix): touch(prefix.done)\n'
    repo.add("top", body + 'depends_on("mid", type="run")')
    repo.add("mid", body + 'depends_on("low", type="build")')
    repo.add("low", body)
    weft("install", "top")
    for command, expected in {
        "dependencies -i top": ["mid@1"],
        "dependencies -it top": ["low@1", "mid@1"],
        "dependencies -it --deptype run top": ["mid@1"],
        "dependents -i low": ["mid@1"],
        "dependents -it low": ["mid@1", "top@1"],
    }.items():
        assert weft(*command.split()).stdout.split()[1::2] == expected, command

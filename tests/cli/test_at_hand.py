"""--at-hand. In these recipes, have("1") is a version in the mirror and lack("1") one not."""

import json
import re

import pytest
from fetching import sha256


@pytest.fixture
def mirror(weft, tmp_path):
    folder = tmp_path / "for app%cce"  # which is escaped in the mirror's URL
    weft.configure("mirrors", {"site": str(folder)})
    return folder


def put(folder, path):
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).touch()


def by_checksum(checksum):
    return f"_source-cache/archive/{checksum[:2]}/{checksum}.tar.gz"


@pytest.fixture
def add(repo, mirror):
    def add_recipe(name, *lines):
        def version(match):
            checksum = sha256((name + match[2]).encode())
            if match[1] == "have":
                put(mirror, by_checksum(checksum))
            return f'version("{match[2]}", sha256="{checksum}")'

        repo.add(name, re.sub(r'(have|lack)\("(.*?)"\)', version, "\n".join(lines)))

    return add_recipe


@pytest.fixture
def solve(weft):
    """The nodes as name@version, with ! after those that are not at hand."""

    def solve_spec(*words):
        result = weft("solve", "--json", "--at-hand", *words)
        answer = json.loads(result.stdout)
        lacking = answer["not_at_hand"]
        assert sorted(re.findall(r"(\S+) needs a source that is not", result.stderr)) == lacking
        labels = (f"{node['name']}@{node['version']}" for node in answer["spec"]["spec"]["nodes"])
        return " ".join(sorted(each + "!" * (each in lacking) for each in labels))

    return solve_spec


def test_the_best_version_at_hand_wins_only_when_asked(weft, add, solve):
    add("app", 'lack("3"); have("2"); have("1")')
    assert solve("app") == "app@2"
    assert solve("app@3") == "app@3!"
    plain = json.loads(weft("solve", "--json", "app").stdout)
    assert "not_at_hand" not in plain and plain["spec"]["spec"]["nodes"][0]["version"] == "3"
    assert "not at hand" in weft("why-not", "--at-hand", "app", "app@3").stdout


def test_an_older_dependent_brings_its_dependency_to_hand(add, solve):
    add("lib", 'lack("2"); have("1")')
    add("tool", 'lack("1")')
    needs = 'depends_on("lib"); depends_on("lib@2", when="@3"); depends_on("tool", when="@2")'
    add("app", 'have("3"); have("2"); have("1")', needs)
    assert solve("app") == "app@1 lib@1"


def test_with_nothing_at_hand_the_answer_is_the_usual_one(add, solve):
    add("lib", 'lack("1")')
    add("app", 'lack("2"); lack("1"); depends_on("lib", when="@2")')
    assert solve("app") == "app@2! lib@1!"


def test_providers_follow_but_not_against_the_settings(weft, add, solve):
    add("openmpi", 'lack("1"); provides("mpi")')
    add("mpich", 'have("1"); provides("mpi")')
    add("app", 'lack("1"); depends_on("mpi")')
    assert solve("app") == "app@1! mpich@1"
    for wish in ({"require": [{"one_of": ["openmpi", "mpich"]}]}, {"prefer": ["openmpi"]}):
        weft.configure("packages", {"mpi": wish})
        assert solve("app") == "app@1! openmpi@1!"


def test_a_built_in_preference_yields(add, solve):
    add("libiconv", 'lack("1"); provides("iconv")')
    add("other", 'have("1"); provides("iconv")')
    add("app", 'have("1"); depends_on("iconv")')
    assert "libiconv" not in solve("app")
    add("libiconv", 'have("1"); provides("iconv")')
    assert solve("app") == "app@1 libiconv@1"


@pytest.mark.parametrize(
    "variant, when",
    [
        ('"gui", default=True', "+gui"),
        ('"gui", default="qt", values=("qt", "none")', "gui=qt"),
        ('"gui", default="qt,text", values=("qt", "text"), multi=True', "gui=qt"),
    ],
)
def test_no_default_is_given_up(add, solve, variant, when):
    add("lib", 'lack("1")')
    add("mid", f'lack("2"); have("1"); variant({variant}); depends_on("lib", when="{when}")')
    add("app", 'have("1"); depends_on("mid")')
    assert solve("app") == "app@1 lib@1! mid@1"
    assert solve("mid") == "lib@1! mid@1"


def test_a_version_may_predate_a_default(add, solve):
    values = 'values=(conditional("cmake", when="@2:"), "make")'
    add("lib", f'lack("2"); have("1"); variant("tool", default="cmake", {values})')
    add("app", 'have("1"); depends_on("lib")')
    assert solve("app") == "app@1 lib@1"


def test_resources_and_downloaded_patches_count(add, solve, mirror):
    patch, data = "a" * 64, "b" * 64
    add(
        "app",
        'have("3"); have("2"); have("1")',
        f'patch("file:///fix.gz", sha256="{"c" * 64}", archive_sha256="{patch}", when="@3")',
        f'resource(name="data", url="file:///data.tgz", sha256="{data}", when="@2:")',
    )
    assert solve("app") == "app@1"
    put(mirror, by_checksum(data))
    assert (solve("app"), solve("app@3")) == ("app@2", "app@3!")
    put(mirror, by_checksum(patch))
    assert solve("app") == "app@3"


def test_every_kind_of_place(weft, add, solve, mirror):
    commit, cache = "c" * 40, weft.home / "cache/sources"
    add("app", f'git = "file:///app"; version("4", commit="{commit}")', 'lack("3"); lack("2")')
    put(mirror, "app/app-2.1.tar.gz")
    put(cache, by_checksum(sha256(b"app3")) + ".part")
    assert solve("app") == "app@4!"
    put(mirror, "app/app-2.tar.gz")
    assert solve("app") == "app@2"
    put(cache, by_checksum(sha256(b"app3")))
    assert solve("app") == "app@3"
    put(mirror, f"_source-cache/git/{commit}-shape.tar.gz")
    assert solve("app") == "app@4"
    put(weft.home, "own.tgz")
    own = {"version": "5", "path": str(weft.home / "own.tgz"), "sha256": "5" * 64}
    weft.configure("packages", {"app": {"sources": [own]}})
    assert solve("app") == "app@5"


def test_externals_and_bundles_need_no_source(weft, repo, add, solve):
    add("lib", 'lack("2")')
    repo.add("all-of-it", 'version("1"); depends_on("lib"); has_code = False')
    assert solve("all-of-it") == "all-of-it@1 lib@2!"
    weft.configure("packages", {"lib": {"externals": [{"spec": "lib@1", "prefix": "/usr"}]}})
    assert solve("all-of-it") == "all-of-it@1 lib@1"


@pytest.mark.parametrize("unify", [True, False, "when_possible"])
def test_an_environment_warns_of_each(weft, add, unify):
    for name in "abc":
        add(name, 'lack("2")', 'have("1")' * (name == "c"))
    settings = {"specs": list("abc"), "concretizer": {"unify": unify, "prefer_at_hand": True}}
    (weft.home / "spack.yaml").write_text(json.dumps({"spack": settings}))
    said = weft("-e", weft.home, "concretize").stderr
    assert sorted(re.findall(r"(\S+) needs a source that is not", said)) == ["a@2", "b@2"]

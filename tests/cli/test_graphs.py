"""The commands that show concrete graphs: spec, solve, graph and diff."""

import json
import re

import pytest
from scenario import Scenario

RECIPES = """\
--- app
version("2")
version("1")
variant("extra", default=False)
depends_on("lib")
depends_on("api")
depends_on("tool", type="build")
depends_on("extra", when="+extra", type="run")
--- lib
version("2")
version("1")
variant("shared", default=True)
depends_on("api")
depends_on("deep")
--- impl other
version("1")
provides("api")
--- tool extra deep
version("1")
--- config/packages.yaml
packages: {all: {providers: {api: [impl]}}}
"""


@pytest.fixture
def weft(weft, scenario_cache):
    Scenario(RECIPES).lay_out(weft, scenario_cache)
    return weft


def names_in(tree):
    return re.findall(r"([\w.]+)@\d", tree)


def hash_of(weft, *words):
    return weft("spec", "--format", "{hash}", *words).stdout.strip()


def test_spec_flags(weft):
    def spec(*flags):
        return weft("spec", *flags, "app").stdout

    whole = hash_of(weft, "app")
    assert names_in(spec()) == ["app", "impl", "lib", "deep", "tool"]
    assert names_in(spec("-c", "edges")) == ["app", "impl", "lib", "deep", "impl", "tool"]
    assert names_in(spec("-N"))[0] == "case.app"
    assert spec("--no-install-status").startswith("app@2~extra ")
    assert spec("-l").split()[:2] == ["-", whole[:7]]
    assert spec("-L").split()[:2] == ["-", whole]
    assert re.search(r"\[b   \] +\^tool", spec("-t"))
    assert spec("--format", "{name} {^api.name}") == "app impl\n"


def test_spec_json_is_read_back_as_it_is(weft):
    text = weft("spec", "--json", "app@1").stdout
    document = json.loads(text)["spec"]
    assert document["_meta"] == {"version": 5}
    assert [document["nodes"][0][key] for key in ("name", "version")] == ["app", "1"]
    (weft.home / "app.json").write_text(text)
    assert weft("spec", "--json", "app.json").stdout == text
    assert len(weft("spec", "--json", "app", "tool").stdout.splitlines()) == 2


def test_a_hash_names_an_install_even_with_fresh(weft):
    weft("install", "lib@1")
    installed = hash_of(weft, "lib@1")
    words = ["--fresh", "app", f"^/{installed[:7]}"]
    assert weft("spec", "--format", "{^lib.hash}", *words).stdout.strip() == installed
    weft("spec", "app", "^/zzzzzzz", status=1)


def test_solve_gives_costs_and_timers(weft):
    result = weft("solve", "--json", "--timers", "app@1")
    document = json.loads(result.stdout)
    assert {each["name"]: each["built"] for each in document["criteria"] if each["built"]} == {
        "number of packages to build (vs. reuse)": 5,
        "version badness (roots)": 1,
    }
    assert hash_of(weft, "app@1") in json.dumps(document["spec"])
    assert re.search(r"optimise +[\d.]+ ms", result.stderr)


def test_a_refusal_prints_no_result(weft):
    for command in ("spec", "solve", "graph"):
        result = weft(command, "app~extra", "^extra", status=1)
        assert result.stdout == ""
        assert result.stderr.startswith("error: no solution for app~extra ^extra")


@pytest.mark.parametrize(
    "line",
    [
        "spec",
        "spec --json --format {name} app",
        "spec --test some app",
        "solve --cover all app",
        "graph",
        "graph --color app",
        "graph --ascii --dot app",
        "graph --static --installed app",
        "graph --deptype compile app",
        "diff app",
        "diff app lib tool",
        "diff -a versions app lib",
    ],
)
def test_wrong_usage(weft, line):
    assert weft(*line.split(), status=2).stdout == ""


def test_graph_as_text_shows_each_node_and_edge_once(weft):
    assert weft("graph", "app").stdout.splitlines() == [
        "app@2",
        "|- impl@1 [api]",
        "|- lib@2         -> impl",
        "|  `- deep@1",
        "`- tool@1",
    ]
    assert names_in(weft("graph", "--deptype", "run", "app+extra").stdout) == ["app", "extra"]


def arrows_in(dot):
    labels = dict(re.findall(r'^  "([^"]+)" \[label="([^"]+)"\]$', dot, flags=re.MULTILINE))
    arrows = re.findall(r'^  "([^"]+)" -> "([^"]+)" ?(.*)$', dot, flags=re.MULTILINE)
    return {f"{labels[a]} {labels[b]}": attributes for a, b, attributes in arrows}


def test_graph_as_dot(weft):
    assert arrows_in(weft("graph", "--dot", "--color", "app").stdout) == {
        "app@2 impl@1": '[label="api", color="dodgerblue:crimson"]',
        "app@2 lib@2": '[color="dodgerblue:crimson"]',
        "app@2 tool@1": '[color="dodgerblue"]',
        "lib@2 deep@1": '[color="dodgerblue:crimson"]',
        "lib@2 impl@1": '[label="api", color="dodgerblue:crimson"]',
    }


def test_a_static_graph_has_every_possible_edge(weft):
    arrows = arrows_in(weft("graph", "--static", "--deptype", "link,run", "app").stdout)
    assert ", ".join(sorted(arrows)) == (
        "app extra, app impl, app lib, app other, lib deep, lib impl, lib other"
    )
    assert weft("graph", "--static", "--ascii", "api").stdout == "impl\nother\n"
    assert "did you mean tool" in weft("graph", "--static", "toll", status=1).stderr


def test_graph_of_installs_tells_like_nodes_apart(weft):
    assert "nothing is installed" in weft("graph", "--installed", status=1).stderr
    weft("install", "lib+shared")
    weft("install", "lib~shared")
    text = weft("graph", "--installed").stdout
    roots = re.findall(r"^lib@2/(\w+)", text, flags=re.MULTILINE)
    assert set(roots) == {hash_of(weft, each)[:7] for each in ("lib+shared", "lib~shared")}
    assert len(text.splitlines()) == 4
    assert weft("graph", "--installed", "deep").stdout == "deep@1\n"


def test_diff_solves_what_is_not_installed(weft):
    a, b = ["app@1", "^lib~shared"], ["app+extra"]
    result = weft("diff", "-a", "version", "-a", "variant_value", "--ignore", "extra", *a, *b)
    assert result.stdout.splitlines() == [
        f"--- app@1/{hash_of(weft, *a)}",
        f"+++ app@2/{hash_of(weft, *b)}",
        "@@ variant_value @@",
        "-  app extra False",
        "+  app extra True",
        "-  lib shared False",
        "+  lib shared True",
        "@@ version @@",
        "-  app 1",
        "+  app 2",
    ]
    assert "app+extra is not installed" in result.stderr
    assert weft("diff", "lib", "lib@2").stdout.endswith("No differences\n")


def test_diff_as_json_keeps_the_order_of_a_spec_and_a_file(weft):
    (weft.home / "saved.json").write_text(weft("spec", "--json", "lib", "^other").stdout)
    document = json.loads(weft("diff", "--json", "saved.json", "lib", "cflags=-g -O").stdout)
    assert set(document) == {"intersect", "a_not_b", "b_not_a", "a_name", "b_name"}
    assert ["virtual_on_edge", "lib other api"] in document["a_not_b"]
    assert ["depends_on", "lib impl link"] in document["b_not_a"]
    assert ["node_flag", "lib cflags -O"] in document["b_not_a"]
    assert ["version", "lib 2"] in document["intersect"]


def test_diff_of_installs(weft):
    weft("install", "lib@1")
    weft("install", "lib@2")
    assert "--first" in weft("diff", "lib", "lib@2", status=1).stderr
    result = weft("diff", "--first", "-a", "version", "lib", "lib@2")
    assert result.stdout.splitlines()[2:] == ["@@ version @@", "-  lib 1", "+  lib 2"]
    assert result.stderr == ""
    hashes = ["/" + hash_of(weft, each)[:7] for each in ("lib@1", "lib@2")]
    assert weft("diff", "-a", "version", *hashes).stdout == result.stdout
    weft("diff", hashes[0], "/zzzzzzz", status=1)

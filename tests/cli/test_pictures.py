"""`graph --svg` and `--json`, with the real dot, and `install --trace`."""

import json
import os
import resource
import signal
import time
import xml.etree.ElementTree as ET

import pytest
from conftest import Weft
from tracing import Trace, names

SVG, TITLE = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}title"
GROUPS = f".//{SVG}g[@class]"


def add(repo, name, head="", body="pass", source='has_code = False\nversion("1.0")'):
    method = f"def install(self, spec, prefix):\n    touch(prefix.done)\n    {body}"
    repo.add(name, f"{source}\n{head}\n{method}", imports="import os, time")


class Picture:
    """Boxes by name, and arrows by the names at their ends."""

    def __init__(self, text):
        top = ET.fromstring(text)
        self.boxes, self.arrows, called = {}, {}, {}
        groups = [(each.get("class").split()[0], each) for each in top.findall(GROUPS)]
        for group in (each for kind, each in groups if kind == "node"):
            called[group.findtext(f"{SVG}title")] = name = group.findtext(f".//{SVG}text")
            self.boxes[name] = group
        for group in (each for kind, each in groups if kind == "edge"):
            ends = tuple(called[end] for end in group.findtext(f"{SVG}title").split("->"))
            dashes = group.find(f".//{SVG}path").get("stroke-dasharray")
            self.arrows[ends] = "dashed" if dashes else "solid"
        self.legend = [each.text for each in top.findall(f"{SVG}g/{SVG}text")]

    def tooltip(self, name):
        return self.boxes[name].find(f".//{SVG}a").get(TITLE)

    def in_grey(self, name):
        """Its corners, its dashes, and whether it is dark."""
        shape = self.boxes[name].find(f".//{SVG}a")[0]
        is_dark = sum(bytes.fromhex(shape.get("fill")[1:])) < 3 * 128
        return shape.tag, shape.get("stroke-dasharray"), is_dark


STATES = {
    "app": "to_build",
    "tool": "to_build",
    "packed": "cached",
    "packer": "unneeded",
    "here": "installed",
    "shared": "upstream",
    "system": "external",
}


@pytest.fixture(scope="module")
def mixed(site):
    """A user for whom `app` has a node in each state."""
    builder, repo = site
    needs = 'depends_on("packed")\ndepends_on("here")\ndepends_on("api")\ndepends_on("shared")'
    add(repo, "app", f'{needs}\ndepends_on("tool", type="build")\nvariant("note", default="x")')
    add(repo, "tool", 'depends_on("system")')
    add(repo, "packed", 'depends_on("shared")\ndepends_on("packer", type="build")')
    add(repo, "here", 'depends_on("shared")')
    add(repo, "system", 'provides("api")')
    add(repo, "shared")
    add(repo, "packer")
    add(repo, "hen", 'depends_on("egg", when="@2")\ndepends_on("shared")')
    add(repo, "egg", 'depends_on("hen")\ndepends_on("shared")')
    builder.use(repo, embedded=False)
    builder("install", "packed")
    cache = builder.home / "binaries"
    builder(
        "buildcache",
        "push",
        "--unsigned",
        "--update-index",
        cache,
        "packed",
    )
    builder("uninstall", "-y", "packed", "packer")

    user = Weft(builder.home.with_name("user"))
    user.use(repo, embedded=False)
    user.configure("upstreams", {"site": {"install_tree": str(builder.home / "store")}})
    user.configure("mirrors", {"site": {"url": str(cache), "signed": False}})
    external = {"spec": "system@1.0", "prefix": "/usr"}
    user.configure("packages", {"system": {"externals": [external], "buildable": False}})
    user("install", "here")
    return user


def graph(weft, *words):
    document = json.loads(weft(*words, "--json").stdout)
    called = {node["id"]: node["name"] for node in document["nodes"]}
    return (
        [called[root] for root in document["roots"]],
        {node["name"]: node for node in document["nodes"]},
        {(called[edge["from"]], called[edge["to"]]): edge for edge in document["edges"]},
    )


def test_json_has_each_state_and_every_edge(mixed):
    roots, nodes, edges = graph(mixed, "graph", "app")
    assert roots == ["app"]
    assert {name: node["state"] for name, node in nodes.items()} == STATES
    assert nodes["app"]["id"] == mixed("spec", "--format", "{hash}", "app").stdout.strip()
    assert nodes["app"]["spec"].startswith("app@1.0 ") and nodes["app"]["version"] == "1.0"
    assert len(edges) == 9 and edges["app", "tool"]["types"] == ["build"]
    assert edges["app", "system"]["virtuals"] == ["api"] and not edges["app", "here"]["virtuals"]


def test_states_can_be_told_apart_without_colour(mixed):
    picture = Picture(mixed("graph", "--svg", "app").stdout)
    assert {name: box.get("class").split()[1] for name, box in picture.boxes.items()} == STATES
    assert len({picture.in_grey(name) for name in STATES}) == len(set(STATES.values()))
    assert picture.legend == [
        "2 to be built",
        "1 in a binary cache",
        "1 installed",
        "1 installed upstream",
        "1 external",
        "1 not needed",
        "links or runs",
        "only builds or tests",
    ]
    assert picture.boxes["system"].findall(f".//{SVG}text")[1].text == "1.0 · api"
    alone = Picture(mixed("graph", "--svg", "--installed", "shared").stdout)
    assert alone.legend == ["1 installed upstream"]


def test_only_arrows_that_others_imply_are_left_out(mixed):
    assert Picture(mixed("graph", "--svg", "app").stdout).arrows == {
        ("app", "packed"): "solid",
        ("app", "here"): "solid",
        ("app", "system"): "solid",  # the way through `tool` is only for building
        ("app", "tool"): "dashed",
        ("tool", "system"): "solid",
        ("packed", "shared"): "solid",
        ("packed", "packer"): "dashed",
        ("here", "shared"): "solid",
    }
    cycle = Picture(mixed("graph", "--svg", "--static", "hen").stdout)
    assert set(cycle.arrows) == {("hen", "egg"), ("egg", "hen"), ("egg", "shared")}
    assert graph(mixed, "graph", "--static", "hen")[1]["egg"] == {"id": "egg", "name": "egg"}


def test_a_tooltip_has_the_whole_spec_as_text(mixed):
    odd = r'<b>&amp;"\N\n]é'
    words = ("graph", f"app note='{odd}'")
    node = graph(mixed, *words)[1]["app"]
    assert "<b>&amp;" in node["spec"]
    assert Picture(mixed(*words, "--svg").stdout).tooltip("app").splitlines() == [
        node["spec"],
        f"/{node['id']}: to be built",
        "depends on here, packed, shared, system, tool",
    ]


def test_an_environment_is_drawn_as_it_is_locked(mixed, tmp_path):
    graph_it = ("-e", tmp_path, "graph")
    (tmp_path / "spack.yaml").write_text("spack: {specs: [], view: false}")
    assert "has no specs" in mixed(*graph_it, status=1).stderr
    mixed("-e", tmp_path, "add", "here")
    assert mixed(*graph_it).stdout == mixed("graph", "here").stdout
    assert not (tmp_path / "spack.lock").exists()

    mixed("-e", tmp_path, "add", "tool")
    mixed("-e", tmp_path, "concretize")
    mixed("-e", tmp_path, "config", "add", "packages:tool:require:'@9'")
    assert graph(mixed, *graph_it)[0] == ["here", "tool"]
    assert graph(mixed, *graph_it, "--static")[0] == ["here", "tool"]


def test_a_missing_or_broken_dot_is_named(mixed, tmp_path):
    result = mixed("graph", "--svg", "here", env={"PATH": str(tmp_path)}, status=1)
    assert result.stdout == "" and "needs Graphviz's dot" in result.stderr
    (tmp_path / "dot").write_text("#!/bin/sh\necho '<svg'; echo no plug-in >&2; exit 3\n")
    (tmp_path / "dot").chmod(0o755)
    path = f"{tmp_path}:{os.environ['PATH']}"
    result = mixed("graph", "--svg", "here", env={"PATH": path}, status=1)
    assert result.stdout == "" and "exit status 3\nno plug-in" in result.stderr
    for other in ("--json", "--dot", "--color"):
        mixed("graph", "--svg", other, "here", status=2)


@pytest.fixture
def file(weft, repo, tmp_path):
    """For the trace. A build of `held` lasts until the file `go` is beside it."""
    weft.use(repo, embedded=False)
    begin, go = tmp_path / "begun", tmp_path / "go"
    add(
        repo,
        "held",
        body=f'touch("{begin}")\n    while not os.path.exists("{go}"): time.sleep(.02)',
    )
    yield tmp_path / "trace.json"
    go.touch()


def wait_until(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.02)


def test_a_trace_follows_the_graph(weft, repo, file, tarball):
    url, digest = tarball("base-1.0", {"file": "text"})
    add(
        repo,
        "base",
        body="time.sleep(0.3)",
        source=f'version("1.0", sha256="{digest}", url="{url}")',
    )
    add(repo, "left", 'depends_on("base")')
    add(repo, "right", 'depends_on("base", type="build")')
    add(repo, "top", 'depends_on("left")\ndepends_on("right")')
    file.write_text("stale " * 9999)
    before = time.monotonic()
    weft("install", "-j2", "--trace", file, "top")
    seconds = time.monotonic() - before

    trace = Trace(file)
    _, nodes, edges = graph(weft, "graph", "top")
    assert names(trace["weft"]) == ["solve", "plan", "install", "views and modules"]
    assert names(trace["base"]) == ["download base", "build base"]
    build = {name: trace[name][-1] for name in nodes}
    assert names(build["base"].inside) == ["unpack", "install"]
    assert 0.3e6 < build["base"].end - build["base"].start < seconds * 1e6
    whole = trace["weft"][2]
    for name, each in build.items():
        assert (each.args["hash"], each.args["result"]) == (nodes[name]["id"], "installed")
        assert whole.start < each.start < each.end < whole.end
    assert len(edges) == 4 and all(build[low].end < build[high].start for high, low in edges)
    assert (trace.slots[0], max(trace.slots), trace.slots[-1]) == (0, 2, 0)

    weft("install", "--trace", file, "top")
    assert list(Trace(file)) == ["weft"]


def test_installs_from_a_cache_are_traced(mixed, tmp_path):
    mixed("install", "--trace", tmp_path / "trace", "packed")
    mixed("uninstall", "-y", "packed")
    trace = Trace(tmp_path / "trace")
    assert list(trace) == ["weft", "packed"] and names(trace["packed"]) == ["cache packed"]
    assert names(trace["packed"][0].inside) == ["fetch", "unpack"]


def test_a_failure_is_traced(weft, repo, file):
    add(repo, "bad", body='raise InstallError("no luck")')
    add(repo, "top", 'depends_on("bad")')
    weft("install", "--trace", file, "top", status=1)
    trace = Trace(file)
    (bad,), (top,) = trace["bad"], trace["top"]
    assert bad.args["result"] == "failed" and "no luck" in bad.args["reason"]
    assert (top.name, top.args["reason"]) == ("abandoned", "skipped: bad failed")
    assert bad.end < top.start < trace["weft"][-1].end

    weft("install", "--trace", file, "top@9", status=1)
    assert names(Trace(file)["weft"]) == ["solve"]


@pytest.mark.parametrize(("how", "result"), [(signal.SIGINT, "abandoned"), (signal.SIGKILL, None)])
def test_a_trace_outlives_a_signal(weft, file, how, result):
    with weft.start("install", "--trace", file, "held") as process:
        wait_until(file.with_name("begun").exists, process)
        wait_until(lambda: "build held" in file.read_text(), process)
        process.send_signal(how)
        assert process.wait(60) == -how
        file.with_name("go").touch()
    (build,) = Trace(file)["held"]
    assert (build.name, build.args.get("result")) == ("build held", result)


def test_a_wait_for_another_weft_is_traced(weft, file):
    first = weft.start("install", "held")
    wait_until(file.with_name("begun").exists, first)
    second = weft.start("install", "--trace", file, "held")
    wait_until(lambda: file.exists() and "waiting for" in file.read_text(), second)
    file.with_name("go").touch()
    for process in (first, second):
        process.communicate(timeout=120)
        assert process.returncode == 0
    *waits, mark = Trace(file)["held"]
    assert waits[0].name.startswith("waiting for") and str(first.pid) in waits[0].name
    assert mark.name == "installed"


def test_a_file_that_cannot_be_written_is_refused_first(weft, file, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "no/folder", tmp_path, tmp_path / "pipe", "/dev/full", "/dev/stdout"):
        said = weft("install", "--trace", path, "held", status=1).stderr
        assert said.startswith(f"error: cannot write the trace {path}: ")
    assert not (weft.home / "store").exists()


def test_a_trace_that_runs_out_of_room_fails_no_install(mixed, tmp_path):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    mixed("install", "here")
    said = mixed("install", "--trace", tmp_path / "trace", "here", preexec_fn=limit).stderr
    assert said.count("ends here: File too large") == 1
    assert Trace(tmp_path / "trace")["weft"][0].name == "solve"


def test_a_long_spec_is_cut_in_its_tooltip(mixed):
    picture = Picture(mixed("graph", "--svg", "app", "note=" + "x" * 20_000).stdout)
    assert len(picture.tooltip("app")) == 2500


def test_a_password_in_a_spec_stays_out_of_the_trace(weft, repo, tmp_path):
    add(repo, "app", 'variant("note", default="x")')
    weft("install", "--trace", tmp_path / "trace", "app", "note=https://ann:secret@localhost/")
    text = (tmp_path / "trace").read_text()
    assert "localhost" in text and "secret" not in text

"""Locks, spec files, indexes and settings that aim at paths, options, the terminal or memory."""

import hashlib
import json
import os

import pytest
from hostile import capped, cases, refusal

RECIPE = 'has_code = False\nversion("1")\ndef install(self, spec, prefix): touch(prefix.done)'
ESCAPE = "\x1b]0;title\x07"
ARCH = {"platform": "linux", "platform_os": "old7", "target": "x86_64"}


def node(name, *below, virtuals=(), **fields):
    def digest(text):
        return hashlib.md5(text.encode()).hexdigest()

    how = {"deptypes": ["build", "link", "run"], "virtuals": virtuals}
    edges = [{"name": each, "hash": digest(each), "parameters": how} for each in below]
    entry = {"name": name, "version": "1", "namespace": "test", "arch": ARCH, "parameters": {}}
    return {**entry, "hash": digest(name), "dependencies": edges, **fields}


def spec_file(nodes):
    return {"spec": {"_meta": {"version": 5}, "nodes": nodes}}


def lock(nodes, **root):
    return {
        "_meta": {"lockfile-version": 7},
        "roots": [{"hash": nodes[0]["hash"], "spec": "app", **root}],
        "concrete_specs": {each["hash"]: each for each in nodes},
    }


def database(nodes):
    flags = {"installed": True, "in_buildcache": True, "path": "/none"}
    installs = {each["hash"]: {"spec": each, **flags} for each in nodes}
    return {"database": {"version": "8", "installs": installs}}


def text_of(document):
    return document if isinstance(document, str) else json.dumps(document)


def environment(folder, document, manifest="spack: {specs: [app], view: false}"):
    (folder / "spack.yaml").write_text(manifest)
    (folder / "spack.lock").write_text(text_of(document))
    return folder


def with_cache(weft, folder, document):
    (top := folder / "build_cache").mkdir()
    (top / "index.json").write_text(text := text_of(document))
    (top / "index.json.hash").write_text(hashlib.sha256(text.encode()).hexdigest())
    weft.configure("mirrors", {"site": str(folder)})


HOSTILE_FIELDS = {
    "name up": {"name": "../up"},
    "name as an option": {"name": "--help"},
    "hash up": {"hash": "../../up"},
    "version up": {"version": ".."},
    "no version": {"version": ""},
    "version as an option": {"version": "-rf"},
    "ref up": {"version": "git.a/../../../up=1"},
    "ref as an option": {"version": "git.--upload-pack=1"},
    "namespace up": {"namespace": "../up"},
    "platform up": {"arch": {**ARCH, "platform": ".."}},
    "os up": {"arch": {**ARCH, "platform_os": "a/../.."}},
    "target": {"arch": {**ARCH, "target": "x" + ESCAPE}},
    "patch up": {"patches": ["../up"]},
    "variant": {"parameters": {ESCAPE: True}},
    "value": {"parameters": {"dev_path": "/a\0b"}},
    "flag": {"parameters": {"cflags": [ESCAPE]}},
    "prefix": {"external": {"path": "/usr" + ESCAPE}},
    "module as an option": {"external": {"path": "/usr", "module": ["--force"]}},
    "attributes": {"external": {"path": "/usr", "extra_attributes": "text"}},
}


@cases("fields", HOSTILE_FIELDS)
def test_a_hostile_node_is_refused_in_a_lock_or_a_spec_file(weft, tmp_path, fields):
    nodes = [{**node("app"), **fields}]
    (tmp_path / "app.json").write_text(json.dumps(spec_file(nodes)))
    for words, name in (
        (["install", "-f", tmp_path / "app.json"], "app.json: cannot read this spec"),
        (["-e", environment(tmp_path, lock(nodes)), "install"], "spack.lock: cannot read"),
    ):
        message = refusal(weft, *words)
        assert name in message and "\x1b" not in message


@cases(
    "document",
    {
        "virtual": lock([node("app", "lib", virtuals=["../up"]), node("lib")]),
        "group": lock([node("app")], group=ESCAPE),
        "root": lock([node("app")], spec=f"app x='{ESCAPE}'"),
    },
)
def test_the_rest_of_a_lock_is_checked_too(weft, tmp_path, document):
    message = refusal(weft, "-e", environment(tmp_path, document), "find", "-c")
    assert "spack.lock: cannot read" in message and "\x1b" not in message


def test_hostile_nodes_are_left_out_of_a_cache_and_of_spacks_store(weft, tmp_path):
    nodes = [{**node(f"bad{n}"), **fields} for n, fields in enumerate(HOSTILE_FIELDS.values())]
    nodes += [node("old", compiler={"name": "../up", "version": "1"})]
    nodes += [node("user", "good", virtuals=[ESCAPE]), node("good")]
    with_cache(weft, tmp_path, database(nodes))
    listed = capped(weft, "buildcache", "list", "--allarch")
    assert [word for word in listed.stdout.split() if "@1" in word] == ["good@1"]

    (tmp_path / ".spack-db").mkdir()
    (tmp_path / ".spack-db/index.json").write_text(json.dumps(database(nodes)))
    weft.configure("upstreams", {"spack": {"install_tree": str(tmp_path)}})
    found = capped(weft, "find", "--format", "{name}")
    assert found.stdout.split() == ["good"]
    assert "\x1b" not in listed.stderr + found.stderr


def test_a_value_stays_text_in_prefixes_modules_and_views(weft, repo, tmp_path):
    weft.use(repo, embedded=False)
    repo.add("app", RECIPE)
    value = f"../../../$(touch {tmp_path}/ran)[exec touch {tmp_path}/ran]\"\n'"
    places = {"all": "{variants.x.value}/{name}"}
    settings = {
        "specs": ["app"],
        "view": {"default": {"root": "view", "projections": places}},
        "config": {"install_tree": {"projections": {"all": "a{variants.x.value}/{hash}"}}},
        "modules": {"default": {"enable": ["tcl"], "tcl": {"projections": places}}},
    }
    (folder := tmp_path / "env").mkdir()
    environment(
        folder, lock([node("app", parameters={"x": value})]), json.dumps({"spack": settings})
    )
    capped(weft, "-e", folder, "install")
    assert sorted(os.listdir(tmp_path)) == ["env", "home", "repos"]
    [module] = (path for path in weft.home.glob("modules/**/app*") if path.is_file())
    assert "\\[exec touch" in module.read_text() and " [exec" not in module.read_text()


def nested(depth):
    return "[" * depth + "]" * depth


@cases(
    "make, message",
    {
        "deep": (lambda: nested(1_000_000), "nest more than 64 deep"),
        "wide": (lambda: "[" + "0," * 50_000_000 + "0]", "more than 50 million values"),
        "chain": (
            lambda: lock([*(node(f"n{n}", f"n{n + 1}") for n in range(1001)), node("n1001")]),
            "nest more than 1000 deep",
        ),
        "cycle": (lambda: lock([node("app", "lib"), node("lib", "app")]), "depends on itself"),
    },
)
def test_a_lock_has_limits(weft, tmp_path, make, message):
    assert message in refusal(weft, "-e", environment(tmp_path, make()), "find")
    (tmp_path / "spack.lock").unlink()  # it may be large


def with_installs(text):
    return '{"database": {"version": "8", "installs": {' + text + "}}}"


@cases(
    "text, message",
    {
        "deep": (nested(100_000), "nest more than 64 deep"),
        "wide": ("[" + "0," * 60_000 + "0]", "more than 50000 values"),
        "wide record": (with_installs('"a": {"b": [' + "0," * 60_000 + "0]}"), "more than 50000"),
        "no records": (with_installs('"a": []'), "not records"),
    },
)
def test_an_index_has_limits(weft, tmp_path, text, message):
    with_cache(weft, tmp_path, text)
    assert message in capped(weft, "buildcache", "list", status=None).stderr


@pytest.mark.parametrize("name", ["spack.yaml", "spack.lock"])
def test_a_file_that_is_endless_or_vast_is_not_read(weft, tmp_path, name):
    file = environment(tmp_path, "") / name
    os.truncate(file, 3_000_000_000)
    assert "larger than 2.0 GB" in refusal(weft, "-e", tmp_path, "find")
    if name == "spack.lock":
        file.unlink()
        file.symlink_to("/dev/zero")
        assert "larger than 256.0 MB" in refusal(weft, "-e", tmp_path, "find")


def test_no_command_walks_every_path_of_a_graph(weft, repo, tmp_path):
    """Each of its 40 levels doubles their number."""
    weft.use(repo, embedded=False)
    levels = [["app"], *([f"a{n}", f"b{n}"] for n in range(40)), []]
    nodes = [node(name, *below) for level, below in zip(levels, levels[1:]) for name in level]
    for each in nodes[1:]:
        each["external"] = {"path": str(tmp_path)}
    repo.add("app", RECIPE)
    for each in nodes[1:]:
        repo.add(each["name"], RECIPE)
    environment(tmp_path, lock(nodes), "spack: {specs: [app], view: true}")
    for command in (
        "install",
        "spec --cover edges",
        "graph app",
        "find -d ^b39",
        "find --json --deps",
        "dependents -it b39",
        "dependencies -it app",
        "diff app a0",
        "load --sh app",
        "module tcl refresh -y",
        "gc -y",
        "uninstall -y --remove app",
    ):
        if command.startswith("uninstall"):
            assert "2 million paths" in refusal(weft, "-e", tmp_path, "spec", "--cover", "paths")
        capped(weft, "-e", tmp_path, *command.split())


def lines(first, pattern, count):
    return "\n".join([first, *(pattern.format(n=n + 1, last=n) for n in range(count))])


@cases(
    "text, message",
    {
        "deep": ("a: " + nested(100_000), "nested more than 64 deep"),
        "laughs": (lines("a0: &a0 x", "a{n}: &a{n} [*a{last}, *a{last}]", 60), "200000 values"),
        "long alias": (f"a: &a {'x' * 1_000_000}\nb: [{'*a,' * 100_000}]", "64.0 MB of text"),
        "deep aliases": (
            lines("a0: &a0 x", "a{n}: &a{n} " + "[" * 40 + "*a{last}" + "]" * 40, 60),
            "nested more than 64 deep",
        ),
        "nested anchors": (
            "a: " + "".join(f"&a{n} [" for n in range(60)) + "x," * 20_000 + "]" * 60,
            "200000 values",
        ),
        "alias of itself": ("a: &a [*a]", "inside what it stands for"),
    },
)
def test_yaml_has_limits(weft, tmp_path, text, message):
    (tmp_path / "spack.yaml").write_text(text)
    error = refusal(weft, "-e", tmp_path, "find")
    assert message in error and "spack.yaml:" in error


TEN = [f"+v{n}" for n in range(10)]


@cases(
    "settings, message",
    {
        "wide": ({"specs": [{"matrix": [["app"], *[TEN] * 12]}]}, "more than 100000 specs"),
        "many rows": ({"specs": [{"matrix": [TEN] * 5 + [["+a"]] * 9000}]}, "more than 256.0 MB"),
        "doubling": (
            {
                "definitions": [{"d0": ["a" * 1000]}]
                + [{f"d{n + 1}": [{"matrix": [[f"$d{n}"], [f"$d{n}"]]}]} for n in range(60)],
                "specs": ["$d60"],
            },
            "more than 256.0 MB",
        ),
        "chain": (
            {"definitions": [{f"d{n}": [f"$d{n + 1}"]} for n in range(99)], "specs": ["$d0"]},
            "nest more than 64 deep",
        ),
        "cycle": ({"definitions": [{"a": ["$a"]}], "specs": ["$a"]}, "refers to itself"),
        "include cycle": ({"include": ["spack.yaml"]}, "includes itself"),
        "long spec": ({"specs": ["a" * 70_000]}, "at most 65536 characters"),
        "wide spec": ({"specs": ["a" + "^b" * 2000]}, "at most 1024 dependencies"),
    },
)
def test_a_manifest_has_limits(weft, tmp_path, settings, message):
    (tmp_path / "spack.yaml").write_text(json.dumps({"spack": settings}))
    assert message in refusal(weft, "-e", tmp_path, "concretize")


def test_includes_that_multiply_are_refused(weft, tmp_path):
    for n in range(40):
        (tmp_path / f"{n}.yaml").write_text(f"include: [{n + 1}.yaml, {n + 1}.yaml]")
    (tmp_path / "40.yaml").touch()
    (tmp_path / "spack.yaml").write_text("spack: {include: [0.yaml]}")
    assert "make 1000 scopes" in refusal(weft, "-e", tmp_path, "find")

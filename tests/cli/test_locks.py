"""spack.lock: every version is read, and what is written stays what Spack reads."""

import json

import pytest

TOP, LEAF = "t" * 32, "l" * 32
RECIPE = """
has_code = False
version("1.0")
{}
def install(self, spec, prefix):
    touch(join_path(prefix, "file"))
"""


def lock_of_version(version):
    """`top ^leaf`, in the shape that this version has."""
    by_build_hash = version in (2, 3)
    key = {h: "b" + h[1:] if by_build_hash else h for h in (TOP, LEAF)}
    edge = {"build_hash" if version == 3 else "hash": key[LEAF]}
    types = ["build", "link"]
    edge |= {"type": types} if version < 5 else {"parameters": {"deptypes": types, "virtuals": []}}

    def node(name, digest, **more):
        arch = {"platform": "linux", "platform_os": "old7", "target": "x86_64"}
        entry = {"version": "1.0", "namespace": "test", "arch": arch, "parameters": {}, **more}
        if version > 1:
            entry["hash"] = digest
        if version < 6:
            entry["compiler"] = {"name": "gcc", "version": "9.3.0"}
        return {name: entry} if version < 3 else {"name": name, **entry}

    edges = {"leaf": edge} if version < 3 else [{"name": "leaf", **edge}]
    return {
        "_meta": {"file-type": "spack-lockfile", "lockfile-version": version},
        "roots": [{"hash": key[TOP], "spec": "top", **({"group": "g"} if version > 6 else {})}],
        "concrete_specs": {
            key[TOP]: node("top", TOP, dependencies=edges),
            key[LEAF]: node("leaf", LEAF),
        },
    }


@pytest.fixture(scope="module")
def program(site):
    weft, repo = site
    weft.use(repo, embedded=False)
    repo.add("leaf", RECIPE.format(""))
    repo.add("top", RECIPE.format('depends_on("leaf")'))
    return weft


def created_from(weft, folder, lock):
    (folder / "old.lock").write_text(json.dumps(lock))
    weft("env", "create", "--without-view", "-d", folder / "env", folder / "old.lock")
    return folder / "env"


@pytest.mark.parametrize("version", range(1, 8))
def test_each_version_keeps_its_hashes(program, tmp_path, version):
    env = created_from(program, tmp_path, lock_of_version(version))
    assert "nothing new" in program("-e", env, "concretize").stderr
    written = json.loads((env / "spack.lock").read_text())
    assert written["_meta"]["lockfile-version"] == max(version, 6)
    assert written["roots"][0]["hash"] == TOP
    top = written["concrete_specs"][TOP]
    assert top["dependencies"] == [
        {
            "name": "leaf",
            "hash": LEAF,
            "parameters": {"deptypes": ["build", "link"], "virtuals": []},
        }
    ]
    assert "compiler" not in top
    assert top.get("annotations", {}).get("compiler") == ("gcc@=9.3.0" if version < 6 else None)


def test_a_lock_is_installed_as_it_stands(program, tmp_path):
    env = created_from(program, tmp_path, lock_of_version(6))
    program("-e", env, "install")
    assert (env / "spack.lock").read_text() == (tmp_path / "old.lock").read_text()
    assert program("-e", env, "find", "--format", "{hash}").stdout.split() == [LEAF, TOP]


def test_a_splice_survives_rewriting(program, tmp_path):
    lock, built = lock_of_version(6), "s" * 32
    nodes = lock["concrete_specs"]
    nodes[built] = {**nodes[LEAF], "hash": built}
    nodes[LEAF]["build_spec"] = {"name": "leaf", "hash": built}
    env = created_from(program, tmp_path, lock)
    program("-e", env, "concretize")
    assert json.loads((env / "spack.lock").read_text())["concrete_specs"] == nodes


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace('version": 6', 'version": 8'), "use a newer weft"),
        (lambda text: text[:-20], "parse error"),
        (lambda text: text.replace(LEAF, "x" * 32, 1), "no node has the hash"),
    ],
)
def test_an_unreadable_lock_is_left_alone(program, tmp_path, spoil, message):
    env = created_from(program, tmp_path, lock_of_version(6))
    text = spoil(json.dumps(lock_of_version(6)))
    (env / "spack.lock").write_text(text)
    error = program("-e", env, "concretize", "-f", status=1).stderr
    assert message in error
    assert "spack.lock" in error
    assert (env / "spack.lock").read_text() == text


def test_an_edited_patch_gives_a_new_lock(weft, repo, tmp_path):
    """spack/spack#45472"""
    weft.use(repo, embedded=False)
    patch = repo.add("app", 'version("1.0")\npatch("fix.patch")').parent / "fix.patch"
    patch.write_text("a\n")
    (tmp_path / "spack.yaml").write_text("spack: {specs: [app], view: false}\n")
    lock = tmp_path / "spack.lock"
    weft("-e", tmp_path, "concretize")
    first = lock.read_text()
    weft("-e", tmp_path, "concretize", "-f")
    assert lock.read_text() == first

    patch.write_text("b\n")
    old = json.loads(first)["roots"][0]["hash"]
    assert weft("-e", tmp_path, "find", "-c", "--format", "{hash}").stdout.split() == [old]
    weft("-e", tmp_path, "concretize", "-f")
    assert json.loads(lock.read_text())["roots"][0]["hash"] != old

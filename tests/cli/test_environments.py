"""Environments: their manifests, the commands that change them, and what they keep installed."""

import hashlib
import json
import shutil
import textwrap
from pathlib import Path

import pytest

NO_CODE = """
has_code = False
version("2.0")
version("1.0")
variant("fast", default=False, description="")
{}
def install(self, spec, prefix):
    touch(join_path(prefix, self.name))
"""

COPIES = """
version("1.0", sha256="0" * 64)
def install(self, spec, prefix):
    install("main.txt", prefix)
    touch("made-in-place")
"""


@pytest.fixture(scope="module")
def recipes(site):
    _, repo = site
    for name in ("lib", "tool", "other"):
        repo.add(name, NO_CODE.format(""))
    repo.add("app", NO_CODE.format('depends_on("lib")\ndepends_on("tool", type="build")'))
    repo.add("peer", NO_CODE.format('depends_on("lib")'))
    repo.add("mine", COPIES)
    repo.add("user", NO_CODE.format('depends_on("mine")'))
    return site


@pytest.fixture
def weft(weft, recipes):
    shared, repo = recipes
    weft.use(repo, embedded=False)
    weft.configure("config", {"misc_cache": str(shared.home / "cache")})
    return weft


class Environment:
    def __init__(self, weft, name, body):
        self.weft, self.folder = weft, weft.home / "environments" / name
        self.manifest, self.lock = self.folder / "spack.yaml", self.folder / "spack.lock"
        self.folder.mkdir(parents=True)
        self.manifest.write_text(
            "spack:\n  view: false\n" + textwrap.indent(textwrap.dedent(body).lstrip("\n"), "  ")
        )

    def __call__(self, *args, **options):
        return self.weft("-e", self.folder, *args, **options)

    def wanted(self):
        return [line[4:] for line in self("find", "-r").stdout.splitlines()[2:]]

    def locked(self):
        return {root["spec"]: root["hash"] for root in json.loads(self.lock.read_text())["roots"]}

    def libs(self):
        """For each root, the version of `lib` in its graph."""
        nodes = json.loads(self.lock.read_text())["concrete_specs"]
        return {
            root: nodes[edge["hash"]]["version"]
            for root, key in self.locked().items()
            for edge in nodes[key].get("dependencies", [])
            if edge["name"] == "lib"
        }


@pytest.fixture
def environment(weft):
    return lambda body, name="e": Environment(weft, name, body)


def installed(program):
    return program("find", "--format", "{name}").stdout.split()


def test_definitions_and_matrices_are_written_out(environment):
    env = environment("""
        definitions:
        - apps: [app]
        - {apps: [other], when: platform == 'linux'}
        - {apps: [tool], when: platform == 'darwin'}
        - libs: [lib@1.0, lib@2.0]
        specs:
        - matrix: [[$apps], [$^libs], [+fast]]
          exclude: [other ^lib@2.0]
        - $apps
        - app
        """)
    expected = ["app+fast ^lib@1.0", "app+fast ^lib@2.0", "other+fast ^lib@1.0", "app", "other"]
    assert env.wanted() == expected


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("spec: [app]", "spack.yaml:3:3: unknown key 'spec'"),
        ("specs: app", "spack.yaml:3:10:"),
        ("specs: [$apps]", "spack.yaml:3:11: no list is defined as 'apps'"),
        ("specs: [+fast]", "'+fast' names no package"),
        ("definitions: [a: [$a]]\nspecs: [$a]", "'a' refers to itself"),
        ("specs: [{group: a, needs: [b]}]", "there is no group 'b'"),
        ("specs: [{group: a, needs: [b]}, {group: b, needs: [a]}]", "need each other"),
        ("specs: [{group: a}, {group: a}]", "there is a group 'a' already"),
        (f"specs: [matrix: {[['a', 'b']] * 40}]", "more than 100000 specs"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_locked(environment, body, message):
    env = environment(body)
    assert message in env("concretize", status=1).stderr
    assert not env.lock.exists()


def test_a_group_builds_on_those_that_it_needs(environment):
    env = environment("""
        specs:
        - {group: apps, needs: [base], specs: [app]}
        - group: base
          explicit: false
          specs: [lib]
          override: {packages: {lib: {require: ["@1.0"]}}}
        """)
    env("install")
    assert env("find", "--format", "{name}{@version}", "lib").stdout == "lib@1.0\n"
    assert env("find", "-x", "--format", "{name}").stdout == "app\n"
    assert json.loads(env.lock.read_text())["_meta"]["lockfile-version"] == 7


def test_edits_keep_comments_and_layout(environment):
    env = environment("""
        definitions:
        - extras: [tool]  # few
        specs:
            # the reason
            - lib@1.0   # pinned
            - $extras
        """)
    before = env.manifest.read_text()
    env("add", "app", "+fast")
    env("add", "-l", "extras", "other")
    assert env.manifest.read_text() == before.replace("tool", "tool, other") + "      - app+fast\n"
    assert "spack.yaml:4" in env("remove", "other", status=1).stderr
    assert "did you mean app" in env("add", "apq", status=1).stderr
    env("remove", "app")
    env("remove", "-l", "extras", "other")
    assert env.manifest.read_text() == before


def test_remove_says_what_a_matrix_still_gives(environment):
    env = environment("specs: [lib, app, {matrix: [[lib], ['@1.0']]}]\n")
    assert "still has lib@1.0" in env("remove", "lib").stderr
    assert "still has" not in env("remove", "app").stderr
    assert env.wanted() == ["lib@1.0"]


def test_commands_at_once_lose_no_edit(weft, environment):
    env = environment("specs: []")
    specs = [f"{name}@{version}" for name in ("lib", "tool", "app") for version in ("1.0", "2.0")]
    for process in [weft.start("-e", env.folder, "add", spec) for spec in specs]:
        process.communicate(timeout=120)
    assert sorted(env.wanted()) == sorted(specs)


@pytest.mark.parametrize("unify", ["true", "false", "when_possible"])
def test_adding_a_root_leaves_the_others_alone(weft, environment, unify):
    env = environment(f"specs: [app]\nconcretizer: {{unify: {unify}}}\n")
    env("concretize")
    before = env.locked()["app"]
    weft.configure("packages", {"lib": {"version": ["1.0"]}})
    env("add", "other")
    env("concretize")
    assert env.locked()["app"] == before
    env("deconcretize", "-y", "lib")
    assert list(env.locked()) == ["other"]
    env("concretize")
    assert env.locked()["app"] != before


@pytest.mark.parametrize(("unify", "free"), [("false", "2.0"), ("when_possible", "1.0")])
def test_roots_that_clash_are_solved_unless_all_must_unify(environment, unify, free):
    specs = "specs: [app@1.0 ^lib@1.0, app@2.0 ^lib@2.0, peer]\n"
    env = environment(f"{specs}concretizer: {{unify: {unify}}}\n")
    env("concretize")
    assert env.libs() == {"app@1.0 ^lib@1.0": "1.0", "app@2.0 ^lib@2.0": "2.0", "peer": free}

    strict = environment(f"{specs}concretizer: {{unify: true}}\n", name="strict")
    assert "spack.yaml:3" in strict("concretize", status=1).stderr
    assert not strict.lock.exists()


def test_a_refusal_names_locked_roots_by_short_hashes(environment):
    env = environment("specs: [app ^lib@1.0]\nconcretizer: {unify: true}\n")
    env("concretize")
    (locked,) = env.locked().values()
    env("add", "lib@2.0")
    said = env("concretize", status=1).stderr
    assert f"/{locked[:7]}" in said and locked not in said and "drop /" not in said


def test_the_lock_does_not_depend_on_how_many_solve_at_once(weft, environment):
    env = environment("""
        specs: [matrix: [[app, peer], ["@1.0", "@2.0"], [+fast, ~fast], [^lib@1.0, ^lib@2.0]]]
        concretizer: {unify: false}
        """)
    locks = []
    for jobs in (1, 4):
        env("config", "add", f"config:build_jobs:{jobs}")
        env("concretize", "-f")
        locks.append(env.lock.read_text())
    assert locks[0] == locks[1]
    assert len(set(env.locked().values())) == 16


def test_every_root_that_cannot_be_solved_is_explained(environment):
    env = environment("specs: [app ^lib@3, tool, peer ^lib@4]\nconcretizer: {unify: false}\n")
    said = env("concretize", status=1).stderr
    assert all(part in said for part in ("lib@3", "lib@4", "2 of 3 specs cannot be solved"))
    assert not env.lock.exists()


def test_named_environments_come_and_go(weft, tmp_path):
    weft.configure("config", {"environments_root": str(tmp_path / "all")})
    weft("env", "create", "one")
    weft("env", "create", "two", "one")
    assert "already" in weft("env", "create", "one", status=1).stderr
    assert weft("env", "list").stdout.split() == ["one", "two"]
    assert weft("location", "-e", "two").stdout == f"{tmp_path}/all/two\n"
    assert "In environment one" in weft("-e", tmp_path / "all/one", "env", "status").stdout
    assert "is active" in weft("-e", "one", "env", "remove", "-y", "one", status=1).stderr
    weft("env", "remove", "-y", "one")
    assert weft("env", "list").stdout.split() == ["two"]


def test_a_copied_manifest_still_finds_its_files(weft, tmp_path):
    (tmp_path / "lists.yaml").write_text("definitions:\n- apps: [app]\n")
    (tmp_path / "spack.yaml").write_text("spack:\n  include: [lists.yaml]\n  specs: [$apps]\n")
    weft("env", "create", "copy", tmp_path / "spack.yaml")
    assert weft("-e", "copy", "spec", "--format", "{name}").stdout == "app\n"


def test_installs_are_kept_while_an_environment_needs_them(weft, environment):
    env = environment("specs: [app]\n")
    weft("install", "other@1.0")
    assert "--add" in env("install", "other", status=1).stderr
    before = env.manifest.read_text()
    env("install", "--add", "other@3", status=1)
    assert env.manifest.read_text() == before
    env("install")
    assert installed(env) == ["app", "lib", "tool"]
    assert "`weft -E`" in env("location", "-i", "other", status=1).stderr
    assert "the environment e needs" in weft("uninstall", "-y", "app", status=1).stderr

    env("gc", "-y", "--keep-build-dependencies")
    assert installed(weft) == ["app", "lib", "other", "tool"]
    env("gc", "-y")
    assert installed(weft) == ["app", "lib", "other"]
    weft("gc", "-y", "--except-any-environment")
    assert installed(weft) == ["app", "lib"]
    env("uninstall", "-y", "--remove", "app")
    assert (env.wanted(), env.locked()) == ([], {})
    weft("gc", "-y")
    assert installed(weft) == []


def test_queries_prefer_the_environments_installs(weft, environment):
    env = environment("specs: [app ^lib@1.0]\n")
    env("install")
    weft("install", "--fresh", "app ^lib@2.0", "other")

    def drawn(*words):
        nodes = json.loads(env("graph", "-i", "--json", *words).stdout)["nodes"]
        return sorted(f"{node['name']}@{node['version']}" for node in nodes)

    assert drawn() == drawn("app") == ["app@2.0", "lib@1.0", "tool@2.0"]
    assert drawn("other") == ["other@2.0"]
    assert "lib@1.0" in env("dependencies", "-i", "app").stdout
    assert env.locked()["app ^lib@1.0"][:7] in env("dependents", "-i", "lib").stdout
    assert "lib 1.0" in env("diff", "lib", "lib@2.0").stdout
    tested = env("test", "run").stdout
    assert "lib-1.0" in tested
    assert "lib-2.0" not in tested


def test_an_included_lock_is_built_on(weft, environment):
    base = environment("specs: [lib@1.0]\n", "base")
    env = environment("specs: [app]\ninclude: [../base/spack.lock]\n")
    assert "concretize that environment first" in env("concretize", status=1).stderr
    base("concretize")
    env("concretize")
    assert env("find", "-c", "--format", "{hash}", "lib").stdout.split() == [
        *base.locked().values()
    ]
    assert "e includes base" in weft("env", "remove", "-y", "base", status=1).stderr


def test_a_developed_package_follows_its_files(environment, tmp_path):
    env = environment("specs: [user]\n")
    source = tmp_path / "work"
    source.mkdir()
    (source / "main.txt").write_text("first")
    env("concretize")
    plain = env.locked()
    env("develop", "--path", source, "mine")
    env("install")
    copy = tmp_path / env("location", "-i", "mine").stdout.strip() / "main.txt"
    assert copy.read_text() == "first"
    assert (source / "made-in-place").exists()
    assert "have changed" not in env("install").stderr

    (source / "main.txt").write_text("second")
    assert "the files of mine have changed" in env("install").stderr
    assert copy.read_text() == "second"
    assert installed(env) == ["mine", "user"]
    env("undevelop", "mine")
    env("concretize")
    assert env.locked() == plain


def test_a_missing_folder_gets_the_recipes_source(weft, environment, make_repo, tarball):
    url, _ = tarball("fresh-1.0", {"main.txt": "fetched"})
    digest = hashlib.md5(Path(url.removeprefix("file://")).read_bytes()).hexdigest()
    own = make_repo("own")
    own.add("fresh", COPIES.replace('sha256="0" * 64', f'md5="{digest}", url="{url}"'))
    weft.use(own, embedded=False)
    env = environment("specs: [fresh]\n")
    assert "there is no folder" in env("develop", "--no-clone", "fresh", status=1).stderr
    assert "checked only by MD5" in env("develop", "fresh").stderr
    assert "fresh@=1.0" in env.manifest.read_text()
    shutil.rmtree(env.folder / "fresh")
    env("develop")
    assert (env.folder / "fresh/main.txt").read_text() == "fetched"


def test_developing_keeps_other_requirements_and_takes_any_version(environment, tmp_path):
    env = environment("specs: [app]\npackages: {all: {require: [+fast]}}\n")
    env("develop", "--path", tmp_path, "lib@7")
    env("concretize")
    (lib,) = json.loads(env("find", "-c", "--json", "lib").stdout)
    assert lib["version"] == "7"
    assert (lib["parameters"]["fast"], lib["parameters"]["dev_path"]) == (True, str(tmp_path))


@pytest.fixture
def with_toolchain(environment):
    env = environment("""
        toolchains: {old: '%tool@1.0'}
        specs: ['app %old', other]
        """)
    env("install")
    return env


def test_a_root_with_a_toolchain_counts_as_locked(with_toolchain):
    assert "0 failed" in with_toolchain("fetch").stderr


@pytest.mark.parametrize("words", ["remove", "uninstall -y --remove"])
def test_a_root_with_a_toolchain_is_removed_by_its_hash(with_toolchain, words):
    with_toolchain(*words.split(), with_toolchain("find", "-H", "app").stdout.strip())
    assert with_toolchain.wanted() == ["other"]


def test_gc_says_what_an_environment_loses_and_what_is_only_forgotten(weft, environment):
    weft.configure("packages", {"tool": {"externals": [{"spec": "tool@2.0", "prefix": "/opt"}]}})
    weft("install", "--only", "dependencies", "app")
    env = environment("specs: [lib]\n")
    env("concretize")
    said = weft("gc", status=1).stderr
    assert "the environment e needs lib; gc keeps that after `weft -e e install`" in said
    marked = [line.split()[1] for line in said.splitlines() if "external: only forgotten" in line]
    assert marked == ["tool@2.0~fast"]
    env("install")
    assert "needs" not in weft("gc", "-y").stderr
    assert installed(weft) == ["lib"]


def test_the_hint_for_what_an_environment_needs_can_be_followed(weft, environment):
    environment("specs: [app]\n")("install")
    weft(*weft("uninstall", "-y", "tool", status=1).stderr.split("`")[1].split()[1:], "-y")
    weft("uninstall", "-y", "tool")


def test_hints_lead_into_an_environment_in_a_folder(weft, tmp_path):
    said = weft("env", "create", "-d", tmp_path / "here").stderr
    assert said.splitlines() == [
        f"==> created an environment in {tmp_path}/here",
        f"==> `weft env activate {tmp_path}/here` enters it",
    ]
    assert "`weft -e .`" in weft("add", "app", cwd=tmp_path / "here", status=1).stderr
    assert "`weft -e NAME`" in weft("add", "app", status=1).stderr
    weft("env", "activate", "--sh", ".", cwd=tmp_path / "here")

"""`weft python` and the module `weft`."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import textwrap
import time

import pytest
from conftest import ROOT

INSTALL = """
    has_code = False

    def install(self, spec, prefix):
        mkdirp(prefix.bin)
"""
RECIPES = {
    "app": """
    "An application."
    homepage = "https://example.com/app"
    maintainers("ann")
    tags = ["demo"]
    version("1.9", preferred=True)
    version("1.10")
    version("0.1", deprecated=True)
    variant("mpi", default=True, description="Use MPI")
    variant("api", default="new", values=("old", "new"), when="@1:")
    variant("io", default="a,b", values=("a", "b", "c"), multi=True)
    depends_on("mpi@3:", when="+mpi")
    depends_on("tool", type="build")
    conflicts("+mpi", when="api=old", msg="the old API is serial")
""",
    "fastmpi": """
    version("2.0")
    version("1.0")
    provides("mpi@:3", when="@2:")
    provides("mpi@:2", when="@:1")
    depends_on("lib")
""",
    "lib": '    version("2.0")\n    version("1.0")\n',
    "tool": '    version("1.0")\n',
}


@pytest.fixture(scope="module")
def stack(site):
    """app is installed, over the older lib."""
    weft, repo = site
    for name, body in RECIPES.items():
        repo.add(name, body + INSTALL)
    weft.use(repo, embedded=False)
    weft.env.pop("WEFT_CAPI", None)
    weft.started = time.time()
    weft("install", "app", "^lib@1")
    return weft


def run(weft, code, *options, **how):
    """Runs code in which `weft` and `raises` are known, and gives its output."""
    prelude = "from unittest import TestCase; raises = TestCase().assertRaisesRegex\n"
    return weft(*options, "python", "-c", prelude + textwrap.dedent(code), **how).stdout


def scope_with(folder, packages):
    folder.mkdir()
    (folder / "packages.yaml").write_text(json.dumps({"packages": packages}))
    return folder


# The command


def test_what_follows_the_script_is_its_own(weft):
    show = "import sys; print(__name__, sys.argv[1:]); sys.exit(7)"
    (weft.home / "show.py").write_text(show)
    words = ["-V", "--help", "--", "-c", "", "[a,b]", "$HOME", "--path"]
    for start in (["show.py"], ["-u", "--", "show.py"], ["-m", "show"], ["-c", show], ["-"]):
        result = weft("python", *start, *words, status=7, input=show)
        assert result.stdout == f"__main__ {words}\n"


def test_the_exit_status_is_pythons(weft):
    weft("python", "-c", "import os; os.kill(os.getpid(), 15)", status=-signal.SIGTERM)
    assert "absent.py" in weft("python", "absent.py", status=2).stderr
    assert weft("python", "-c", "1/0", status=1).stderr.endswith("division by zero\n")


@pytest.mark.parametrize("words", ["-c", "-m", "--pth", "-c -m x"])
def test_wrong_usage(weft, words):
    assert weft("python", *words.split(), status=2).stderr.startswith("error: ")


def test_path_and_version(weft):
    env = {"WEFT_PYTHON": sys.executable}
    assert weft("python", "--path", env=env).stdout == f"{sys.executable}\n"
    assert weft("python", "-V", env=env).stdout == f"Python {sys.version.split()[0]}\n"


def test_prompts(weft):
    ours, theirs = pty.openpty()
    env = {**weft.env, "HOME": str(weft.home), "TERM": "dumb"}  # it keeps a history
    process = weft.start("python", stdin=theirs, env=env)
    os.write(ours, b"weft.Spec('a @1')\nexit(3)\n")
    assert "Spec('a@1')" in process.communicate(timeout=60)[0] and process.returncode == 3
    os.close(ours)
    os.close(theirs)

    (weft.home / "first.py").write_text("x = 6")
    assert weft("python", "-i", "first.py", input="x * 7\n", env=env).stdout == "42\n"
    assert weft("python", "-i", "python", "-c", "print(1)", input="2\n").stdout == "1\n"
    (weft.home / "IPython.py").write_text("import sys, weft; print('IPython', sys.argv[1:])")
    assert weft("python", "-i", "ipython", "x.py").stdout == "IPython ['x.py']\n"


def test_the_users_path_and_sitecustomize_stay(weft, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('customized')")
    code = "import os; print(os.environ.get('PYTHONPATH'))"
    assert run(weft, code, env={"PYTHONPATH": str(tmp_path)}) == f"customized\n{tmp_path}\n"
    assert run(weft, code, env={"PYTHONPATH": ""}) == "None\n"


@pytest.mark.parametrize(
    ("code", "absent", "instead"),
    [
        ("import spack.store", "spack.store", "weft.find()"),
        ("from spack import environment", "spack.environment", "weft.environment()"),
        ("import spack.repo; spack.repo.all_package_names()", "spack.repo.all_", "weft.recipe()"),
        ("from spack.spec import Spec; Spec('a').concretized()", "Spec.concret", "weft.solve()"),
        ("import llnl.util.tty", "llnl", "the module `weft`"),
        ("spack.config.get('config')", "spack", "the module `weft`"),
    ],
)
def test_an_absent_internal_gets_a_hint(weft, code, absent, instead):
    error, hint = weft("python", "-c", code, status=1).stderr.splitlines()[-2:]
    assert error.startswith(f"error: this script uses {absent}") and "internal to Spack" in error
    assert hint.startswith(f"hint: use {instead}")


# The module


def test_specs_and_versions(weft):
    run(
        weft,
        """
        import pickle
        from weft import Spec, SpecError, Version

        spec = Spec("site.app @1.2 +mpi io=a,b %gcc ^lib@2:")
        assert (spec.namespace, spec.name, spec.version) == ("site", "app", Version("1.2"))
        assert spec.variants == {"mpi": True, "io": ("a", "b")}
        gcc, lib = spec.dependencies()
        assert (gcc.name, gcc.versions, lib.versions, lib.version) == ("gcc", ":", "2:", None)
        assert spec.satisfies("app@1: io=a") and not Spec("app").satisfies(spec)
        assert Spec("app").intersects(spec) and not spec.intersects("~mpi")
        assert spec.format("{name}-{version}") == "app-1.2"
        assert {Spec(str(spec)), Spec(spec), pickle.loads(pickle.dumps(spec))} == {spec}

        wide = Spec("app@1:3")
        assert wide.constrained("@2:+x") == Spec("app@2:3+x") and wide == Spec("app@1:3")
        raises(SpecError, "contradicts", wide.constrained, "@4")
        raises(SpecError, "app@@1", Spec, "app@@1")
        raises(SpecError, "colour", spec.format, "{colour}")

        texts = ["1.2rc1", "1.2", "1.2.0", "1.10", "develop"]
        assert [str(v) for v in sorted(map(Version, reversed(texts)))] == texts
        assert Version("1.4.9").satisfies("1.2:1.4") and not Version("1.2.1").satisfies("=1.2")
        raises(ValueError, "1 2", Version, "1 2")
        raises(TypeError, "string", Version, 1.10)
        """,
    )


def test_solving_gives_the_commands_graph(stack):
    for reuse, flag in ((None, "--reuse"), (False, "-U"), ("dependencies", "--reuse-deps")):
        text = run(stack, f"print(weft.solve('app', reuse={reuse!r}).to_json())")
        assert text == stack("spec", "--json", flag, "app").stdout
    run(
        stack,
        """
        reused, fresh = weft.solve("app"), weft.solve(weft.Spec("app"), reuse=False)
        assert (str(reused["lib"].version), str(fresh["lib"].version)) == ("1.0", "2.0")
        assert reused.installed and not fresh.installed and fresh.install_time is None
        assert reused.prefix.exists() and not fresh.prefix.exists()
        assert fresh["tool"] == reused["tool"] and fresh["tool"].installed

        lib, by_hash = weft.solve_all(["lib@1", f"/{reused.hash}"])
        assert by_hash == reused and lib == reused["lib"] and weft.solve_all([]) == []
        raises(ValueError, "reuse is", weft.solve, "app", reuse="fresh")
        raises(TypeError, "list", weft.solve_all, "app")
        raises(weft.Error, "did you mean app", weft.solve, "apq")
        raises(weft.Error, "name", weft.solve, "+mpi")
        """,
    )


def test_roots_are_solved_apart_or_together(stack, tmp_path):
    (tmp_path / "concretizer.yaml").write_text("concretizer: {unify: false}")
    code = """
        specs = ["lib@2", "lib@1"]
        assert [str(node.version) for node in weft.solve_all(specs)] == ["2.0", "1.0"]
        raises(weft.NoSolution, "lib", weft.solve_all, specs, together=True)
        """
    run(stack, code, "-C", tmp_path)


def test_a_refusal_carries_the_explanation(stack):
    code = """
        try:
            weft.solve("app+mpi api=old")
        except weft.NoSolution as refusal:
            print("error:", refusal)
            [conflict] = [cause for cause in refusal.causes if "serial" in cause.text]
            assert "conflicts(" in open(conflict.file).readlines()[conflict.line - 1]
            weft.solve_all(refusal.changes[0].request)
        """
    assert run(stack, code) == stack("spec", "app+mpi api=old", status=1).stderr


def test_a_refusal_from_a_stale_index_is_not_printed(weft, repo):
    repo.add("app", 'version("1.0")')
    weft("spec", "app")
    repo.add("app", 'version("1.0")\nversion("2.0")')
    assert "spec" in json.loads(weft("spec", "--json", "app@2").stdout)
    repo.add("app", 'version("2.0")')
    assert json.loads(weft("spec", "--json", "app@1", status=1).stdout)["unsolved"] == ["app@1"]
    repo.add("app", 'version("3.0.0")')
    assert "\nweft.NoSolution: " in weft("python", "-c", "weft.solve('app@1')", status=1).stderr


def test_a_node_is_a_value(stack):
    code = "import dataclasses; (e,) = weft.solve('fastmpi').edges(); print(dataclasses.asdict(e))"
    assert "<Node lib@" in stack("python", "-c", code).stdout
    assert "not iterable" in stack("python", "-c", "list(weft.solve('lib'))", status=1).stderr


def test_walking_a_graph(stack):
    code = """
        def names(nodes):
            return " ".join(node.name for node in nodes)

        app = weft.solve("app")
        assert (app.namespace, app.version) == ("test", weft.Version("1.9")) and not app.external
        assert app.variants.items() >= {"mpi": True, "api": "new", "io": ("a", "b")}.items()
        assert names(app.dependencies()) == "fastmpi tool"
        assert names(app.dependencies(["link", "run"])) == "fastmpi"
        assert app.edges("link") == [weft.Edge(app["mpi"], ("build", "link"), ("mpi",))]
        assert names(app.traverse()) == "app fastmpi lib tool"
        assert names(app.traverse("link", order="post", root=False)) == "lib fastmpi"
        raises(ValueError, "linked", app.dependencies, "linked")
        raises(KeyError, "does not depend on tool", app["mpi"].__getitem__, "tool")

        assert "lib@1" in app and "mpi" in app and "lib@2" not in app and "other" not in app
        assert app.satisfies("^mpi@3") and not app.satisfies("^mpi@4:")
        assert names(node for node in app.traverse() if node.satisfies("mpi@3")) == "fastmpi"
        assert not weft.solve("fastmpi@1").satisfies("mpi@3")
        assert app.format("{^mpi.prefix}") == str(app["mpi"].prefix)
        print(app, f"{app.platform}-{app.os}-{app.target}")
        """
    pattern = "{name}{@version}{/hash:7} {architecture}"
    assert run(stack, code) == stack("find", "--format", pattern, "app").stdout


def test_the_store(stack):
    code = f"""
        import time
        assert [node.name for node in weft.find(explicit=True)] == ["app"]
        assert [node.name for node in weft.find("^lib", explicit=False)] == ["fastmpi"]
        assert weft.find("mpi") == weft.find("fastmpi") != [] == weft.find("lib@2")
        for node in weft.find():
            assert {int(stack.started)} <= node.install_time.timestamp() <= time.time()
            assert not node.upstream
            print(node.hash, node.prefix)
        """
    assert run(stack, code) == stack("find", "--format", "{hash} {prefix}").stdout


def test_upstreams_and_externals(stack, weft):
    store = os.path.commonpath(stack("find", "--format", "{prefix}").stdout.split())
    while not os.path.isdir(f"{store}/.weft"):
        store = os.path.dirname(store)
    shutil.copy(stack.scope / "repos.yaml", weft.scope)
    weft.configure("upstreams", {"site": {"install_tree": store}})
    weft.configure("packages", {"lib": {"externals": [{"spec": "lib@2.0", "prefix": "/opt"}]}})
    code = """
        [app], lib = weft.find("app"), weft.solve("lib@2")
        assert app.upstream and (app.prefix / "bin").is_dir()
        assert lib.external and str(lib.prefix) == "/opt"
        """
    run(weft, code)


def test_scopes_are_passed_on_and_can_be_added(stack, tmp_path):
    scope_with(tmp_path / "it's $one", {"app": {"require": "@1.10"}})
    scope_with(tmp_path / "two", {"app": {"variants": "~mpi"}})
    code = """
        import os
        added = weft.Session(scopes=["two"])
        os.chdir("/")
        assert weft.solve("app").satisfies("@1.10+mpi")
        assert added.solve("app").satisfies("@1.10~mpi")
        raises(weft.Error, "-C /absent: no such folder", weft.Session(scopes=["absent"]).find)
        """
    run(stack, code, "-C", "it's $one", cwd=tmp_path)
    assert "no such folder" in stack("-C", "absent", "python", "-c", "1", status=1).stderr


def test_environments(stack, tmp_path):
    stack("env", "create", "--without-view", "mine")
    stack("-e", "mine", "add", "fastmpi")
    stack("-e", "mine", "concretize")
    stack("-e", "mine", "add", "tool@1")
    (tmp_path / "spack.yaml").write_text("spack: {packages: {lib: {require: '@2'}}}")
    code = f"""
        import pathlib
        env = weft.environment()
        assert env.name == "mine" and (env.folder / "spack.lock").exists()
        assert [node.name for node in env.nodes] == ["lib", "fastmpi"]
        assert env.roots == (
            weft.Root(weft.Spec("fastmpi"), "default", env.nodes[1]),
            weft.Root(weft.Spec("tool@1"), "default", None),
        )
        assert set(weft.find()) == set(env.nodes)

        outside, other = weft.Session(env=""), weft.Session(env=pathlib.Path({str(tmp_path)!r}))
        assert outside.environment() is None and len(outside.find()) == 4
        assert other.environment().nodes == () and other.solve("app").satisfies("^lib@2")
        raises(weft.Error, "did you mean mine", weft.Session(env="mime").environment)
        """
    run(stack, code, "-e", "mine")
    active = {"WEFT_ENV": "mine"}
    assert run(stack, "print(weft.environment().name)", env=active) == "mine\n"
    assert run(stack, "print(weft.environment())", "-E", env=active) == "None\n"


def test_recipes(stack):
    code = """
        from weft import Dependency, Provided, Spec, Variant

        assert weft.recipe_names() == ["app", "fastmpi", "lib", "tool"]
        assert weft.providers("mpi") == ["fastmpi"] and weft.providers("lib") == []
        app = weft.recipe("test.app")
        assert (app.name, app.namespace, app.file.parent.name) == ("app", "test", "app")
        assert (app.description, app.homepage) == ("An application.", "https://example.com/app")
        assert (app.maintainers, app.tags) == (("ann",), ("demo",))
        assert [(str(r.version), r.preferred, r.deprecated) for r in app.releases] == [
            ("1.10", False, False), ("1.9", True, False), ("0.1", False, True)
        ]
        variants = {variant.name: variant for variant in app.variants}
        assert variants["mpi"] == Variant("mpi", True, None, "Use MPI", Spec(""))
        assert variants["api"] == Variant("api", "new", ("old", "new"), "", Spec("@1:"))
        assert variants["io"].default == ("a", "b")
        assert Dependency(Spec("mpi@3:"), ("build", "link"), Spec("+mpi")) in app.dependencies
        assert Provided(Spec("mpi@:3"), Spec("@2:")) in weft.recipe("fastmpi").provides
        raises(weft.Error, "did you mean lib", weft.recipe, "lip")
        """
    run(stack, code)


def plain_python(weft, folder, code):
    env = {**weft.env, "PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-c", f"import weft; {code}"]
    return subprocess.run(command, env=env, cwd=weft.home, capture_output=True, text=True)


def test_a_plain_python_and_a_tree_elsewhere(stack, tmp_path):
    built, moved = stack.binary.parents[1], tmp_path / "moved tree"
    for part in ("lib/weft", "share/weft"):
        shutil.copytree(built / part, moved / part, ignore=shutil.ignore_patterns("__pycache__"))
    code = "print(weft.find('app')[0].name)"
    lacking = plain_python(stack, moved / "share/weft/python", code).stderr
    assert f"weft.Error: cannot run {moved}/bin/weft" in lacking

    (moved / "bin").mkdir()
    shutil.copy(stack.binary, moved / "bin")
    for tree in (built, moved):
        assert plain_python(stack, tree / "share/weft/python", code).stdout == "app\n"
    where = [moved / "bin/weft", "python", "-c", f"{code}; print(weft.__file__)"]
    output = subprocess.check_output(where, env=stack.env, text=True)
    assert output == f"app\n{moved}/share/weft/python/weft/__init__.py\n"

    checkout = plain_python(stack, ROOT / "python", code).stderr
    assert "hint: PYTHONPATH must name share/weft/python" in checkout

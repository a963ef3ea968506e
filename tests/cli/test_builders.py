"""How a recipe's classes become a build: phases, callbacks, multimethods and hooks."""

import hashlib
import textwrap
from pathlib import Path

import pytest

# A recipe body that starts with this can leave a trail in its prefix, with `note(self, "text")`.
NOTE = """
from spack_repo.builtin.build_systems.makefile import MakefileBuilder, MakefilePackage

def note(owner, text):
    with open(join_path(owner.prefix, "notes"), "a") as file:
        print(text, file=file)
"""


@pytest.fixture
def add(repo):
    def add(name, body, base="Package", after=""):
        body = 'has_code = False\nversion("1.0")\nversion("2.0")\n' + textwrap.dedent(body)
        path = repo.add(name, body, base, imports=NOTE)
        path.write_text(path.read_text() + textwrap.dedent(after))
        return path

    return add


@pytest.fixture
def notes(weft):
    def notes(spec):
        weft("install", spec)
        prefix = Path(weft("location", "-i", spec).stdout.strip())
        return (prefix / "notes").read_text().splitlines()

    return notes


def test_own_phases_run_in_order_with_their_callbacks(add, notes):
    add(
        "app",
        """
        phases = ["prepare", "install"]

        def prepare(self, spec, prefix): note(self, "prepare")
        def install(self, spec, prefix): note(self, "install")

        @run_after("install")
        @run_before("prepare")
        def twice(self): note(self, "twice")

        @run_before("install", when="@2")
        def new(self): note(self, "new")

        @run_before("install", when="@1")
        def old(self): note(self, "old")

        @run_after("install")
        @on_package_attributes(run_tests=True)
        def test(self): note(self, "test")
        """,
    )
    assert notes("app") == ["twice", "prepare", "new", "install", "twice"]


def test_a_derived_recipe_runs_its_own_callbacks_first(add, repo, notes):
    add("base", '@run_before("install")\ndef first(self): note(self, "base")')
    body = """
        @run_before("install")
        def second(self): note(self, "derived")
        def install(self, spec, prefix): pass
    """
    repo.add("app", body, "Base", NOTE + "from spack_repo.test.packages.base.package import Base")
    assert notes("app") == ["derived", "base"]


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("app@2+fast", ["first match", "inherited"]),
        ("app@2~fast", ["second match", "inherited"]),
        ("app@1~fast", ["plain", "own", "inherited"]),
    ],
)
def test_multimethods(add, repo, notes, spec, expected):
    add("base", 'def other(self): note(self, "inherited")')
    body = """
        variant("fast", default=False, description="")

        def pick(self): note(self, "plain")
        @when("+fast")
        def pick(self): note(self, "first match")
        @when("@2")
        def pick(self): note(self, "second match")
        @when(False)
        def pick(self): note(self, "never")

        @when("@1")
        def other(self):
            note(self, "own")
            super().other()

        @when("@3")
        def patch(self): note(self, "patched")

        def install(self, spec, prefix):
            self.pick()
            self.other()
    """
    repo.add("app", body, "Base", NOTE + "from spack_repo.test.packages.base.package import Base")
    assert notes(spec) == expected


def test_a_package_overrides_its_builder_and_reaches_its_defaults(add, notes):
    body = """
        @property
        def build_targets(self): return ["chosen"]

        def edit(self, spec, prefix):
            with open(join_path(self.build_directory, "Makefile"), "w") as file:
                file.write(f"chosen install:\\n\\techo $@ $$SAID >>{prefix}/notes\\n")

        def setup_build_environment(self, env):
            super().setup_build_environment(env)
            env.set("SAID", "hello")

        def install(self, spec, prefix):
            super().install(spec, prefix)
            note(self, "more")
    """
    add("app", body, "MakefilePackage")
    assert notes("app") == ["chosen hello", "install hello", "more"]


@pytest.mark.parametrize("system", ["generic", "makefile"])
def test_the_variant_chooses_among_builder_classes(add, notes, system):
    builders = """
        class Shared(BaseBuilder):
            @run_after("install")
            def finish(self): note(self, "shared")

        class MakefileBuilder(Shared, MakefileBuilder):
            def build(self, pkg, spec, prefix): pass
            def install(self, pkg, spec, prefix): note(self, "makefile")

        class GenericBuilder(Shared, GenericBuilder):
            def install(self, pkg, spec, prefix): note(self, "generic")
    """
    body = 'build_system("generic", "makefile", default="generic")'
    add("app", body, "MakefilePackage, Package", builders)
    assert notes(f"app build_system={system}") == [system, "shared"]


def test_each_dependency_is_set_up_as_its_role_demands(add, notes):
    hooks = """
        def install(self, spec, prefix):
            mkdirp(prefix.bin, prefix.lib.pkgconfig)
        def setup_run_environment(self, env):
            env.append_flags("LOADED", self.name)
            env.set("CC", "leaked")
        def setup_dependent_build_environment(self, env, dependent_spec):
            env.append_flags("VISIBLE", self.name)
        def setup_dependent_package(self, module, dependent_spec):
            setattr(module, "from_" + self.name, True)
    """
    graph = {
        "tool": {"toollib": "link", "helper": "run", "tooltool": "build"},
        "lib": {"deep": "link", "libhelper": "run"},
        **{name: {} for name in ("toollib", "helper", "tooltool", "deep", "libhelper", "later")},
    }
    for name, edges in graph.items():
        lines = "".join(f'depends_on("{dep}", type="{kind}")\n' for dep, kind in edges.items())
        add(name, lines + textwrap.dedent(hooks))
    body = """
        depends_on("tool", type="build")
        depends_on("lib", type="link")
        depends_on("later", type="run")

        def install(self, spec, prefix):
            def owners(variable):
                paths = env[variable].split(":")
                nodes = (s for p in paths for s in spec.traverse() if p.startswith(s.prefix))
                return " ".join(s.name for s in nodes)

            note(self, env["VISIBLE"])
            note(self, env["LOADED"])
            note(self, owners("PATH"))
            note(self, owners("PKG_CONFIG_PATH"))
            note(self, " ".join(sorted(name for name in globals() if name.startswith("from_"))))
            note(self, env.get("CC"))
    """
    add("app", body)
    assert notes("app") == [
        "deep tool lib",
        "toollib helper tool",
        "tool helper",
        "lib tool deep",
        "from_lib from_tool",
        "None",
    ]


def test_queries_prefer_the_name_by_which_a_package_is_asked_for(add, notes):
    body = """
        provides("blas")
        def install(self, spec, prefix):
            mkdirp(prefix.lib, prefix.include)
            for path in ("lib/libmath.so", "lib/libblas.a", "include/math.h"):
                touch(prefix.join(path))
        @property
        def blas_libs(self): return find_libraries("libblas", self.prefix.lib, shared=False)
    """
    add("math", body)
    body = """
        depends_on("blas")
        def install(self, spec, prefix):
            for found in (spec["blas"].libs, spec["math"].libs, spec["blas"].headers):
                note(self, *found.basenames)
    """
    add("app", body)
    assert notes("app") == ["libblas.a", "libmath.so", "math.h"]


def test_load_replays_what_the_hooks_asked_for_at_install(add, weft):
    lib = """
        def install(self, spec, prefix): mkdirp(prefix.share)
        def setup_dependent_run_environment(self, env, dependent_spec):
            env.prepend_path("PLUGINS", dependent_spec.prefix.plugins)
            env.set("PRICE", "$5 ${prefix:x}")
    """
    recipe = add("lib", lib)
    add("app", 'depends_on("lib")\ndef install(self, spec, prefix): mkdirp(prefix.plugins)')
    weft("install", "app")
    recipe.unlink()
    script = weft("load", "--sh", "app").stdout
    assert weft("location", "-i", "app").stdout.strip() + "/plugins" in script
    assert "$5 ${prefix:x}" in script


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("spec['absent']", "absent"),
        ("make()", 'depends_on("gmake", type="build")'),
        ("Executable('false')()", "false"),
        ("raise SystemExit('gave up')", "gave up"),
    ],
)
def test_a_failure_names_the_line_of_the_recipe(add, weft, statement, message):
    path = add("app", f"def install(self, spec, prefix):\n    {statement}")
    error = weft("install", "app", status=1).stderr
    assert f"app/package.py:{len(path.read_text().splitlines())}" in error
    assert message in error
    assert "Traceback" not in error


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("", "defines no install()"),
        ("def install(self, spec, prefix): pass", "installed nothing"),
        (
            'sanity_check_is_file = ["bin/app"]\ndef install(self, s, prefix): mkdirp(prefix.bin)',
            "did not install the file bin/app",
        ),
    ],
)
def test_a_hollow_install_is_refused(add, weft, body, message):
    add("app", body)
    assert message in weft("install", "app", status=1).stderr


def diff(old, new):
    return f"--- a/notes\n+++ b/notes\n@@ -1 +1 @@\n-{old}\n+{new}\n"


def test_resources_are_placed_and_patches_applied_in_order(repo, tarball, tmp_path, notes):
    url, digest = tarball("app-1.0", {"notes": "one\n"})
    data, data_digest = tarball("data-3", {"file": "data\n"})
    second = tmp_path / "second.patch"
    second.write_text(diff("two", "three"))
    body = f"""
        url = "{url.replace("app-1.0", "app-0.1")}"
        version("1.0", sha256="{digest}")
        patch("first.patch")
        patch("{second.as_uri()}", sha256="{hashlib.sha256(second.read_bytes()).hexdigest()}")
        patch("third.patch", reverse=True)
        patch("first.patch", when="@2")
        with default_args(url="{data}", sha256="{data_digest}"):
            resource(name="a", destination="deps")
            resource(name="b", placement={{"file": "renamed"}})
            resource(name="c", placement="packed", expand=False)
            resource(name="d", placement="absent", when="@2")

        def patch(self):
            filter_file("four", "five", "notes")

        def install(self, spec, prefix):
            install("notes", prefix)
            for path in sorted(find(".", ["file", "renamed", "*.gz"])):
                note(self, os.path.relpath(path))
    """
    folder = repo.add("app", body, imports="import os" + NOTE).parent
    (folder / "first.patch").write_text(diff("one", "two"))
    (folder / "third.patch").write_text(diff("four", "three"))
    assert notes("app") == ["five", "deps/data-3/file", "packed/data-3.tar.gz", "renamed"]


def test_a_recipe_reaches_its_downloads_and_rearranges_its_source(repo, tarball, notes):
    url, digest = tarball("app-1.0", {"inner/file": "main"})
    extra, extra_digest = tarball("data-2", {"table": "resource"})
    body = f"""
        version("1.0", url="{url}", sha256="{digest}")
        resource(name="data", url="{extra}", sha256="{extra_digest}")

        def do_stage(self, mirror_only=False):
            super().do_stage(mirror_only)
            move(join_path(self.stage.source_path, "inner/file"), self.stage.source_path)

        def patch(self): filter_file("main", "patched", "file")

        def install(self, spec, prefix):
            note(self, open("file").read())
            for stage in self.stage:
                assert tarfile.is_tarfile(stage.archive_file)
                note(self, os.path.basename(stage.archive_file))
            for each in self._get_needed_resources():
                note(self, open(join_path(each.fetcher.stage.source_path, "table")).read())
    """
    repo.add("app", body, imports=NOTE + "import os, tarfile")
    assert notes("app") == ["patched", "app-1.0.tar.gz", "data-2.tar.gz", "resource"]


def test_a_tool_has_its_own_globals_before_it_hands_any_out(add, notes):
    install = "def install(self, spec, prefix): mkdirp(prefix.lib)\n"
    offer = "def setup_dependent_package(self, module, dependent_spec): module."
    add("python1", install + offer + 'python = "python"')
    add("pip", 'depends_on("python1", type="run")\n' + install + offer + 'pip = python + " -m pip"')
    add("wheel", 'depends_on("pip", type="build")\n' + install)
    body = """
        depends_on("pip", type="build")
        depends_on("wheel", type="build")
        def install(self, spec, prefix): note(self, pip)
    """
    add("app", body)
    assert notes("app") == ["python -m pip"]


def test_cmake_does_not_see_what_a_tool_links(add, notes):
    install = "def install(self, spec, prefix): mkdirp(prefix.lib)"
    for name, below in (("tool", "private"), ("lib", "public")):
        add(name, f'depends_on("{below}")\n{install}')
        add(below, install)
    body = """
        depends_on("tool", type="build")
        depends_on("lib")

        def install(self, spec, prefix):
            for path in get_cmake_prefix_path(self): note(self, path.split("/")[-1].split("-")[0])
    """
    add("app", body)
    assert notes("app") == ["lib", "tool", "public"]


def test_search_paths_have_the_leaves_last(add, notes):
    install = "def install(self, spec, prefix): mkdirp(prefix.lib)"
    add("a", install)
    add("b", f'depends_on("c1")\n{install}')
    add("c1", install)
    body = """
        depends_on("a")
        depends_on("b")

        def install(self, spec, prefix):
            for path in env["CMAKE_PREFIX_PATH"].split(":"):
                note(self, path.split("/")[-1].split("-")[0])
    """
    add("app", body)
    assert notes("app") == ["b", "a", "c1"]


def test_a_patch_that_does_not_apply_is_named(repo, tarball, weft):
    url, digest = tarball("app-1.0", {"notes": "one\n"})
    path = repo.add("app", f'version("1.0", url="{url}", sha256="{digest}")\npatch("stale.patch")')
    (path.parent / "stale.patch").write_text(diff("other", "two"))
    assert "stale.patch does not apply" in weft("install", "app", status=1).stderr

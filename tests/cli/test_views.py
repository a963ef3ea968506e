"""Views of real installs: what they hold, how they are replaced, and a real Python in one."""

import json
import os
import shutil
import subprocess
import sys

import pytest

HEAD = """
    has_code = False
    def put(self, name, text=""):
        mkdirp(os.path.dirname(self.prefix.join(name)))
        with open(self.prefix.join(name), "w") as file: file.write(text)
        set_executable(self.prefix.join(name))
    def install(self, spec, prefix):
"""
RECIPES = {
    "lib": """
        self.put("lib/liba.so", f"\\0{prefix}")
        self.put("lib/pkgconfig/a.pc", f"prefix={prefix}/lib")
        self.put("share/licence", "same")
        self.put("share/note", "lib")
        symlink(prefix.lib.join("liba.so"), prefix.lib.join("libb.so"))
        symlink("lib", prefix.lib64)
        symlink("..", prefix.lib.up)
    version("2.0")
    provides("blas")
    """,
    "app": """
        self.put("bin/app", spec["lib"].prefix)
        self.put("lib64/plugin")
        self.put("share/licence", "same")
        self.put("share/note", "app")
    depends_on("lib")
    """,
    "real": """
        self.put("word.c", "int word(void) { return 42; }")
        self.put("main.c", "int word(void); int main(void) { return word(); }")
        mkdirp(prefix.bin, prefix.lib)
        gcc = which("gcc", required=True)
        gcc("-shared", "-fPIC", prefix.join("word.c"), "-o", prefix.lib.join("libword.so"))
        link = [f"-L{prefix.lib}", "-lword", f"-Wl,-rpath,{prefix.lib}"]
        gcc(prefix.join("main.c"), *link, "-o", prefix.bin.real)
    """,
    "odd": '\n        self.put("bin/app/inside")',
    "sour": """
        self.put("bin/sour")
    def add_files_to_view(self, view, merge_map, skip_if_exists=True): raise OSError("no")
    """,
    "python": f"""
        mkdirp(prefix.bin)
        symlink({sys.executable!r}, prefix.bin.python3)
    extendable = True
    """,
    "python-venv": """
        Executable(spec["python"].prefix.bin.python3)("-m", "venv", "--without-pip", prefix)
    extends("python")
    """,
}
SITE = "lib/python{}.{}/site-packages".format(*sys.version_info)
EXTENSIONS = {
    "py-one": f'\n        self.put("{SITE}/one.py", "WORD = 42")',
    "py-two": f"""
        self.put("{SITE}/two.py", "from one import WORD")
        python = spec["python-venv"].prefix.bin.python3
        self.put("bin/two", f"#!{{python}}\\nimport two; print(two.WORD)")
    depends_on("py-one", type="run")
    """,
}


@pytest.fixture(scope="module")
def stack(site):
    weft, repo = site
    for name, body in RECIPES.items():
        repo.add(name, '    version("1.0")' + HEAD.rstrip() + body, imports="import os")
    for name, body in EXTENSIONS.items():
        repo.add(
            name,
            '    version("1.0")\n    extends("python")' + HEAD.rstrip() + body,
            base="Package, PythonExtension",
            imports="import os\nfrom spack_repo.weft.build_systems.python import PythonExtension",
        )
    weft("install", "app", "odd", "sour", "py-two")
    return weft


@pytest.fixture
def make(stack, tmp_path):
    """make(specs, **settings) installs an environment whose view is `tmp_path / "v"`."""

    def make(specs, status=0, **settings):
        view = {"default": {"root": "v", **settings}}
        manifest = {"specs": specs, "view": view, "concretizer": {"unify": False}}
        (tmp_path / "spack.yaml").write_text(json.dumps({"spack": manifest}, indent=1))
        return stack("-e", tmp_path, "install", status=status).stderr

    return make


def prefix(weft, name):
    return weft("location", "-i", name).stdout.strip()


def test_prefixes_merge_and_clashes_are_named(make, stack, tmp_path):
    said, view = make(["app"]), tmp_path / "v"
    assert os.readlink(view / "bin/app") == prefix(stack, "app") + "/bin/app"
    assert os.readlink(view / "lib/pkgconfig") == prefix(stack, "lib@2") + "/lib/pkgconfig"
    assert {"liba.so", "plugin"} < set(os.listdir(view / "lib64"))
    assert (view / "share/note").read_text() == "app"
    assert "share/note: app@1.0/" in said and "hides lib@2.0/" in said and "licence" not in said


def test_a_view_is_replaced_only_when_it_changes_and_only_by_a_whole_one(make, stack, tmp_path):
    make(["app"])
    view = tmp_path / "v"
    first, stamp = view.resolve(), (view / ".weft-view").stat().st_mtime_ns
    assert stack("-e", tmp_path, "env", "view", "regenerate").stderr == ""
    assert (view / ".weft-view").stat().st_mtime_ns == stamp
    assert "bin/app is a file in app@1.0/" in make(["app", "odd"], status=1)
    assert "sour/package.py:" in make(["app", "sour"], status=1)
    assert "would lie in the same folder" in make(["lib@1", "lib@2"], status=1)
    assert view.resolve() == first and set(os.listdir(first.parent)) == {first.name, "lock"}
    make(["odd"])
    assert (view / "bin/app/inside").exists() and not first.exists()


def test_a_folder_that_is_not_a_view_is_left_alone(make, stack, tmp_path):
    (tmp_path / "v").mkdir()
    (tmp_path / "v/thesis").touch()
    assert "neither a link nor an empty folder" in make(["app"], status=1)
    stack("view", "symlink", tmp_path / "v", "app", status=1)
    assert os.listdir(tmp_path / "v") == ["thesis"]
    (tmp_path / "v/thesis").unlink()
    make(["app"])


@pytest.mark.parametrize(
    ("settings", "folders"),
    [
        ({}, ["app-1.0", "lib-2.0"]),
        ({"link": "roots"}, ["app-1.0"]),
        ({"link": "run"}, ["app-1.0"]),
        ({"select": ["lib"]}, ["lib-2.0"]),
        ({"select": ["blas"]}, ["lib-2.0"]),
        ({"exclude": ["blas"]}, ["app-1.0"]),
        ({"projections": {"all": "{name}", "blas": "maths"}}, ["app", "maths"]),
        ({"projections": {"all": "{name}{@version}"}}, ["app_1.0", "lib_2.0"]),
        ({"exclude": ["@2"]}, ["app-1.0"]),
        ({"group": "default"}, ["app-1.0", "lib-2.0"]),
        ({"projections": {"all": "{name}", "^lib": "with/{name}"}}, ["lib", "with"]),
    ],
)
def test_what_is_chosen(make, tmp_path, settings, folders):
    make(["app ^lib@2"], **{"projections": {"all": "{name}-{version}"}, **settings})
    assert sorted(set(os.listdir(tmp_path / "v")) - {".weft-view"}) == folders


def test_copies_are_relocated_and_hard_links_are_not(make, stack, tmp_path):
    view, lib = tmp_path / "v", prefix(stack, "lib@2")
    make(["app ^lib@2"], link_type="copy")
    assert (view / "lib/pkgconfig/a.pc").read_text() == f"prefix={view}/lib"
    assert (view / "bin/app").read_text() == str(view) and os.access(view / "bin/app", os.X_OK)
    assert os.readlink(view / "lib/libb.so") == "liba.so"
    assert (view / "lib/liba.so").read_text() == f"\0{lib}"
    make(["app ^lib@2"], link_type="hardlink")
    assert (view / "lib/liba.so").samefile(f"{lib}/lib/liba.so")
    assert not (view / "lib/liba.so").is_symlink()


def test_a_copied_program_runs_without_the_store(make, stack, tmp_path):
    assert "still needs the store" not in make(["real"], link_type="copy")
    assert "too long for 1 binary file" in make(["real"], link_type="copy", root="w" * 200)
    stack("-E", "uninstall", "-y", "real")
    assert subprocess.run([tmp_path / "v/bin/real"], env={}).returncode == 42


def test_a_virtual_names_its_provider_in_a_lock(make, stack, tmp_path):
    make(["app", "sour"], select=["app"])
    stack("-e", tmp_path, "install", "blas")
    stack("-e", tmp_path, "deconcretize", "-y", "blas")
    roots = json.loads((tmp_path / "spack.lock").read_text())["roots"]
    assert [root["spec"] for root in roots] == ["sour"]


def test_a_virtual_names_its_provider_among_what_is_loaded(stack):
    loaded = {"WEFT_LOADED_HASHES": ":".join(stack("find", "--format", "{hash}").stdout.split())}
    listed = stack("load", "--list", "blas", env=loaded).stdout.split()
    assert {line.partition("@")[0] for line in listed} == {"lib"}


@pytest.mark.parametrize(
    "settings",
    [{}, {"link_type": "copy"}, {"link_type": "hardlink"}, {"projections": {"all": "{name}"}}],
)
def test_scripts_start_the_views_python_which_sees_its_modules(make, tmp_path, settings):
    make(["py-two"], **settings)
    script = tmp_path / "v" / ("python" if "projections" in settings else "") / "bin/two"
    assert subprocess.check_output([script], env={}, text=True) == "42\n"
    assert script.read_text().startswith(f"#!{script.parent}/python3\n")


def test_activation_follows_a_lock_or_manifest_changed_by_hand(make, stack, tmp_path):
    make(["odd"])
    shutil.copy(tmp_path / "spack.lock", tmp_path / "odd.lock")
    make(["app"])
    shutil.copy(tmp_path / "odd.lock", tmp_path / "spack.lock")
    stack("env", "activate", "--sh", tmp_path)
    assert (tmp_path / "v/bin/app").is_dir()
    manifest = tmp_path / "spack.yaml"
    manifest.write_text(manifest.read_text().replace('"v"', '"v", "projections": {"all": "x"}'))
    assert f"PATH={tmp_path}/v/x/bin:" in stack("env", "activate", "--sh", tmp_path).stdout

    (tmp_path / "v/.weft-view").write_text("2,")
    assert "a newer weft" in make(["app"], status=1)
    assert (tmp_path / "v/.weft-view").read_text() == "2,"


def test_modules_can_point_into_a_view(make, stack, tmp_path):
    make(["app"], projections={"all": "{name}"})
    (tmp_path / "more").mkdir()
    (tmp_path / "more/modules.yaml").write_text(
        "modules: {default: {use_view: true, roots: {tcl: ../tcl}}}"
    )
    stack("-e", tmp_path, "-C", tmp_path / "more", "module", "tcl", "refresh", "-y")
    texts = [file.read_text() for file in (tmp_path / "tcl").rglob("*") if file.is_file()]
    assert any(f"{tmp_path}/v/app/bin" in text for text in texts)


def test_enable_and_disable(stack, tmp_path):
    manifest = tmp_path / "spack.yaml"
    manifest.write_text("spack:\n  specs: [odd]  # mine\n  view: false\n")
    stack("-e", tmp_path, "install")
    assert not (tmp_path / ".weft-env/view").exists()
    stack("-e", tmp_path, "env", "view", "enable")
    assert (tmp_path / ".weft-env/view/bin/app").exists()
    stack("-e", tmp_path, "env", "view", "enable", "there")
    assert (tmp_path / "there/bin/app").exists()
    stack("-e", tmp_path, "env", "view", "disable")
    assert manifest.read_text() == "spack:\n  specs: [odd]  # mine\n  view: false\n"


@pytest.mark.parametrize(
    ("view", "message"),
    [
        ("[a]", "spack.yaml:2:9"),
        ("{a: {root: v, lnk: all}}", "did you mean link?"),
        ("{a: {root: v, link_type: move}}", "spack.yaml:2:34"),
        ("{a: {link: all}}", "root"),
        ("{a: v, b: v/b}", "overlap"),
    ],
)
def test_a_mistake_is_named_and_makes_nothing(stack, tmp_path, view, message):
    (tmp_path / "spack.yaml").write_text(f"spack:\n  view: {view}\n  specs: [odd]\n")
    for command in ("env view regenerate", "install"):
        assert message in stack("-e", tmp_path, *command.split(), status=1).stderr
    assert not any((tmp_path / name).exists() for name in ("v", "spack.lock"))


def test_a_view_outside_any_environment(stack, tmp_path):
    stack("view", "copy", tmp_path / "v", "app")
    assert (tmp_path / "v/bin/app").read_text() == str(tmp_path / "v")
    stack("view", "symlink", "--no-dependencies", tmp_path / "w", "app")
    assert sorted(os.listdir(tmp_path / "w")) == ["bin", "lib64", "share"]
    for name, option in {"x": ("-d", "no"), "y": ("-e", "lib")}.items():
        stack("view", *option, "symlink", "-i", tmp_path / name, "app")
        assert sorted(os.listdir(tmp_path / name)) == ["bin", "lib64", "share"]

"""Module files, loaded by the real Lmod and Environment Modules; and externals given by modules."""

import os
import subprocess
from pathlib import Path

import pytest
from module_systems import modules_home  # noqa: F401

SYSTEMS = ["lmod", "modules"]
AWKWARD = 'a "b" $HOME [exit 1] ]] \\ {c} `d`'
INSTALL = """
    has_code = False
    def install(self, spec, prefix):
        mkdirp(prefix.bin, prefix.share.man)
        with open(prefix.join("seen"), "w") as file:
            file.write(os.environ.get("VENDOR_MODE", ""))
"""


def add(repo, name, body):
    repo.add(name, f"    {body}\n{INSTALL}", imports="import os")


def with_system(system, path, home):
    """The variables of a login shell. `module` is a function there, which children do not see."""
    return {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8",
            "MODULEPATH": str(path), "MODULESHOME": system, "LMOD_IGNORE_CACHE": "1"}  # fmt: skip


def after(system, path, commands):
    """The environment after these commands."""
    done = subprocess.run(
        ["bash", "-c", f'. "$MODULESHOME/init/bash"; {commands} && env -0'],
        env=with_system(system, path, path), capture_output=True, text=True, timeout=60,
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    return dict(entry.split("=", 1) for entry in done.stdout.split("\0") if entry)


def files(root):
    return {str(p.relative_to(root)): p.read_text() for p in root.rglob("*") if p.is_file()}


@pytest.fixture(scope="module")
def installed(site):
    weft, repo = site
    add(repo, "lib", f'''{AWKWARD!r}
    version("1"); version("2")
    def setup_dependent_run_environment(self, env, dependent):
        env.set("LIB_USER", dependent.name)''')  # fmt: skip
    add(repo, "talk", 'version("3"); provides("mpi")')
    add(repo, "app", f'''version("1.0"); depends_on("lib"); depends_on("mpi")
    def setup_run_environment(self, env):
        env.set("APP_TEXT", {AWKWARD!r})
        env.set("APP_LINES", "one\\ntwo")
        env.append_flags("APP_FLAGS", "-O2")''')  # fmt: skip
    weft("install", "app", "^lib@1", "^talk")
    weft("install", "app", "^lib@2", "^talk")
    return weft


@pytest.fixture
def configured(installed, tmp_path):
    def configure(kind, **settings):
        roots = {kind: str(tmp_path)}
        installed.configure(
            "modules", {"default": {"roots": roots, "arch_folder": False, kind: settings}}
        )
        return installed

    return configure


@pytest.fixture
def system(request, modules_home):  # noqa: F811
    return modules_home(request.param)


def hash_of(weft, spec):
    return weft("find", "--format", "{hash:7}", spec).stdout.strip()


@pytest.mark.parametrize("system", SYSTEMS, indirect=True)
def test_tcl_modules_load_and_unload(configured, tmp_path, system):
    edits = {"set": {"{name}_home": "{prefix.share}"}}
    weft = configured("tcl", all={"environment": edits, "conflict": ["{name}"]})
    weft("module", "tcl", "refresh", "-y")
    name = weft("module", "tcl", "find", "app", "^lib@2").stdout.strip()
    assert name == f"app/1.0-none-none-{hash_of(weft, 'app ^lib@2')}"
    env = after(system, tmp_path, f"module load {name}")
    lib = weft("location", "-i", "lib@2").stdout.strip()
    assert f"{lib}/bin" in env["PATH"].split(":") and env["LIB_home"] == f"{lib}/share"
    assert (env["APP_TEXT"], env["LIB_USER"], env["APP_FLAGS"]) == (AWKWARD, "app", "-O2")
    assert env["APP_LINES"] == "one two"
    env = after(system, tmp_path, f"module load {name} && module unload {name}")
    assert lib not in env["PATH"] and "APP_TEXT" not in env


@pytest.mark.parametrize(
    ("system", "kind"), [("lmod", "lmod"), ("lmod", "tcl"), ("modules", "tcl")], indirect=["system"]
)
def test_the_systems_man_pages_outlast_a_module(configured, tmp_path, system, kind):
    weft = configured(kind)
    weft("module", kind, "refresh", "-y")
    name = weft("module", kind, "find", "talk").stdout.strip()
    path = tmp_path / "Core" if kind == "lmod" else tmp_path
    pages = weft("location", "-i", "talk").stdout.strip() + "/share/man"
    assert set(after(system, path, f"module load {name}")["MANPATH"].split(":")) == {pages, ""}
    env = after(system, path, f"export MANPATH=:/own; module load {name} && module unload {name}")
    assert set(env["MANPATH"].split(":")) == {"/own", ""}


@pytest.mark.parametrize("system", ["lmod"], indirect=True)
def test_a_provider_opens_its_part_of_the_hierarchy(configured, tmp_path, system):
    weft = configured("lmod", hash_length=0, exclude=["app ^lib@1"])
    weft("module", "lmod", "refresh", "-y")
    assert set(files(tmp_path)) == {
        *("Core/lib/1.lua", "Core/lib/2.lua", "Core/talk/3.lua"),
        f"talk/3-{hash_of(weft, 'talk')}/Core/app/1.0.lua",
    }
    env = after(system, tmp_path / "Core", "! module load app && module load talk app")
    assert (env["APP_TEXT"], env["APP_LINES"]) == (AWKWARD, "one two")
    assert set(env["LOADEDMODULES"].split(":")) == {"talk/3", "lib/2", "app/1.0"}
    assert (
        "the settings exclude it" in weft("module", "lmod", "find", "app ^lib@1", status=1).stderr
    )


def test_a_clash_says_what_differs_and_changes_nothing(configured, tmp_path):
    configured("lmod")("module", "lmod", "refresh", "-y")
    before = files(tmp_path)
    weft = configured("lmod", hash_length=0)
    said = weft("module", "lmod", "refresh", "-y", "--delete-tree", status=1).stderr
    assert "^lib@1" in said and "^lib@2" in said and files(tmp_path) == before
    projection = "{name}/{version}-lib{^lib.version}"
    assert projection in said
    configured("lmod", hash_length=0, projections={"app": projection})
    weft("module", "lmod", "refresh", "-y", "--delete-tree")
    names = {Path(name).name for name in files(tmp_path)}
    assert names == {"1.lua", "2.lua", "3.lua", "1.0-lib1.lua", "1.0-lib2.lua"}


@pytest.mark.parametrize("system", ["modules"], indirect=True)
def test_defaults_suffixes_loads_and_rm(configured, tmp_path, system):
    weft = configured(
        "tcl", hash_length=0, naming_scheme="{name}/{version}", defaults=["lib@1"],
        app={"suffixes": {"^lib@2": "new", "^mpi": "{^mpi.name}"}},
    )  # fmt: skip
    weft("module", "tcl", "refresh", "-y")
    assert "/lib-1-" in after(system, tmp_path, "module load lib")["PATH"]
    loads = weft("module", "tcl", "loads", "-r", "--input-only", "app ^lib@2").stdout
    assert loads.split() == ["lib/2", "talk/3", "app/1.0-new-talk"]
    weft("module", "tcl", "rm", "-y", "lib")
    assert set(files(tmp_path)) == {"talk/3", "app/1.0-talk", "app/1.0-new-talk"}


@pytest.mark.parametrize("system", ["modules"], indirect=True)
def test_implicit_installs_can_be_hidden(configured, tmp_path, system):
    configured("tcl", hide_implicits=True)("module", "tcl", "refresh", "-y")
    listed = after(system, tmp_path, 'export SEEN="$(module -t avail 2>&1)"')["SEEN"]
    assert "app/1.0" in listed and "lib/" not in listed


def test_old_keys_are_translated_with_one_notice(installed, tmp_path):
    kind = {"blacklist": ["app", "lib"], "whitelist": ["lib@2"], "all": {"template": "mine"}}
    installed.configure("modules", {"roots": {"tcl": str(tmp_path)}, "tcl": kind})
    said = installed("module", "tcl", "refresh", "-y").stderr
    assert said.count("'blacklist' as 'exclude'") == 1 and "ignores 'template'" in said
    assert sorted(Path(name).parts[1] for name in files(tmp_path)) == ["lib", "talk"]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"hash_lenght": 0}, "did you mean hash_length"),
        ({"all": {"autoload": "some"}}, "one of none, run, direct, all"),
        ({"projections": {"all": "../{name}"}}, "cannot be the name"),
        ({"talk": {"environment": {"set": {"A;B": "1"}}}}, "cannot be the name of a variable"),
    ],
)
def test_a_mistake_names_its_place_and_writes_nothing(configured, tmp_path, settings, complaint):
    said = configured("tcl", **settings)("module", "tcl", "refresh", "-y", status=1).stderr
    assert complaint in said and "modules.yaml:1" in said and not files(tmp_path)


def test_enabled_modules_come_and_go_with_installs(weft, repo):
    add(repo, "tool", 'version("1")')
    weft.configure("modules", {"default": {"enable": ["tcl", "lmod"]}})
    weft("install", "tool")
    made = [
        Path(weft("module", kind, "find", "--full-path", "tool").stdout.strip())
        for kind in ("tcl", "lmod")
    ]
    assert all(path.is_file() for path in made)
    weft("uninstall", "-y", "tool")
    assert not any(path.parent.exists() for path in made)


def test_a_module_takes_its_packages_permissions(weft, repo):
    add(repo, "tool", 'version("1")')
    weft.configure("modules", {"default": {"enable": ["tcl"]}})
    weft.configure("packages", {"tool": {"permissions": {"read": "group", "write": "group"}}})
    weft("install", "tool")
    file = Path(weft("module", "tcl", "find", "--full-path", "tool").stdout.strip())
    assert file.stat().st_mode & 0o777 == 0o660
    weft.configure("packages", {"all": {"permissions": {"read": "world"}}})
    weft("module", "tcl", "refresh", "-y")
    assert file.stat().st_mode & 0o777 == 0o644


@pytest.mark.parametrize("system", SYSTEMS, indirect=True)
def test_an_external_given_by_a_module(weft, repo, tmp_path, system):
    add(repo, "vendor", 'version("8")')
    add(repo, "tool", 'version("1"); depends_on("vendor")')
    weft.configure(
        "packages", {"vendor": {"externals": [{"spec": "vendor@8", "modules": ["v/8"]}]}}
    )
    folder = tmp_path / "site"
    (folder / "v").mkdir(parents=True)
    weft.env.update(with_system(system, folder, tmp_path), PATH=weft.env["PATH"])
    said = weft("install", "tool", status=1).stderr
    assert "packages.yaml:1: the external vendor@8: the module v/8 does not load" in said

    (folder / "v/8").write_text(
        f"#%Module\nprepend-path PATH {tmp_path}/opt/bin\nsetenv VENDOR_MODE fast\n"
    )
    weft("install", "tool")
    assert weft("location", "-i", "vendor").stdout.strip() == f"{tmp_path}/opt"
    assert Path(weft("location", "-i", "tool").stdout.strip(), "seen").read_text() == "fast"
    assert "VENDOR_MODE=" in weft("load", "--sh", "tool").stdout
    # Without Python there is no worker, and so no shell.
    assert "vendor@8" in weft("spec", "--fresh", "tool", env={"WEFT_PYTHON": "/bin/false"}).stdout
    weft("module", "tcl", "refresh", "-y")
    file = weft("module", "tcl", "find", "--full-path", "vendor").stdout.strip()
    assert 'setenv "VENDOR_MODE" "fast"' in Path(file).read_text()


@pytest.mark.parametrize("system", SYSTEMS, indirect=True)
def test_a_compiler_that_works_only_with_its_module(weft, repo, tmp_path, system):
    compiler = tmp_path / "gcc"
    compiler.write_text('#!/bin/sh\n[ "$VENDOR_MODE" = fast ] && exec gcc "$@"\n')
    compiler.chmod(0o755)
    (tmp_path / "old").write_text("#%Module\n")
    (tmp_path / "new").write_text("#%Module\nconflict old\nsetenv VENDOR_MODE fast\n")
    add(repo, "tool", 'version("1"); depends_on("c", type="build")')
    gcc = {
        "spec": "gcc@12.2.0 languages=c",
        "prefix": "/usr",
        "modules": ["new"],
        "extra_attributes": {"compilers": {"c": str(compiler)}},
    }
    weft.configure("packages", {"gcc": {"externals": [gcc]}})
    weft("install", "tool", env=after(system, tmp_path, "module load old"))
    assert Path(weft("location", "-i", "tool").stdout.strip(), "seen").read_text() == "fast"


@pytest.mark.parametrize("system", ["lmod"], indirect=True)
def test_a_recipe_may_know_its_prefix(weft, repo, tmp_path, system):
    (tmp_path / "v.lua").write_text(
        'prepend_path("PATH", "/opt/v/tools/bin")\nsetenv("V", "/opt/v")'
    )
    add(repo, "plain", 'version("8")')
    add(repo, "vendor", '''version("8")
    @property
    def external_prefix(self):
        lines = module_command("show", "v").splitlines()
        line = next(each for each in lines if '"V"' in each)
        return get_path_args_from_module_line(line)[0]''')  # fmt: skip
    prefixes = {"plain": "/opt/v/tools", "vendor": "/opt/v"}
    weft.configure(
        "packages", {n: {"externals": [{"spec": f"{n}@8", "modules": ["v"]}]} for n in prefixes}
    )
    env = with_system(system, tmp_path, tmp_path)
    for name, prefix in prefixes.items():
        assert weft("spec", "--format", "{external_path}", name, env=env).stdout.strip() == prefix


def test_modules_written_by_hand_go_with_their_install_only(weft, repo, tmp_path):
    add(repo, "tool", 'version("1")')
    root = tmp_path / "modules"
    weft.configure("modules", {"mine": {"roots": {"lmod": str(root)}}})
    elsewhere = ("-c", f"config:install_tree:root:{tmp_path}/other")
    weft("install", "tool")
    weft(*elsewhere, "install", "tool")
    weft("module", "lmod", "-n", "mine", "refresh", "-y")
    weft(*elsewhere, "uninstall", "-y", "tool")
    [name] = files(root)
    assert f"removed the module {root / name}" in weft("uninstall", "-y", "tool").stderr
    assert not files(root)


def test_an_environments_root_is_not_hidden_before_its_install(configured, tmp_path_factory):
    weft = configured("tcl", hide_implicits=True, hash_length=0, naming_scheme="{name}/{version}")
    folder = tmp_path_factory.mktemp("env")
    (folder / "spack.yaml").write_text("spack: {specs: [lib@2], view: false}")
    weft("-e", folder, "concretize")
    weft("-e", folder, "module", "tcl", "refresh", "-y")
    assert weft("-e", folder, "module", "tcl", "find", "lib").stdout == "lib/2\n"

"""Installs that Spack made: in its store as an upstream, and in weft's own with no records."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import Repo, Weft
from fetching import installed
from spack_store import SpackStore

LIB = """
has_code = False
version("2")
version("1")
variant("warp", default=True)
depends_on("c", type="build")

def install(self, spec, prefix):
    print("checking for warp.h... no")
    mkdirp(prefix.bin, prefix.include, prefix.lib.pkgconfig)
    write("lib.c", f'const char* word(void) {{ return "lib {spec.version}"; }}')
    write(join_path(prefix.include, "word.h"), "const char* word(void);")
    Executable(spack_cc)("-shared", "-fPIC", "lib.c", "-o", prefix.lib.join("libword.so"))
    write(prefix.bin.info, "#!/bin/sh\\necho features: tcp\\n")
    set_executable(prefix.bin.info)
    cache_extra_test_sources(self, "lib.c")

def setup_run_environment(self, env):
    env.set("LIB_HOME", self.prefix)

def setup_dependent_build_environment(self, env, dependent):
    env.set("WORD_FLAG", "-lword")

def test_sources(self):
    assert os.path.exists(self.test_suite.current_test_cache_dir.join("lib.c"))
"""

PROGRAM = """
has_code = False
version("1")
depends_on("c", type="build")
depends_on("lib")

def install(self, spec, prefix):
    mkdirp(prefix.bin)
    write("main.c", "#include <stdio.h>\\n#include <word.h>\\nint main() { puts(word()); }")
    Executable(spack_cc)("main.c", os.environ["WORD_FLAG"], "-o", prefix.bin.join(self.name))
"""

HELPERS = """
import os

def write(path, text):
    with open(path, "w") as file:
        file.write(text)
"""


def add_recipes(repo):
    for name, body in (("lib", LIB), ("tool", PROGRAM), ("app", PROGRAM)):
        repo.add(name, body, imports=HELPERS)


def snapshot(root):
    states = {path: path.lstat() for path in (root, *root.rglob("*"))}
    return {path: (s.st_mtime_ns, s.st_ctime_ns, s.st_size) for path, s in states.items()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Holds lib@1, and tool on lib@2."""
    folder = tmp_path_factory.mktemp("spack")
    builder, recipes = Weft(folder / "home"), Repo(folder, "test")
    add_recipes(recipes)
    builder.use(recipes)
    return SpackStore.build(builder, folder / "store", "tool", "lib@1")


def stand_on(weft, *roots):
    weft.configure("upstreams", {f"up{i}": {"install_tree": str(r)} for i, r in enumerate(roots)})


@pytest.fixture(autouse=True)
def spack(built, weft, repo):
    """It is named without its padding, and no test may change it."""
    add_recipes(repo)
    top = built.root.parents[1]
    stand_on(weft, top)
    before = snapshot(top)
    yield built
    assert snapshot(top) == before


@pytest.fixture
def listing(spack, weft, tmp_path):
    """A database of the same prefixes that a test may change."""
    stand_on(weft, tmp_path / "listing")
    return spack.listed_at(tmp_path / "listing")


def found(weft, *words, form="{name}@{version}"):
    return weft("find", "--format", form, *words).stdout.split()


def loaded(weft, spec, variable, **options):
    script = weft("load", "--sh", spec, **options).stdout + f'\necho "${variable}"'
    return subprocess.check_output(["sh", "-c", script], text=True).strip()


def test_a_package_is_built_on_one_of_spacks(weft, spack):
    lib = spack.record("lib", "2")
    weft("install", "app")
    assert found(weft, "app", form="{^lib.hash}") == [lib["spec"]["hash"]]
    graph = json.loads(weft("spec", "--json", "app").stdout)["spec"]["nodes"]
    ours = [node["name"] for node in graph if node["hash"] not in spack.records]
    assert ours == ["app", "compiler-wrapper"]
    program = installed(weft, "app") / "bin/app"
    assert weft.home in program.parents
    assert subprocess.check_output([program], text=True) == "lib 2\n"
    assert loaded(weft, "app", "LIB_HOME") == lib["path"]

    assert "upstream" in weft("uninstall", "-yR", "lib@2", status=1).stderr
    assert "upstream" in weft("install", "--overwrite", "-y", "lib@1", status=1).stderr
    weft("uninstall", "-ay")
    weft("gc", "-y")
    assert found(weft, "-x") == ["lib@1", "tool@1"]


def test_a_graph_of_spacks_is_built_with_its_wrapper_and_runtime(weft, spack):
    document = json.loads(Path(spack.record("tool")["path"], ".spack/spec.json").read_text())
    document["spec"]["nodes"][0].update(name="app", hash="a" * 32)
    (weft.home / "app.json").write_text(json.dumps(document))
    weft("install", "app.json")
    assert [path.name[:5] for path in weft.home.glob("**/linux-*/*")] == ["app-1"]
    environment = (installed(weft, "app") / ".weft/spack-build-env.txt").read_text()
    assert f"CC={spack.record('compiler-wrapper')['path']}/" in environment


def test_queries_give_spacks_hashes_and_prefixes(weft, spack):
    lib = spack.record("lib", "2")
    short = lib["spec"]["hash"][:7]
    assert f"{short} lib@2  {lib['path']}" in weft("find", "-lp", "lib").stdout
    assert installed(weft, f"/{short}") == Path(lib["path"])
    assert json.loads(weft("find", "--json", "lib@2").stdout) == [lib["spec"]]
    assert found(weft, "-X", "lib") == ["lib@2"]
    assert found(weft, "gcc", form="{external}") == ["True"]
    assert "tool" in weft("dependents", "--installed", "lib@2").stdout
    assert "lib 2" in weft("diff", "lib@1", "lib@2").stdout
    assert "checking for warp.h" in weft("logs", "lib@1").stdout
    assert "PASSED" in weft("test", "run", "lib@1").stdout


def test_recipes_run_once_for_load_modules_and_views(weft, repo, spack, tmp_path):
    home = spack.record("lib", "2")["path"]
    weft("module", "tcl", "refresh", "-y", "tool", "lib")
    assert (
        home in Path(weft("module", "tcl", "find", "--full-path", "lib@2").stdout[:-1]).read_text()
    )
    repo.add("lib", LIB.replace("LIB_HOME", "RAN_AGAIN"))
    assert loaded(weft, "tool", "LIB_HOME") == home

    weft("view", "add", tmp_path / "view", "tool")
    assert (tmp_path / "view/lib/libword.so").resolve() == Path(home, "lib/libword.so")
    assert not (tmp_path / "view/.spack").exists()
    weft("clean", "-m")
    assert not any(weft.home.glob("cache/run-env/*")) and not any(weft.home.glob("**/*.sqlite"))


def test_an_unknown_recipe_gives_the_usual_paths_until_it_turns_up(weft, repo, make_repo, spack):
    home = spack.record("lib", "2")["path"]
    weft.use()
    for _ in range(2):
        result = weft("load", "--sh", "tool")
        assert "lib may set only the usual paths" in result.stderr
        assert f"{home}/lib/pkgconfig" in result.stdout and "LIB_HOME" not in result.stdout

    other = make_repo("other")
    other.add("lib", LIB.replace("self.prefix)", '"namesake")'))
    weft.use(other)
    assert loaded(weft, "lib@2", "LIB_HOME") == "namesake"
    weft.use(other, repo)
    assert loaded(weft, "lib@2", "LIB_HOME") == home


def test_a_build_stands_on_an_install_whose_recipe_is_unknown(weft, repo, spack):
    repo.add(
        "app",
        PROGRAM.replace('"lib"', '"tool"').replace('os.environ["WORD_FLAG"]', '"-lword"'),
        imports=HELPERS,
    )
    (weft.home / "app.json").write_text(weft("spec", "--json", "app").stdout)
    shutil.rmtree(repo.root / "packages/lib")
    weft("install", "app.json")
    assert subprocess.check_output([installed(weft, "app") / "bin/app"], text=True) == "lib 2\n"


@pytest.mark.parametrize("fault", ['self.spec["mpi"].prefix)', "self.prefix)\nundefined"])
def test_a_recipe_that_fails_is_a_warning_and_is_tried_again(weft, repo, spack, fault):
    recipe = repo.add("lib", LIB.replace("self.prefix)", fault))
    result = weft("load", "--sh", "tool")
    assert str(recipe) in result.stderr and spack.record("tool")["path"] in result.stdout
    add_recipes(repo)
    assert loaded(weft, "tool", "LIB_HOME") == spack.record("lib", "2")["path"]


def test_the_doctor_reads_spacks_prefix_and_log(weft):
    rules = weft.scope / "doctor/libraries/lib.yaml"
    rules.parent.mkdir(parents=True)
    warp = {"asked": "+warp", "built": {"in": "info", "yes": "warp"}, "usable": "if built"}
    library = {"probes": {"info": {"run": "bin/info"}}, "capabilities": {"warp": warp}}
    rules.write_text(json.dumps({"library": library}))
    result = weft("doctor", "tool", status=1)
    assert "lacks warp" in result.stdout + result.stderr
    assert "checking for warp.h... no" in result.stdout + result.stderr


def test_spacks_modules_are_used_and_not_written(weft, spack, tmp_path):
    theirs = tmp_path / "modules/site-lib/2"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("#%Module\n")
    entry = {
        spack.record("lib", "2")["spec"]["hash"]: {"path": str(theirs), "use_name": "site-lib/2"}
    }
    (tmp_path / "modules/module-index.yaml").write_text(json.dumps({"module_index": entry}))
    site = {"install_tree": str(spack.root), "modules": {"tcl": str(tmp_path / "modules")}}
    weft.configure("upstreams", {"site": site})
    before = snapshot(tmp_path / "modules")

    weft("module", "tcl", "refresh", "-y", "lib@2", "tool")
    assert weft("module", "tcl", "find", "lib@2").stdout == "site-lib/2\n"
    ours = Path(weft("module", "tcl", "find", "--full-path", "tool").stdout.strip())
    assert "site-lib/2" in ours.read_text()
    weft("module", "tcl", "rm", "-y", "lib@2", status=1)
    weft("module", "tcl", "setdefault", "lib@2", status=1)
    for root in (tmp_path / "modules", spack.root):
        weft.configure("modules", {"default": {"roots": {"tcl": str(root)}}})
        refusal = weft("module", "tcl", "refresh", "-y", "--delete-tree", status=1)
        assert "will not delete" in refusal.stderr
    assert snapshot(tmp_path / "modules") == before


@pytest.mark.parametrize("version", [5, 6, 7, "reindexed"])
def test_installs_from_before_compilers_were_nodes(weft, listing, version):
    lib = listing.record("lib", "2")
    if version == "reindexed":
        notes = {"original_specfile_version": 4, "compiler": "clang@=9.0.1"}
        for spec in (record["spec"] for record in listing.records.values()):
            spec["annotations"] = notes
            edges = spec.get("dependencies", ())
            spec["dependencies"] = [e for e in edges if e["parameters"]["deptypes"] != ["build"]]
    listing.save(8 if version == "reindexed" else version)
    assert found(weft, "lib%clang@9", form="{version}:{compiler.version}") == ["1:9.0.1", "2:9.0.1"]
    assert loaded(weft, "tool", "LIB_HOME") == lib["path"]
    assert lib["spec"]["hash"] not in weft("spec", "--json", "app").stdout
    if version == 6:
        weft("install", f"app ^/{lib['spec']['hash']}")
        assert loaded(weft, "app", "LIB_HOME") == lib["path"]


def test_what_is_not_installed_or_is_deprecated_is_not_offered(weft, listing):
    old, new = listing.record("lib", "1"), listing.record("lib", "2")
    assert found(weft, "lib") == ["lib@1", "lib@2"]
    new.update(installed=False, deprecated_for=old["spec"]["hash"])
    listing.save()
    assert found(weft, "lib") == ["lib@1"]
    assert loaded(weft, "tool", "LIB_HOME") == new["path"]
    old.update(installed=False, path=None)
    listing.save()
    weft("find", "lib", status=1)
    assert len(list(weft.home.glob("cache/upstreams/*"))) == 1


def test_a_store_of_spacks_that_stands_on_another(weft, spack, tmp_path):
    upper = spack.listed_at(tmp_path / "upper", "tool")
    lower = spack.listed_at(tmp_path / "lower", "lib", "gcc-runtime")
    stand_on(weft, upper.root)
    assert found(weft, form="{name}^{^lib.version}") == ["tool^2"]
    assert "own upstream" in weft("load", "--sh", "tool").stderr
    stand_on(weft, upper.root, lower.root)
    assert loaded(weft, "tool", "LIB_HOME") == spack.record("lib", "2")["path"]
    assert upper.record("tool")["spec"]["hash"] in weft("spec", "--json", "tool").stdout


@pytest.mark.parametrize("fault", ["version", "cycle", "dependency"])
def test_a_faulty_record_is_left_out_with_what_needs_it(weft, listing, fault):
    lib = listing.record("lib", "2")["spec"]
    edge = {"name": "x", "parameters": {"deptypes": ["link"], "virtuals": []}}
    if fault == "version":
        lib["version"] = 2
    else:
        lib["dependencies"].append({**edge, "hash": lib["hash"] if fault == "cycle" else "x" * 32})
    listing.save()
    result = weft("find", "-x", "--format", "{name}@{version}")
    assert result.stdout.split() == ["lib@1"] and "leaving 2 installs out" in result.stderr


@pytest.mark.parametrize(
    "text, reason",
    [
        ('{"database": {"version": "9", "installs": [?', "version is 9"),
        ('{"database": {"installs": {}, "version": "0.9.3"}}', "version is 0.9.3"),
        ('{"database": {"version": "8", "installs": {"abc": {"spec"', "damaged"),
        ('{"database": {"version": "8", "installs": {"abc": 1}}}', "not records"),
        ('{"database": {"version": 8}}', "damaged"),
        ("", "damaged"),
        ("[" * 1000, "nest"),
    ],
    ids=lambda value: value[:20],
)
def test_a_database_that_cannot_be_read_is_refused(weft, listing, text, reason):
    weft("find")
    listing.database.write_text(text)
    refusal = weft("find", status=1).stderr
    assert str(listing.database) in refusal and reason in refusal and "hint: " in refusal


def test_a_warm_query_does_not_read_the_database(weft, spack, tmp_path):
    weft("find")
    trace = ["strace", "-y", "-e", "trace=read,pread64,mmap", weft.binary, "find", "lib"]
    result = subprocess.run(trace, env=weft.env, capture_output=True, text=True, check=True)
    assert "lib@2" in result.stdout
    assert ".sqlite>" in result.stderr and "index.json>" not in result.stderr


def test_solvers_side_by_side_read_the_database_once(weft, tmp_path):
    manifest = {"specs": ["tool", "app", "lib"], "concretizer": {"unify": False}}
    (tmp_path / "spack.yaml").write_text(json.dumps({"spack": manifest}))
    weft("list")
    trace = ["strace", "-f", "-e", "trace=/^rename", weft.binary, "-e", tmp_path, "concretize"]
    result = subprocess.run([*trace, "-j3"], env=weft.env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count('.v1.sqlite"') == 1


def test_the_derived_index_may_be_damaged_or_impossible(weft):
    weft("find")
    (derived,) = weft.home.glob("cache/upstreams/*")
    derived.write_bytes(b"x" * 5000)
    assert found(weft, "tool") == ["tool@1"]
    weft("reindex")
    assert not derived.exists()

    derived.parent.rmdir()
    derived.parent.touch()
    result = weft("find", "tool")
    assert "tool@1" in result.stdout and "cannot be kept" in result.stderr


def test_an_install_in_our_own_store_that_spack_built(weft):
    weft.configure("upstreams", {})
    weft("install", "lib")
    prefix = installed(weft, "lib")
    (prefix / ".spack").mkdir()
    for file in (prefix / ".weft").iterdir():
        if file.name.startswith(("spack-", "test")):
            file.rename(prefix / ".spack" / file.name)
        elif file.name not in ("install.json", "spec.json"):
            os.remove(file)
    assert "checking for warp.h" in weft("logs", "lib").stdout
    assert "PASSED" in weft("test", "run", "lib").stdout
    assert loaded(weft, "lib", "LIB_HOME") == str(prefix)
    assert (prefix / ".weft/run-env.json").exists()

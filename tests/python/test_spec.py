"""Spec, Version and Target, as recipes use them."""

import json
from types import SimpleNamespace

import pytest

from spack.concrete_spec import Graph
from spack.error import SpecError, UnsatisfiableSpecError
from spack.spec import Spec
from spack.target import UnsupportedMicroarchitecture, target_named
from spack.version import Version, VersionRange, any_version, ver


def node(name, version, *edges, **more):
    arch = {"platform": "linux", "platform_os": "debian12", "target": "zen3"}
    dependencies = [
        {"name": to, "hash": to, "parameters": {"deptypes": types, "virtuals": virtuals}}
        for to, types, virtuals in edges
    ]
    return dict(name=name, hash=name, version=version, arch=arch, dependencies=dependencies, **more)


def document(*nodes):
    return {"spec": {"_meta": {"version": 5}, "nodes": nodes}}


ZLIB = node("zlib", "1.3")
APP = document(
    node(
        "app",
        "2.1",
        ("gcc", ["build"], ["c"]),
        ("mpich", ["build", "link"], ["mpi"]),
        ("zlib", ["link"], []),
        parameters={"shared": True, "io": ["csv", "hdf"], "std": "17", "cflags": ["-g"]},
    ),
    node("gcc", "12.2.0", external={"path": "/usr", "extra_attributes": {"note": "old"}}),
    node("mpich", "4.1", ("zlib", ["link"], [])),
    ZLIB,
)


@pytest.fixture
def app():
    root = Spec.from_json(json.dumps(APP), {"app": "/store/app", "mpich": "/store/mpich"})
    provided = {Spec("@4:"): {Spec("mpi@:4")}, Spec("@5:"): {Spec("mpi@:5")}}
    root["mpich"].package = SimpleNamespace(provided=provided, libs="all", mpi_libs="mpi only")
    return root


def test_versions():
    version = Version("1.20-3b")
    assert (version[1], list(version), len(version)) == (20, [1, 20, 3, "b"], 4)
    forms = version.up_to(2), version.dotted, version.underscored, version.joined, version[2:]
    assert [str(form) for form in forms] == ["1.20", "1.20.3b", "1_20_3b", "1203b", "3b"]
    assert Version("1.9") < Version("1.10rc2") < Version("1.10") <= Version("1_10")
    assert Version("1.10rc2").version == ((1, 10), (2, 2))
    assert {Version("1.10"): "found"}[Version("1-10")] == "found"
    assert Version("main").isdevelop() and Version("main")[0] > 99
    assert Version("git.topic=2.5").up_to(1) == Version(2)
    with pytest.raises(TypeError):
        Version(1.10)
    with pytest.raises(ValueError, match="not a version"):
        hash(Version("1 2"))


def test_ranges():
    assert Version("1.2.9") in ver("1.2") and Version("1.2.9") not in ver("=1.2")
    assert Version("3").satisfies(VersionRange("2", "4")) and Version("3") in any_version
    assert Version("3") >= ver("2") and not Version("1") >= ver("2")
    assert str(ver(["1:2", "=7", "3"])) == "1:3,=7"
    assert not ver("1:2").intersects(ver("4:"))


def test_targets():
    zen3 = target_named("zen3")
    assert zen3.family == "x86_64" and zen3 > "zen" and "avx2" in zen3
    assert not zen3 >= "haswell" and not zen3 <= "haswell"
    assert zen3.optimization_flags("gcc", Version("12.2")) == "-march=znver3 -mtune=znver3"
    with pytest.raises(UnsupportedMicroarchitecture):
        zen3.optimization_flags("gcc", "4.8")


def test_an_abstract_spec_is_constrained_apart_from_its_copies():
    spec = Spec("app@2: ^lib")
    copy = spec.copy()
    assert spec.constrain("+shared @:3 ^lib@1") and not spec.constrain("@:4")
    assert (str(spec), str(copy)) == ("app@2:3+shared ^lib@1", "app@2: ^lib")
    assert spec.variants["shared"].value is True and "lib@1" in spec
    with pytest.raises(UnsatisfiableSpecError):
        spec.constrain("~shared")
    with pytest.raises(SpecError, match="a version must follow"):
        spec.satisfies("@")


def test_a_detected_spec():
    spec = Spec.from_detection("gcc@12.2 languages=c", external_path="/usr")
    assert spec.external and spec.version == Version("12.2")
    assert spec.format("{name}-{version}") == "gcc-12.2"


def test_a_concrete_specs_attributes(app):
    values = {name: variant.value for name, variant in app.variants.items()}
    assert values == {"shared": True, "io": ("csv", "hdf"), "std": "17"}
    assert (app.compiler_flags["cflags"], app.compiler_flags["fflags"]) == (["-g"], [])
    assert (app.prefix.bin, app["c"].prefix) == ("/store/app/bin", "/usr")
    assert app.compiler.extra_attributes == {"note": "old"}
    assert app.format("{name}{@version} {^mpi.prefix}") == "app@2.1 /store/mpich"


def test_a_virtuals_version_comes_from_the_recipe(app):
    assert app.satisfies("+shared %gcc@12 ^mpi@4") and not app.satisfies("^mpi@5:")
    assert "mpi@3:" in app and "zlib@1" in app and "zlib@2" not in app and "absent" not in app
    del app["mpich"].package.provided
    with pytest.raises(AttributeError):
        app.satisfies("^mpi@4")


def test_queries_reach_the_package(app):
    by_virtual, by_name = app["mpi: cxx, static"], app["mpich"]
    assert (by_name.libs, by_virtual.libs) == ("all", "mpi only")
    assert app.dependencies("mpich")[0].last_query.extra_parameters == ["cxx", "static"]
    with pytest.raises(KeyError):
        app["mpich"]["gcc"]


def test_documents_share_their_nodes():
    graph = Graph()
    (app,), (zlib,) = graph.add(APP), graph.add(document(ZLIB))
    app["mpi"]["zlib"].note = "shared"
    assert zlib.note == "shared"
    assert sorted(parent.name for parent in zlib.dependents()) == ["app", "mpich"]


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({}, "app gcc mpich zlib"),
        ({"order": "post", "deptype": "link"}, "zlib mpich app"),
        ({"order": "topo", "root": False}, "gcc mpich zlib"),
        ({"order": "breadth", "cover": "edges"}, "app gcc mpich zlib zlib"),
    ],
)
def test_traverse(app, options, names):
    assert [spec.name for spec in app.traverse(**options)] == names.split()


def test_a_target_knows_what_each_compiler_calls_it():
    newest = target_named("zen3").compilers["clang"][-1]
    assert newest["name"] == "znver3"
    assert Version("15.0.7").satisfies(ver(newest["versions"]))
    assert target_named("x86_64_v3").compilers["gcc"][0]["name"] == "x86-64-v3"


def test_a_query_remembers_what_was_asked(app):
    assert app["mpi:cxx"].token[:3] == (app["mpich"], "mpi", ["cxx"])


def test_a_format_reaches_below_a_prefix(app):
    assert (
        app.format("{prefix.share.man}:{^mpich.prefix.lib}")
        == "/store/app/share/man:/store/mpich/lib"
    )

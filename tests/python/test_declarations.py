"""The views of a package's directives that recipes and builds read."""

import hashlib
import textwrap

import pytest

import spack.package
import spack.repo
from spack.spec import Spec
from spack.version import Version


@pytest.fixture
def load(tmp_path):
    """load("app", body) writes a recipe and gives its class."""
    before = list(spack.repo.repositories)
    spack.repo.use([spack.repo.Repository("views", str(tmp_path))])

    def load(name, body, base="Package", imports=""):
        file = tmp_path / "packages" / name.replace("-", "_") / "package.py"
        file.parent.mkdir(parents=True)
        head = (
            f"from spack.package import *\n{imports}\nclass {spack.repo.class_name(name)}({base}):"
        )
        file.write_text(head + textwrap.indent("\n" + textwrap.dedent(body), "    "))
        return spack.repo.get_pkg_class(name)

    yield load
    spack.repo.use(before)


def test_the_whole_api_is_exported():
    assert len(set(spack.package.__all__)) == 162
    assert [name for name in spack.package.__all__ if not hasattr(spack.package, name)] == []


def test_a_recipe_can_take_its_versions_from_another(load):
    load("lib", 'version("1.10", sha256="aa", deprecated=None)')
    plugin = load(
        "lib-plugin",
        "for v, how in Lib.versions.items():\n    version(str(v), **how)",
        imports="from ..lib.package import Lib",
    )
    assert plugin.fullname == "views.lib-plugin"
    assert plugin.versions == {Version("1.10"): {"sha256": "aa"}}


def test_dependencies_under_one_condition_are_merged(load):
    app = load(
        "app",
        """
        depends_on("lib@1:", when="@2+x", type="build")
        with when("+x"):
            depends_on("lib+y", when="@2", type="run")
        extends("python")
        """,
    )
    lib = app.dependencies[Spec("@2+x")]["lib"]
    assert (str(lib.spec), lib.types) == ("lib@1:+y", {"build", "run"})
    assert app.dependency_names() == ["lib", "python", "python-venv"]
    assert list(app.extendees) == ["python"]


def test_a_patch_is_found_beside_a_base_class(load, tmp_path):
    base = load("base", 'patch("fix.patch")')
    app = load("app", "pass", "Base", "from ..base.package import Base")
    file = tmp_path / "packages/base/fix.patch"
    file.write_bytes(b"fix")
    (patch,) = app.patches[Spec()]
    assert (patch.path, patch.sha256) == (str(file), hashlib.sha256(b"fix").hexdigest())
    assert (patch.owner, base.patches[Spec()][0].owner) == ("views.app", "views.base")


def test_a_conditional_value_shows_its_condition_as_a_spec():
    (value,) = spack.package.conditional("17", when="@2:")
    assert f"{value.when} cxxstd={value}" == "@2: cxxstd=17"

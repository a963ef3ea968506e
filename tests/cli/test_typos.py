"""A slip gets the nearest valid names. Those in a solve are in tests/scenarios/typos.case."""

import pytest

NO_PACKAGE = "there is no package 'opnmpi'", "openmpi"
UPSTREAM = "weft comes with a few recipes; `weft repo add spack-packages` adds all of Spack's\n"
NO_INSTALL = "no installed package matches opnmpi", "openmpi"
NO_NAMESPACE = "no repository has the namespace 'tset'", "test"
NOT_IN_REPOSITORY = "the repository 'test' has no package 'opnmpi'", "openmpi"
RECIPE = """
    has_code = False
    version("1.0")
    provides("mpi")

    def install(self, spec, prefix):
        touch(prefix.join("libmpi.so"))
"""


@pytest.fixture(scope="module")
def stocked(site):
    weft, repo = site
    repo.add("openmpi", RECIPE)
    weft("install", "test.openmpi")
    return weft


@pytest.mark.parametrize(
    ("line", "problem", "meant"),
    [
        ("instal x", "`weft` has no command 'instal'", "install"),
        ("help instal", "`weft` has no command 'instal'", "install"),
        ("repo lst", "`weft repo` has no command 'lst'", "list"),
        ("--ofline find", "unknown option '--ofline'", "--offline"),
        ("spec --frsh x", "unknown option '--frsh'", "--fresh"),
        ("spec --deprec x", "unknown option '--deprec'", "--deprecated"),
        ("install --tset=all x", "unknown option '--tset=all'", "--test"),
        ("install --test=rot x", "--test takes root|all, not 'rot'", "root"),
        ("--color=nevr find", "--color takes always|never|auto, not 'nevr'", "never"),
    ],
)
def test_a_slip_in_the_usage(weft, line, problem, meant):
    said = weft(*line.split(), status=2).stderr
    assert said == f"error: {problem}\nhint: did you mean {meant}?\n"


@pytest.mark.parametrize(
    ("line", "problem", "meant"),
    [
        *[
            (f"{command} opnmpi", *NO_PACKAGE)
            for command in [
                "spec",
                "solve",
                "install",
                "info",
                "versions",
                "dependents",
                "dependencies",
                "graph",
            ]
        ],
        *[
            (f"{command} opnmpi", *NO_INSTALL)
            for command in ("find", "uninstall", "load", "doctor", "location -i", "dependents -i")
        ],
        *[(f"{command} tset.openmpi", *NO_NAMESPACE) for command in ("spec", "info")],
        *[(f"{command} test.opnmpi", *NOT_IN_REPOSITORY) for command in ("spec", "info")],
        ("doctor libfabrik", "no installed package matches libfabrik", "libfabric"),
        ("providers mpii", "'mpii' is not a virtual package", "mpi"),
        ("repo remove tset", "there is no repository 'tset'", "test"),
    ],
)
def test_a_slip_in_a_name(stocked, line, problem, meant):
    said = stocked(*line.split(), status=1).stderr
    more = UPSTREAM if (problem, meant) == NO_PACKAGE else ""
    assert said == f"error: {problem}\nhint: did you mean {meant}?\n{more}"


def test_a_flag_like_no_other_gets_no_guess(weft):
    said = weft("find", "--nonsense", status=2).stderr
    assert said == "error: unknown option '--nonsense'\nhint: see `weft find --help`\n"


def test_the_default_settings_are_not_doubted(weft):
    assert "there is no package" not in weft("spec", "openmpi").stderr
    assert "there is no package" not in weft("spec", "openmpi@999:", status=1).stderr

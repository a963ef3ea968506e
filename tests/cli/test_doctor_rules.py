"""The files in doctor/libraries, as far as they can be tried without the libraries themselves."""

import json
import re

import pytest
from conftest import ROOT

FILES = sorted((ROOT / "doctor/libraries").glob("*.yaml"))
every_file = pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)


@pytest.fixture(scope="module")
def weft(site):
    """One home for all, since indexing the embedded recipes costs more than any test here."""
    return site[0]


@pytest.fixture(autouse=True)
def declare(weft):
    def declare(*specs, prefix="/nowhere"):
        entries = {
            spec.partition("@")[0]: {
                "buildable": False,
                "externals": [{"spec": spec, "prefix": str(prefix)}],
            }
            for spec in specs
        }
        weft.configure("packages", entries)

    declare()
    return declare


def built(weft, name):
    report = json.loads(weft("doctor", "--json", name, status=None).stdout)["libraries"][0]
    return {name: row["built"] for name, row in report["capabilities"].items()}


def lay_out(prefix, files):
    for name, text in files.items():
        path = prefix / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)


def warnings_of(weft, spec):
    return re.findall(r"^warning: (.*)", weft("spec", spec).stderr, re.M)


@every_file
def test_an_empty_prefix_proves_nothing_either_way(weft, declare, tmp_path, file):
    declare(f"{file.stem}@4.0", prefix=tmp_path)
    assert set(built(weft, file.stem).values()) == {"unknown"}


@every_file
def test_variants_are_the_embedded_recipes_or_are_listed_as_anothers(weft, file):
    text = file.read_text()
    specs = " ".join(re.findall(r"^ +asked: ([^#\n]*)", text, re.M))
    asked = {a or b for a, b in re.findall(r"\+(\w+)|(\w+)=", specs)}
    embedded = set(re.findall(r"^ +([\w-]+) \[", weft("info", file.stem).stdout, re.M))
    listed = re.findall(r"^# Variants of other repositories' recipes: (.*)", text, re.M)
    assert asked - embedded == set(", ".join(listed).replace(",", " ").split())


@every_file
def test_mismatches_name_capabilities_that_the_other_library_has(file):
    terms = " ".join(re.findall(r"\bwith(?:out)?: (\[.*?\]|[\w.-]+)", file.read_text()))
    for other, capability in re.findall(r"([a-z]+)\.([a-z]+)", terms):
        assert f"\n    {capability}:" in file.with_stem(other).read_text()


@pytest.mark.parametrize(
    "spec", ["openmpi", "openmpi fabrics=ofi,ucx", "mpich", "mpich netmod=ucx", "ucx+verbs+rc+ud"]
)
def test_a_sound_graph_gets_no_warning(weft, spec):
    assert warnings_of(weft, spec) == []


def test_verbs_without_a_transport_is_warned_of_before_the_build(weft):
    assert warnings_of(weft, "ucx+verbs") == [
        "ucx has verbs but no InfiniBand transport; add +rc +ud"
    ]


@pytest.mark.parametrize(
    "below, spec, warning",
    [
        ("ucx@1.18+cuda+thread_multiple", "openmpi fabrics=ucx", "lacks the CUDA that its UCX has"),
        ("ucx@1.18+rocm+thread_multiple", "openmpi fabrics=ucx", "lacks the ROCm that its UCX has"),
        ("libfabric@2.1+cuda", "openmpi fabrics=ofi", "lacks the CUDA that its libfabric has"),
    ],
)
def test_a_gpu_in_only_the_lower_layer_is_warned_of(weft, declare, below, spec, warning):
    declare(below)
    assert [warning in each for each in warnings_of(weft, spec)] == [True]


def test_a_recipe_that_does_not_hand_cuda_down_is_warned_of(weft, site, declare, request):
    recipe = site[1].add(
        "gasnet",
        """
        version("2024.5.0")
        variant("cuda", default=True, description="GPUs")
        variant("conduits", default="ofi", values=("ofi", "smp"), multi=True, description="Nets")
        depends_on("libfabric", when="conduits=ofi")
        """,
    )
    request.addfinalizer(recipe.unlink)
    assert warnings_of(weft, "test.gasnet") == [
        "gasnet has CUDA over a libfabric without it; use ^libfabric+cuda"
    ]
    declare("libfabric@2.1+cuda")
    assert warnings_of(weft, "test.gasnet") == []


def test_a_static_ucx_is_read_from_its_archives(weft, declare, tmp_path):
    lay_out(tmp_path, {"lib64/libuct.a": "", "lib64/ucx/libuct_cuda.a": ""})
    declare("ucx@1.19", prefix=tmp_path)
    rows = built(weft, "ucx")
    assert (rows["cuda"], rows["verbs"], rows["threads"]) == ("yes", "no", "unknown")


def test_a_ucx_too_old_for_modules_is_not_said_to_lack_them(weft, declare, tmp_path):
    lay_out(tmp_path, {"lib/libuct.so": ""})
    declare("ucx@1.4+verbs", prefix=tmp_path)
    assert built(weft, "ucx")["verbs"] == "unknown"


def test_a_component_that_does_not_load_here_is_built_all_the_same(weft, declare, tmp_path):
    info = "#!/bin/sh\necho 'Open MPI: 5.0.7'\n"
    lay_out(tmp_path, {"bin/ompi_info": info, "lib/openmpi/mca_accelerator_cuda.so": ""})
    declare("openmpi@5.0.7", prefix=tmp_path)
    rows = built(weft, "openmpi")
    assert (rows["cuda"], rows["rocm"], rows["slurm"]) == ("yes", "no", "unknown")

"""What the embedded recipes ask of their builds and of one another. tests/stack builds them."""

import copy
import json
import subprocess
import sys

import pytest
from conftest import ROOT, Weft

RECIPES = ROOT / "recipes/spack_repo/weft"
BUILT = ["hwloc", "libfabric", "mpich", "openmpi", "pmix", "prrte", "rdma-core", "ucx"]
# The build systems' own. No embedded package has GPU code, so cuda_arch only limits the toolkit.
NOT_THE_RECIPES = {"build_system", "build_type", "generator", "ipo", "cuda_arch"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """weft, on a host that has every library that the embedded recipes can look for."""
    weft = Weft(tmp_path_factory.mktemp("cluster"))
    names = weft("list", "--tag", "host-library").stdout.split()
    weft.configure(
        "packages",
        {name: {"externals": [{"spec": f"{name}@13", "prefix": f"/opt/{name}"}]} for name in names},
    )
    return weft


def solved(weft, request):
    return json.loads(weft("spec", "--json", request).stdout)


def arguments_of(weft, documents):
    env = {
        "PYTHONPATH": str(ROOT / "python"),
        "WEFT_CAPI": str(weft.binary.parents[1] / "lib/weft/libweft-capi.so"),
        "WEFT_REPOS": json.dumps([{"namespace": "weft", "root": str(RECIPES)}]),
    }
    output = subprocess.check_output(
        [sys.executable, ROOT / "tests/cli/embedded_arguments.py"],
        input=json.dumps(documents),
        env={**weft.env, **env},
        text=True,
    )
    return json.loads(output)


def without(weft, document, variant, value):
    """The same root, but for one value of one variant. A solve might change others with it."""
    changed = copy.deepcopy(document)
    root, name = changed["spec"]["nodes"][0], variant["name"]
    if variant["kind"] == "single":
        other = next(each["value"] for each in variant["values"] if each["value"] != value)
        return solved(weft, f"{root['name']}@={root['version']} {name}={other}")
    if variant["kind"] == "bool":
        root["parameters"][name] = False
    else:
        root["parameters"][name] = sorted({*root["parameters"][name]} - {value}) or ["none"]
    return changed


@pytest.mark.parametrize("name", BUILT)
def test_every_value_of_every_variant_reaches_the_build(cluster, name):
    recipe = json.loads(cluster("info", "--json", name).stdout)
    requests, documents = [], []
    for variant in recipe["variants"]:
        values = {each["value"] for each in variant["values"]} - {"false", "none"}
        for value in sorted(values) if variant["name"] not in NOT_THE_RECIPES else ():
            wanted = f"{name} {variant['name']}={value}"
            tries = [f"{wanted} @={each['version']}" for each in recipe["versions"]]
            results = {each: cluster("spec", "--json", each, status=None) for each in tries}
            assert any(result.returncode == 0 for result in results.values()), results
            for request, result in results.items():
                if result.returncode == 0:
                    document = json.loads(result.stdout)
                    requests.append(request)
                    documents += [document, without(cluster, document, variant, value)]

    given = arguments_of(cluster, documents)
    assert requests
    assert [r for r, on, off in zip(requests, given[::2], given[1::2]) if on == off] == []


def test_no_recipe_with_options_is_left_out_of_that(cluster):
    names = cluster("list").stdout.split()
    recipes = map(json.loads, cluster("info", "--json", *names).stdout.splitlines())
    with_options = [
        recipe["name"]
        for recipe in recipes
        if recipe["versions"] and {each["name"] for each in recipe["variants"]} - NOT_THE_RECIPES
    ]
    assert with_options == BUILT


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("ucx", "--without-cuda --without-verbs --without-rc --enable-compiler-opt=3"),
        ("ucx+dc", "--with-dc --with-rc --with-mlx5-dv --with-verbs=/store/rdma-core"),
        ("ucx+debug", "--enable-debug --enable-compiler-opt=0"),
        ("ucx+gdrcopy", "--with-gdrcopy=/opt/gdrcopy --with-cuda=/opt/cuda"),
        ("ucx target=x86_64_v2", "--without-avx --with-sse42"),
        ("libfabric fabrics=verbs", "--enable-verbs=/store/rdma-core --enable-rxm --disable-efa"),
        ("openmpi", "--enable-mpi-fortran=usempif08 --with-prrte=/store/prrte --without-ucx"),
        ("openmpi+openshmem", "--enable-oshmem --with-ucx=/store/ucx"),
        ("openmpi+pmi", "--with-pmi=/opt/slurm --with-slurm"),
        ("openmpi fabrics=verbs", "--with-verbs=/store/rdma-core"),
        ("prrte schedulers=tm", "--with-tm=/opt/openpbs --with-pbs --without-slurm"),
        ("mpich netmod=ucx", "--with-device=ch4:ucx --with-ucx=/store/ucx --without-libfabric"),
    ],
)
def test_configure_is_given(cluster, request_, expected):
    if "x86_64" in request_ and "x86_64" not in subprocess.getoutput("uname -m"):
        pytest.skip("the target is of another family than this machine")
    [given] = arguments_of(cluster, [solved(cluster, request_)])
    assert [word for word in expected.split() if word not in given] == []


@pytest.mark.parametrize(
    ("request_", "variant", "reached"),
    [
        ("openmpi+cuda fabrics=ofi,ucx", "cuda", {"openmpi", "hwloc", "libfabric", "ucx"}),
        ("openmpi@4+cuda fabrics=ofi,ucx", "cuda", {"openmpi", "hwloc", "libfabric", "ucx"}),
        ("openmpi+rocm fabrics=ofi,ucx", "rocm", {"openmpi", "hip", "libfabric", "ucx"}),
        ("openmpi+ipv6", "ipv6", {"openmpi", "pmix", "prrte"}),
        ("openmpi fabrics=ofi,ucx", "cuda", set()),
    ],
)
def test_support_reaches_the_layers_below(cluster, request_, variant, reached):
    nodes = solved(cluster, request_)["spec"]["nodes"]
    assert {node["name"] for node in nodes if node["parameters"].get(variant)} == reached


def test_the_launcher_gets_the_schedulers_of_open_mpi(cluster):
    assert "schedulers:=sge,slurm" in next(
        line
        for line in cluster("spec", "openmpi schedulers=sge,slurm").stdout.splitlines()
        if "^prrte" in line
    )


def test_cuda_over_a_ucx_without_it_is_refused_naming_both(cluster):
    message = cluster("spec", "openmpi+cuda fabrics=ucx ^ucx~cuda", status=1).stderr
    assert "you asked for openmpi+cuda fabrics=ucx ^ucx~cuda" in message
    assert "openmpi+cuda fabrics=ucx needs ucx+cuda" in message

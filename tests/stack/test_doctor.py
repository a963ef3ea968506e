"""The doctor's rows, against what the libraries do and what their own tools say.

The specs are those of the other files here, so nothing more is built.
"""

import json
import re
import subprocess

import pytest

costly = pytest.mark.costly
DEBIAN = {
    "libfabric": "libfabric-bin",
    "mpich": "mpich",
    "openmpi": "openmpi-bin",
    "pmix": "libpmix-bin",
    "ucx": "ucx-utils",
}


def having(report, column):
    rows = report["capabilities"]
    return {name for name in rows if rows[name][column] in ("yes", True)}


def examine(stack, spec):
    """Installs `spec`, and gives the report of each library in it by name."""
    stack.install(spec)
    found = json.loads(
        stack.run(stack.binary, "doctor", "--json", f"/{stack.hash_of(spec)}").stdout
    )
    assert [each for each in found["findings"] if each["check"] in ("missing", "mismatch")] == []
    for report in found["libraries"]:
        assert having(report, "asked") <= having(report, "built")
        assert "unknown" not in {row["built"] for row in report["capabilities"].values()}
    return {report["name"]: report for report in found["libraries"]}


def tool(stack, report, program, *options):
    return stack.run(f"{report['prefix']}/bin/{program}", *options).stdout


@pytest.mark.parametrize(
    "spec, more",
    [
        ("ucx +cma +thread_multiple", "threads"),
        pytest.param("ucx +verbs +rc +ud", "verbs rc ud", marks=costly),
        pytest.param(
            "ucx +dc +dm +ib_hw_tm +rdmacm +thread_multiple +ud",
            "verbs rc ud dc mlx5 device-memory tag-matching rdmacm threads",
            marks=costly,
        ),
    ],
)
def test_ucx(stack, spec, more):
    ucx = examine(stack, spec)["ucx"]
    assert having(ucx, "built") == {"shm", "tcp", "cma", *more.split()}

    # The doctor goes by files; configure's own list must agree.
    modules = re.search(r'uct_MODULES +"(.*)"', tool(stack, ucx, "ucx_info", "-b"))[1].split(":")
    rows = {"cma": "cma", "cuda": "cuda", "ib": "verbs", "knem": "knem", "rdmacm": "rdmacm"}
    assert {rows[each] for each in modules if each} == having(ucx, "built") & set(rows.values())
    transports = set(re.findall(r"Transport: (\w+)", tool(stack, ucx, "ucx_info", "-d")))
    assert having(ucx, "usable") & {"tcp", "cma"} == transports & {"tcp", "cma"}


@pytest.mark.parametrize(
    "spec, more",
    [
        ("libfabric", "udp"),
        pytest.param(
            "libfabric +cuda fabrics=efa,rxm,shm,tcp,verbs", "cuda efa verbs", marks=costly
        ),
    ],
)
def test_libfabric(stack, request, spec, more):
    if "+cuda" in spec:
        request.getfixturevalue("cuda")
    libfabric = examine(stack, spec)["libfabric"]
    assert having(libfabric, "built") == {"rxm", "shm", "tcp", *more.split()}
    listed = set(re.findall(r"^(?:ofi_)?(\w+):", tool(stack, libfabric, "fi_info", "-l"), re.M))
    assert having(libfabric, "built") - {"cuda"} == listed & set(libfabric["capabilities"])
    assert having(libfabric, "usable") >= {"rxm", "shm", "tcp"}


@pytest.mark.parametrize(
    "spec, more",
    [
        ("openmpi fabrics=ucx", "ucx fortran"),
        pytest.param("openmpi ~fortran fabrics=ofi", "ofi", marks=costly),
        pytest.param(
            "openmpi@4.1.4 +openshmem fabrics=ofi,ucx", "ofi ucx fortran openshmem", marks=costly
        ),
        pytest.param(
            "openmpi +cuda +openshmem ~fortran fabrics=ucx", "ucx cuda openshmem", marks=costly
        ),
    ],
)
def test_openmpi(stack, request, spec, more):
    if "+cuda" in spec:
        request.getfixturevalue("cuda")
    reports = examine(stack, spec)
    built = having(reports["openmpi"], "built") - {"srun"}  # the rules for Slurm have their tests
    assert built == {"shm", "tcp", "threads", "pmix", *more.split()}
    assert having(reports["pmix"], "usable") == {"client", "shared-store"}

    everything = tool(stack, reports["openmpi"], "ompi_info", "--parsable", "--all")
    signs = {
        "cuda": "mpi_built_with_cuda_support:value:true",
        "fortran": "bindings:use_mpi_f08:yes",
        "ofi": "mca:mtl:ofi:",
        "romio": "mca:io:romio",
        "ucx": "mca:pml:ucx:",
    }
    assert {row for row, sign in signs.items() if sign in everything} == built & set(signs)


@costly
def test_mpich(stack):
    mpich = examine(stack, "mpich")["mpich"]
    assert having(mpich, "built") == {"shm", "ofi", "threads", "pmi1", "slurm", "fortran", "romio"}
    assert "ch4:ofi" in tool(stack, mpich, "mpichversion")


@pytest.fixture(scope="module")
def debian(stack, tmp_path_factory):
    """debian("ucx", "+cuda") examines Debian's build. It is only unpacked, so no build finds it."""
    root = tmp_path_factory.mktemp("debian")
    if "bookworm" not in stack.run("cat", "/etc/os-release").stdout:
        pytest.skip("the rows expected are those of Debian 12's builds")
    # The libraries that hold what is examined, even if this host has them; and all that it lacks.
    wanted = [*DEBIAN.values(), "libfabric1", "libmpich12", "libopenmpi3", "libpmix2", "libucx0"]
    apt = {"capture_output": True, "text": True, "cwd": root, "env": {**stack.env, "LC_ALL": "C"}}
    plan = subprocess.run(["apt-get", "-s", "--no-install-recommends", "install", *wanted], **apt)
    wanted += re.findall(r"^Inst (\S+)", plan.stdout, re.M)
    if subprocess.run(["apt-get", "download", *set(wanted)], **apt).returncode:
        pytest.skip("the distribution's archive cannot supply its libraries")
    for package in root.glob("*.deb"):
        stack.run("dpkg", "-x", package, root)
    for psm in root.glob(
        "usr/lib/libpsm1/libpsm_infinipath.so.1.*"
    ):  # as update-alternatives would
        (root / "usr/lib/libpsm_infinipath.so.1").symlink_to(psm)
    (root / "home/config").mkdir(parents=True)

    def examine_external(name, variants=""):
        (package,) = root.glob(f"{DEBIAN[name]}_*.deb")
        version = re.search(r"_([\d.]+)", package.name)[1]
        external = {"spec": f"{name}@{version} {variants}", "prefix": str(root / "usr")}
        settings = {"packages": {name: {"externals": [external]}}}
        (root / "home/config/packages.yaml").write_text(json.dumps(settings))
        env = {
            **stack.env,
            "WEFT_HOME": str(root / "home"),
            "LD_LIBRARY_PATH": ":".join(map(str, root.glob("lib/*-linux-gnu"))),
        }
        done = subprocess.run(
            [stack.binary, "doctor", "--json", name], env=env, capture_output=True, text=True
        )
        found = json.loads(done.stdout)
        return done.returncode, found["libraries"][0], found["findings"]

    return examine_external


@pytest.mark.parametrize(
    "name, variants, present, absent",
    [
        ("ucx", "+verbs+rc+ud+thread_multiple", "tcp cma verbs rc ud rdmacm", "cuda rocm knem"),
        ("openmpi", "fabrics=ofi,ucx schedulers=slurm", "cma ofi ucx pmix slurm", "cuda pmi2 lsf"),
        ("mpich", "netmod=ucx +fortran", "ucx pmi1 fortran romio", "ofi cuda pmix pmi2"),
        ("libfabric", "fabrics=rxm,tcp,verbs", "shm tcp rxm verbs", "cuda rocm cxi"),
        ("pmix", "", "client munge compression", ""),
    ],
)
def test_debians_builds_as_externals(debian, name, variants, present, absent):
    status, report, findings = debian(name, variants)
    assert (status, findings) == (0, [])
    expected = {**dict.fromkeys(present.split(), "yes"), **dict.fromkeys(absent.split(), "no")}
    assert {row: report["capabilities"][row]["built"] for row in expected} == expected
    assert having(report, "usable")


def test_debians_ucx_is_caught_claiming_cuda(debian):
    status, _, findings = debian("ucx", "+cuda")
    assert status == 1
    assert [each["message"] for each in findings] == ["lacks cuda, which +cuda asks for"]

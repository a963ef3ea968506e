"""`host` and `--fit`, on sysfs trees laid out as the kernel's documentation describes them."""

import json
import platform

import pytest


class Sysfs:
    def __init__(self, weft):
        self.root = weft.home / "sys"
        self.slots = 0

    def write(self, folder, **attributes):
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        for name, value in attributes.items():
            (self.root / folder / name.rstrip("_")).write_text(f"{value}\n")

    def link(self, path, target):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).symlink_to(self.root / target)

    def pci(self, driver, vendor, device="0x0001", kind="0x020700"):
        self.slots += 1
        address = f"0000:{self.slots:02x}:00.0"
        folder = f"devices/pci0000:00/{address}"
        self.write(folder, vendor=vendor, device=device, class_=kind)
        self.write(f"bus/pci/drivers/{driver}")
        self.link(f"{folder}/driver", f"bus/pci/drivers/{driver}")
        self.link(f"bus/pci/devices/{address}", folder)
        return folder

    def member(self, kind, name, driver):
        parent = self.pci(driver, "0x15b3")
        self.link(f"{parent}/{kind}/{name}/device", parent)
        self.link(f"class/{kind}/{name}", f"{parent}/{kind}/{name}")
        return f"class/{kind}/{name}"

    def rdma(self, name, driver, *ports, node_type="1: CA"):
        folder = self.member("infiniband", name, driver)
        self.write(folder, node_type=node_type)
        for number, (layer, state) in enumerate(ports, 1):
            self.write(f"{folder}/ports/{number}", link_layer=layer, state=state)

    def nvidia(self, device):
        self.pci("nvidia", "0x10de", device, "0x030200")

    def amd(self, *versions):
        for number, version in enumerate((0, *versions)):
            lines = f"simd_count {440 if version else 0}\ngfx_target_version {version}"
            self.write(f"class/kfd/kfd/topology/nodes/{number}", properties=lines)


UP, DOWN = "4: ACTIVE", "1: DOWN"
ADAPTERS = {
    "infiniband": lambda sys: sys.rdma("mlx5_0", "mlx5_core", ("InfiniBand", UP)),
    "roce": lambda sys: sys.rdma("bnxt_re0", "bnxt_en", ("Ethernet", UP)),
    "iwarp": lambda sys: sys.rdma("cxgb4_0", "cxgb4", ("Ethernet", UP), node_type="4: RNIC"),
    "efa": lambda sys: sys.rdma("efa_0", "efa", ("Unknown", UP), node_type="7: unspecified"),
    "omni-path": lambda sys: sys.rdma("hfi1_0", "hfi1", ("InfiniBand", UP)),
    "slingshot": lambda sys: sys.member("cxi", "cxi0", "cxi_ss1"),
}


@pytest.fixture
def sysfs(weft):
    return Sysfs(weft)


def host(weft, **options):
    return json.loads(weft("host", "--json", **options).stdout)


def declare(weft, *specs):
    externals = {s.split("@")[0]: {"externals": [{"spec": s, "prefix": "/opt/x"}]} for s in specs}
    weft.configure("packages", externals)


def solved(weft, *words):
    """Each node's variants, and what was said."""
    result = weft("spec", "--json", *words)
    nodes = json.loads(result.stdout)["spec"]["nodes"]
    return {node["name"]: node["parameters"] for node in nodes}, result.stderr


@pytest.mark.parametrize("kind", ADAPTERS)
def test_each_kind_of_adapter_is_told_apart(weft, sysfs, kind):
    ADAPTERS[kind](sysfs)
    assert [(each["kind"], each["active"]) for each in host(weft)["adapters"]] == [(kind, True)]


def test_the_report(weft, sysfs, tmp_path):
    sysfs.rdma("mlx4_0", "mlx4_core", ("InfiniBand", DOWN), ("InfiniBand", UP), ("Ethernet", DOWN))
    for device in ("0x20b0", "0x20b0", "0x2330", "0xffff"):
        sysfs.nvidia(device)
    sysfs.pci("nvswitch", "0x10de", "0x22a3", "0x068000")
    sysfs.amd(90010, 90402, 110000)
    sysfs.write("module/knem")
    (tmp_path / "sbatch").touch(0o755)
    lines = weft("host", env={"PATH": f"{tmp_path}:{weft.env['PATH']}"}).stdout.splitlines()
    lines = [" ".join(line.split()) for line in lines]
    assert lines[2] == "libc " + "@".join(platform.libc_ver())
    assert "gcc@" in lines[3]
    assert lines[4:] == [
        "adapters infiniband mlx4_0 (mlx4_core)",
        "roce mlx4_0 (mlx4_core), down",
        "GPUs 1 x amd gfx1100",
        "1 x amd gfx90a",
        "1 x amd gfx942",
        "2 x nvidia 80",
        "1 x nvidia 90",
        "1 x nvidia of unknown architecture",
        "modules knem",
        "scheduler slurm",
    ]


@pytest.mark.parametrize(
    ("kind", "fabric", "library", "wanted"),
    [
        ("infiniband", "ucx", "ucx", dict.fromkeys(("verbs", "rc", "ud", "dc", "mlx5_dv"), True)),
        ("roce", "ucx", "ucx", {"rc": True, "rdmacm": True, "dc": False}),
        ("efa", "ofi", "libfabric", {"fabrics": ["efa", "rxm", "shm", "tcp", "udp"]}),
        ("omni-path", "ofi", "libfabric", {"fabrics": ["psm2", "rxm", "shm", "tcp", "udp"]}),
    ],
)
def test_the_stack_is_fitted_to_the_adapter(weft, sysfs, kind, fabric, library, wanted):
    declare(weft, "opa-psm2@12.0")
    ADAPTERS[kind](sysfs)
    graph, said = solved(weft, "--fit", "openmpi")
    assert graph["openmpi"]["fabrics"] == [fabric]
    assert wanted.items() <= graph[library].items()
    assert f"Fitted: {library}" in said and "warning" not in said


@pytest.mark.parametrize(
    ("gpus", "variant"), [(lambda s: s.nvidia("0x2330"), "cuda"), (lambda s: s.amd(90010), "rocm")]
)
def test_gpu_support_reaches_every_layer(weft, sysfs, gpus, variant):
    declare(weft, "cuda@12.4", "hip@6.2.0", "hsa-rocr-dev@6.2.0")
    gpus(sysfs)
    graph, said = solved(weft, "--fit", "openmpi", "fabrics=ucx")
    assert graph["openmpi"][variant] and graph["ucx"][variant] and "warning" not in said
    if variant == "cuda":
        assert graph["openmpi"]["cuda_arch"] == graph["ucx"]["cuda_arch"] == ["90"]


def test_a_recipe_that_insists_on_an_architecture_gets_one(weft, sysfs, repo):
    repo.add(
        "app",
        """
        version("1")
        variant("rocm", default=False)
        variant("amdgpu_target", values=any_combination_of("gfx90a"), sticky=True, when="+rocm")
        conflicts("+rocm amdgpu_target=none")
        """,
    )
    (weft.scope / "fit.yaml").write_text("fit: {amd: {app: +rocm}}")
    sysfs.amd(90010)
    assert solved(weft, "--fit", "app")[0]["app"]["amdgpu_target"] == ["gfx90a"]


def test_what_cannot_be_had_is_named_and_the_rest_is_kept(weft, sysfs):
    declare(weft, "cuda@12.4")
    ADAPTERS["slingshot"](sysfs)
    sysfs.nvidia("0x2330")
    graph, said = solved(weft, "--fit", "openmpi~cuda")
    assert graph["openmpi"]["fabrics"] == ["ofi"] and graph["libfabric"]["cuda"]
    assert "--fit does without openmpi+cuda: you asked for openmpi~cuda\n" in said
    assert "--fit does without libfabric fabrics=cxi: libfabric cannot have" in said
    assert "no solution" in weft("spec", "--fit", "ucx+rc~verbs", status=1).stderr


def test_a_missing_refinement_does_not_change_the_fabric(weft, sysfs):
    weft.configure("packages", {"knem": {"buildable": False, "require": "@0"}})
    ADAPTERS["infiniband"](sysfs)
    sysfs.write("module/knem")
    graph, said = solved(weft, "--fit", "openmpi")
    assert graph["openmpi"]["fabrics"] == ["ucx"] and graph["ucx"]["dc"]
    assert "--fit does without ucx+knem: ucx+knem needs knem" in said


def test_unused_hardware_gets_a_warning(weft, sysfs):
    sysfs.rdma("mlx5_1", "mlx5_core", ("Ethernet", DOWN))
    assert "warning" not in solved(weft, "openmpi")[1]
    ADAPTERS["infiniband"](sysfs)
    assert solved(weft, "openmpi", "fabrics=ucx", "^ucx+verbs+rc")[1] == (
        "warning: ucx leaves the infiniband adapter mlx5_0 unused; --fit asks for ucx+rc+ud+verbs\n"
    )
    assert "openmpi leaves" in solved(weft, "openmpi")[1]
    assert solved(weft, "openmpi fabrics=ofi ^libfabric fabrics=verbs")[1] == ""
    assert solved(weft, "hwloc")[1] == ""


def test_a_site_adds_rules_and_keeps_its_requirements(weft, sysfs):
    ADAPTERS["infiniband"](sysfs)
    weft.configure("packages", {"all": {"require": "+debug"}})
    (weft.scope / "fit.yaml").write_text("fit:\n  mlx5_core: {ucx: +mlx5_dv +ib_hw_tm}\n")
    ucx = solved(weft, "--fit", "ucx")[0]["ucx"]
    assert (ucx["ib_hw_tm"], ucx["dc"], ucx["rc"], ucx["debug"]) == (True, False, True, True)


def test_a_variant_on_a_virtual_constrains_its_provider(weft):
    declare(weft, "cuda@12.4")
    assert solved(weft, "mpi+cuda")[0]["openmpi"]["cuda"]
    assert solved(weft, "mpi netmod=ucx")[0]["mpich"]["netmod"] == "ucx"


def test_another_machine_is_read_from_its_report(weft, sysfs, tmp_path):
    ADAPTERS["efa"](sysfs)
    node = {**host(weft), "target": platform.machine()}
    sysfs.root.rename(tmp_path / "gone")
    (weft.home / "node.json").write_text("\ufeff" + json.dumps(node, indent=1), newline="\r\n")
    first = weft("spec", "--fit=node.json", "openmpi").stdout.splitlines()[0]
    assert "fabrics:=ofi" in first and f"target={platform.machine()} " in first
    assert "fabrics:=none" in weft("spec", "--fit", "openmpi").stdout


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "newer weft"),
        ({"version": None}, "does not describe a machine"),
        ({"target": "zen99"}, "node.json:5:12: unknown target 'zen99'"),
        ({"target": "power9le"}, "cannot build for a power9le"),
        ({"gpus": [{"vendor": "nvidia", "architecture": "90 +debug"}]}, "no GPU's architecture"),
    ],
)
def test_a_wrong_report_is_refused(weft, change, message):
    (weft.home / "node.json").write_text(json.dumps({**host(weft), **change}, indent=1))
    assert message in weft("spec", "--fit=node.json", "ucx", status=1).stderr

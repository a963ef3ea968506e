"""Finding CUDA, Slurm and the like on the host. Each stand-in is laid out as its makers do."""

import json
import os
import platform
import subprocess

import pytest

MULTIARCH = f"lib/{platform.machine()}-linux-gnu"


def defines(template, **values):
    return "".join(f"#define {template.format(name)} {value}\n" for name, value in values.items())


def prints(text):
    return f"#!/bin/sh\necho '{text}'\n"


def cuda(version):
    return {
        "lib64/libcudart.so": "",
        "bin/nvcc": prints(f"Cuda compilation tools, release 99, V{version}"),
    }


def lay_out(prefix, files):
    """A library is compiled, with its text as a string within it."""
    for name, text in files.items():
        path = prefix / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if ".so" in name:
            source = f'const char* banner(void) {{ return "{text}"; }}'
            command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", path]
            subprocess.run(command, input=source, text=True, check=True)
        else:
            path.write_text(text)
            path.chmod(0o755)
    return str(prefix)


@pytest.fixture
def host(site):
    """weft, where no variable or folder on PATH leads to this machine's own libraries."""
    weft = site[0]
    kept = ("WEFT_HOME", "WEFT_OFFLINE", "WEFT_PYTHON", "HOME", "NO_COLOR")
    weft.env = {"PATH": "/usr/bin:/bin", **{k: v for k, v in weft.env.items() if k in kept}}
    return weft


def found(weft, request, **env):
    node = json.loads(weft("spec", "--json", request, env=env).stdout)["spec"]["nodes"][0]
    return node["version"], node["external"]["path"]


ROCM = {".info/version": "6.2.4-139\n"}
HIP_HEADER = {"include/hip/hip_version.h": defines("HIP_VERSION_{}", MAJOR=5, MINOR=2, PATCH=21153)}
NVSHMEM_VERSION = defines("NVSHMEM_VENDOR_{}_VERSION", MAJOR=3, MINOR=4, PATCH=5)
STAND_INS = {
    "cuda@=12.4.131": cuda("12.4.131"),
    "cuda@=12.8": {"lib/libcudart.so": "", "include/cuda.h": "#define CUDA_VERSION 12080\n"},
    "hip@=6.2.4 +rocm": {"lib/libamdhip64.so": "", **ROCM, **HIP_HEADER},
    "hip@=5.2": {f"{MULTIARCH}/libamdhip64.so": "", **HIP_HEADER},
    "hsa-rocr-dev@=6.2.4": {"lib/libhsa-runtime64.so": "", **ROCM},
    "llvm-amdgpu@=6.2.4": {"bin/amdclang": prints(""), **ROCM},
    "rccl@=6.2.4": {"lib/librccl.so": "", **ROCM},
    "rccl@=5.4.3": {"lib/librccl.so": "", "lib/librccl.so.1.0.50403": ""},
    "nccl@=2.21.5 +cuda": {
        "lib/libnccl.so": "",
        "include/nccl.h": defines("NCCL_{}", MAJOR=2, MINOR=21, PATCH=5).replace("\n", "\r\n"),
    },
    "nvshmem@=3.4.5 +ucx +mpi ~nccl ~gdrcopy ~libfabric": {
        "lib/libnvshmem_host.so": "",
        "include/non_abi/nvshmem_version.h": NVSHMEM_VERSION,
        "include/non_abi/nvshmem_build_options.h": defines("NVSHMEM_{}_SUPPORT", UCX="", MPI="")
        + "/* #undef NVSHMEM_USE_NCCL */\n",
    },
    "gasnet@=2022.9.2 conduits:=smp,udp segment=large +cuda ~rocm ~debug": {
        "lib/libgasnet-smp-par.a": "",
        "lib/libgasnet-udp-seq.a": "",
        "include/gasnet_config.h": defines(
            "GASNET_RELEASE_VERSION_{}", MAJOR=2022, MINOR=9, PATCH=2
        )
        + "#define GASNET_SEGMENT_LARGE 1\n#define GASNETI_MK_CLASS_CUDA_UVA_ENABLED 1\n",
    },
    "aws-ofi-nccl@=1.14.2 +cuda": {"lib/libnccl-net.so": "Initializing aws-ofi-nccl 1.14.2"},
    "aws-ofi-nccl@=1.18.0 +rocm ~cuda": {"lib/librccl-net.so": "Initializing aws-ofi-nccl 1.18.0"},
    "aws-ofi-rccl@=1.4.0": {"lib/librccl-net.so": "NET/OFI Using aws-ofi-rccl 1.4.0"},
    "gdrcopy@=2.4": {
        "lib/libgdrapi.so": "",
        "include/gdrapi.h": defines("GDR_API_{}_VERSION", MAJOR=2, MINOR=4),
    },
    "knem@=1.1.4": {"include/knem_io.h": "", "lib/pkgconfig/knem.pc": "Version: 1.1.4\n"},
    "xpmem@=2.6.5": {"lib64/libxpmem.so": "", "lib64/pkgconfig/cray-xpmem.pc": "Version: 2.6.5\n"},
    "slurm@=23.11.4 ~pmix": {"bin/srun": prints("slurm 23.11.4")},
    "slurm@=22.05.8 +pmix": {
        "include/slurm/slurm_version.h": "#define SLURM_VERSION_NUMBER 0x160508\n",
        f"{MULTIARCH}/slurm-wlm/mpi_pmix_v4.so": "",
    },
    "openpbs@=23.06.06": {"include/tm.h": "", "bin/qstat": prints("pbs_version = 23.06.06")},
    "opa-psm2@=2.2": {
        "lib64/libpsm2.so": "",
        "include/psm2.h": defines("PSM2_VERNO_{}", MAJOR="0x02 /* ! */", MINOR="0x02"),
    },
    "psm@=1.16": {
        "lib64/libpsm_infinipath.so": "",
        "include/psm.h": defines("PSM_VERNO_{}", MAJOR="0x01", MINOR="0x10"),
    },
    "mxm@=3.6": {
        "lib/libmxm.so": "",
        "include/mxm/api/mxm_version.h": defines("MXM_VERNO_{}", MAJOR=3, MINOR=6),
    },
    "libfuse@=3.14.0": {"lib/libfuse3.so": "", "lib/pkgconfig/fuse3.pc": "Version: 3.14.0\n"},
    "binutils@=2.40": {"include/bfd.h": "", "bin/objdump": prints("GNU objdump (Debian) 2.40")},
    "openjdk@=17.0.15": {"include/jni.h": "", "release": 'JAVA_VERSION="17.0.15"\n'},
    "maven@=3.9.6": {"bin/mvn": prints("Apache Maven 3.9.6 (bc0240f)")},
}


@pytest.mark.parametrize("spec", STAND_INS)
def test_version_and_variants_are_read_from_the_installation(host, tmp_path, spec):
    prefix = lay_out(tmp_path / "odd #name", STAND_INS[spec])
    assert found(host, spec, CMAKE_PREFIX_PATH=prefix)[1] == prefix


def test_lsf_is_found_above_the_folder_of_its_libraries(host, tmp_path):
    prefix = lay_out(tmp_path / "10.1", {"include/lsf/lsbatch.h": "", "linux/lib/libbat.so": ""})
    assert found(host, "lsf", LSF_LIBDIR=f"{prefix}/linux/lib") == ("10.1", prefix)


def test_a_variable_beats_a_search_path_though_its_version_is_older(host, tmp_path):
    old, new = lay_out(tmp_path / "old", cuda("90.1")), lay_out(tmp_path / "new", cuda("90.2"))
    path = f"{new}/bin:{host.env['PATH']}"
    assert found(host, "cuda", PATH=path) == ("90.2", new)
    assert found(host, "cuda", PATH=path, CUDA_HOME=old) == ("90.1", old)
    assert found(host, "cuda", PATH=path, CUDA_HOME=str(tmp_path / "gone")) == ("90.2", new)
    assert found(host, "cuda", LD_LIBRARY_PATH=f"{old}/lib64/") == ("90.1", old)


def test_an_arrival_an_upgrade_and_a_moved_link_are_noticed(host, tmp_path):
    link = tmp_path / "cuda"
    host("spec", "cuda@90:", env={"CUDA_HOME": str(link)}, status=1)
    for folder, version in (("a", "90.1"), ("a", "90.2"), ("b", "90.3")):
        prefix = lay_out(tmp_path / folder, cuda(version))
        link.unlink(missing_ok=True)
        link.symlink_to(prefix)
        assert found(host, "cuda", CUDA_HOME=str(link)) == (version, prefix)


def test_a_library_is_looked_for_only_when_needed_and_only_once(host, tmp_path):
    files = cuda("90.1")
    files["bin/nvcc"] += f"echo >> {tmp_path}/runs\n"
    env = {"CUDA_HOME": lay_out(tmp_path / "cuda", files)}
    host("spec", "openmpi fabrics=ofi,ucx", env=env)
    assert not (tmp_path / "runs").exists()
    assert "cuda@90.1" in host("spec", "ucx+cuda", env=env).stdout
    assert (
        "cuda@90.1" in host("spec", "hwloc+cuda", env={**env, "WEFT_PYTHON": "/bin/false"}).stdout
    )
    assert (tmp_path / "runs").read_text() == "\n"


def test_a_configured_library_hides_those_on_the_host(weft, tmp_path):
    weft.configure("packages", {"cuda": {"externals": [{"spec": "cuda@12.0", "prefix": "/opt/c"}]}})
    assert found(weft, "cuda", CUDA_HOME=lay_out(tmp_path, cuda("90.1"))) == ("12.0", "/opt/c")


def test_a_broken_installation_is_named_and_hides_no_other(host, tmp_path):
    broken = lay_out(tmp_path / "a", {**cuda(""), "bin/nvcc": "#!/no/such/shell\n"})
    sound = lay_out(tmp_path / "b", cuda("90.1"))
    result = host("spec", "cuda", env={"CMAKE_PREFIX_PATH": os.pathsep.join([broken, sound])})
    assert "cuda@90.1" in result.stdout
    assert f"cannot tell whether cuda is in {broken}" in result.stderr


def test_one_plugin_is_not_taken_for_another_of_the_same_file_name(host, tmp_path):
    prefix = lay_out(tmp_path, {"lib/librccl-net.so": "Initializing aws-ofi-nccl 99.0"})
    host("spec", "aws-ofi-rccl@99", env={"CMAKE_PREFIX_PATH": prefix}, status=1)


@pytest.mark.parametrize("request_", ["gasnet@9999", "ucx+knem ^knem@9999", "app"])
def test_the_error_for_a_missing_one_says_how_to_build_it(host, site, request_):
    site[1].add("app", 'version("1.0")\ndepends_on("aws-ofi-rccl")')
    message = host("spec", request_, status=1).stderr
    assert "it builds with upstream's recipes (`weft repo add spack-packages`)" in message
    assert "put its prefix on CMAKE_PREFIX_PATH" in message

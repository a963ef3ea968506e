import os

from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.cuda import CudaPackage
from spack_repo.weft.build_systems.debian import debian_url
from spack_repo.weft.build_systems.options import switches, with_libraries

# The --enable option of each variant, and then the --with option.
FEATURES = {
    "assertions": "assertions",
    "cma": "cma",
    "debug": "debug",
    "logging": "logging",
    "numa": "numa",
    "openmp": "openmp",
    "optimizations": "optimizations",
    "parameter_checking": "params-check",
    "thread_multiple": "mt",
}
PARTS = {name: name.replace("_", "-") for name in "dc dm ib_hw_tm mlx5_dv pic rc ud".split()}

# For each option that takes a prefix: when it is on, and the package whose prefix it takes.
LIBRARIES = {
    "bfd": ("+backtrace_detail", "binutils"),
    "cuda": ("+cuda", "cuda"),
    "fuse3": ("+vfs", "libfuse"),
    "gdrcopy": ("+gdrcopy", "gdrcopy"),
    "java": ("+java", "java"),
    "knem": ("+knem", "knem"),
    "rdmacm": ("+rdmacm", "rdma-core"),
    "rocm": ("+rocm", "hip"),
    "verbs": ("+verbs", "rdma-core"),
    "xpmem": ("+xpmem", "xpmem"),
}

# configure's name for each instruction set, and the name that it has among a target's features.
SIMD = {"avx": "avx", "sse41": "sse4_1", "sse42": "sse4_2"}


class Ucx(AutotoolsPackage, CudaPackage):
    """Unified Communication X: messages, remote memory access and atomics for HPC runtimes.

    Shared memory and TCP always work. InfiniBand and RoCE need `+verbs` and a transport: `+rc+ud`
    for any adapter, and `+dc+mlx5_dv` as well for NVIDIA's.
    """

    homepage = "https://openucx.org"

    license("BSD-3-Clause")

    version(
        "1.13.1",
        url=debian_url("bookworm", "ucx_1.13.1.orig.tar.xz"),
        sha256="1a88e09ca1b406c046a469c2ae271d2c330050b5664c0bcd9890e26c6ef09f3c",
    )

    # Between the processes of a node
    variant("cma", default=True, description="Copy between processes with Cross Memory Attach")
    variant("knem", default=False, description="Copy between processes with the KNEM module")
    variant("xpmem", default=False, description="Map other processes' memory with XPMEM")

    # InfiniBand and RoCE
    variant("verbs", default=False, description="Drive InfiniBand and RoCE adapters")
    variant("rc", default=False, description="Build the Reliable Connection transport")
    variant("ud", default=False, description="Build the Unreliable Datagram transport")
    variant("dc", default=False, description="Build the Dynamically Connected transport")
    variant("mlx5_dv", default=False, description="Drive mlx5 adapters directly, not through verbs")
    variant("dm", default=False, description="Send short messages from the adapter's memory")
    variant("ib_hw_tm", default=False, description="Let the adapter match tags")
    variant("rdmacm", default=False, description="Connect through the RDMA connection manager")

    # GPUs
    variant("gdrcopy", default=False, description="Copy to NVIDIA GPUs with the CPU")
    variant("rocm", default=False, description="Build for AMD GPUs")

    # The library
    variant("java", default=False, description="Build the Java bindings")
    variant("numa", default=True, description="Place memory with libnuma")
    variant("thread_multiple", default=False, description="Let threads share a worker")
    variant("examples", default=True, description="Install the examples' sources")
    variant("openmp", default=False, description="Let ucx_perftest run several threads")

    # Finding faults
    variant("assertions", default=False, description="Check internal invariants at run time")
    variant("backtrace_detail", default=False, description="Name source lines in backtraces")
    variant("debug", default=False, description="Build for a debugger")
    variant("logging", default=False, description="Keep the log levels finer than debug")
    variant("parameter_checking", default=False, description="Check the arguments of each call")
    variant("vfs", default=False, description="Show a running process's state as a file system")

    # The generated code
    with default_args(values=("0", "1", "2", "3"), description="The level of optimisation"):
        variant("opt", default="3")
        variant("opt", default="0", when="+debug")
    variant("optimizations", default=False, description="Tune for the CPU that builds, on Arm")
    variant("pic", default=True, description="Make static libraries position-independent too")
    variant(
        "libs",
        default="shared",
        values=("shared", "static"),
        multi=True,
        description="The kinds of library to build",
    )
    variant(
        "simd",
        values=auto_or_any_combination_of(*SIMD),
        description="The vector instructions to use; auto takes the target's",
    )

    # configure drops each of these without a word if what it rests on is off.
    with when("~verbs"):
        for _part in ("dm", "mlx5_dv", "rc", "rdmacm", "ud"):
            conflicts(f"+{_part}", msg=f"{_part} is part of the verbs module")
    for _part in ("dc", "ib_hw_tm"):
        conflicts(f"+{_part} ~rc", msg=f"{_part} extends the rc transport")
        conflicts(f"+{_part} ~mlx5_dv", msg=f"{_part} needs an mlx5 adapter, driven directly")
    conflicts("+gdrcopy ~cuda", msg="gdrcopy is part of the CUDA module")

    patch("cuda-13-context.patch", when="@1.13.1 +cuda")

    for _when, _package in LIBRARIES.values():
        depends_on(_package, when=_when)
    depends_on("hsa-rocr-dev", when="+rocm")
    depends_on("numactl", when="+numa")

    with default_args(type="build"):
        depends_on("c")
        depends_on("cxx")
        depends_on("autoconf")
        depends_on("automake")
        depends_on("libtool")
        depends_on("m4")
        depends_on("maven", when="+java")
        depends_on("pkgconfig")

    sanity_check_is_file = ["bin/ucx_info", "include/ucp/api/ucp.h"]

    @property
    def libs(self) -> LibraryList:
        names = ["libucp", "libuct", "libucs", "libucm"]
        shared = self.spec.satisfies("libs=shared")
        return find_libraries(names, root=self.prefix, shared=shared, recursive=True)

    def patch(self) -> None:
        # configure fills in templates in this folder, which Debian's tarball has renamed.
        if not os.path.exists("debian"):
            symlink("debian.upstream", "debian")

    def simd_options(self) -> list[str]:
        if not self.spec.satisfies("simd=auto"):
            return self.with_or_without("simd")
        return [
            f"--with-{name}" if feature in self.spec.target else f"--without-{name}"
            for name, feature in SIMD.items()
        ]

    def configure_args(self) -> list[str]:
        return [
            "--disable-dependency-tracking",
            "--disable-doxygen-doc",
            "--without-go",
            "--without-ugni",
            f"--enable-compiler-opt={self.spec.variants['opt'].value}",
            *self.enable_or_disable("libs"),
            *self.simd_options(),
            *switches(self.spec, FEATURES),
            *switches(self.spec, PARTS, words=("with", "without")),
            *with_libraries(self.spec, LIBRARIES),
        ]

    @property
    def install_targets(self) -> list[str]:
        return ["install"] if "+examples" in self.spec else ["install", "dist_examples_DATA="]

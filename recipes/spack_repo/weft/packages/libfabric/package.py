from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.cuda import CudaPackage
from spack_repo.weft.build_systems.debian import debian_url
from spack_repo.weft.build_systems.options import switches, with_libraries

# The providers that drive hardware, and the package through which each does.
DRIVERS = {"efa": "rdma-core", "psm2": "opa-psm2", "verbs": "rdma-core", "xpmem": "xpmem"}

# For each option that takes a prefix: when it is on, and the package whose prefix it takes.
LIBRARIES = {
    "cuda": ("+cuda", "cuda"),
    "gdrcopy": ("+gdrcopy", "gdrcopy"),
    "rocr": ("+rocm", "hsa-rocr-dev"),
}


class Libfabric(AutotoolsPackage, CudaPackage):
    """Open Fabrics Interfaces: one API over many kinds of network."""

    homepage = "https://libfabric.org"

    license("BSD-2-Clause OR GPL-2.0-only")

    version(
        "2.1.0",
        url=debian_url("trixie", "libfabric_2.1.0.orig.tar.xz"),
        sha256="1a66369772d5bb151737214af1c478993e969cf298e8f9ed369e7a2ab8d8c6df",
    )

    variant(
        "fabrics",
        default="rxm,shm,tcp,udp",
        values=sorted(("mrail", "rxd", "rxm", "shm", "sockets", "tcp", "udp", *DRIVERS)),
        multi=True,
        description="The providers to build",
    )
    variant("debug", default=False, description="Build with assertions and debug logging")
    variant("gdrcopy", default=False, description="Copy to NVIDIA GPUs with the CPU")
    variant("rocm", default=False, description="Build for AMD GPUs")
    variant(
        "cuda_dlopen",
        default=True,
        when="+cuda",
        description="Load CUDA at run time, so that nodes without its driver work too",
    )

    conflicts("+gdrcopy ~cuda", msg="gdrcopy copies to CUDA's memory")
    requires("fabrics=rxm", when="fabrics=verbs", msg="MPI reaches verbs through rxm")
    requires("fabrics=shm", when="fabrics=efa", msg="within a node, efa sends through shm")

    for _provider, _package in DRIVERS.items():
        depends_on(_package, when=f"fabrics={_provider}")
    for _when, _package in LIBRARIES.values():
        depends_on(_package, when=_when)

    with default_args(type="build"):
        depends_on("c")
        depends_on("autoconf")
        depends_on("automake")
        depends_on("libtool")
        depends_on("m4")

    sanity_check_is_file = ["bin/fi_info", "lib/libfabric.so"]

    def driver_prefix(self, provider: str) -> Optional[Prefix]:
        return self.spec[DRIVERS[provider]].prefix if provider in DRIVERS else None

    def configure_args(self) -> list[str]:
        # configure would use each of these that the build host happens to have.
        optional = "dsa lttng neuron synapseai uring ze"
        return [
            "--disable-dependency-tracking",
            "--disable-static",
            "--enable-only",
            *self.enable_or_disable("fabrics", activation_value=self.driver_prefix),
            *switches(self.spec, {"cuda_dlopen": "cuda-dlopen", "debug": "debug"}),
            *with_libraries(self.spec, LIBRARIES),
            *(f"--without-{library}" for library in optional.split()),
        ]

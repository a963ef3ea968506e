from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.cuda import CudaPackage
from spack_repo.weft.build_systems.debian import debian_url


class Hwloc(AutotoolsPackage, CudaPackage):
    """Describes a machine's sockets, caches, cores and memory, and binds work to them."""

    homepage = "https://www.open-mpi.org/projects/hwloc/"

    license("BSD-3-Clause")

    version(
        "2.9.0",
        url=debian_url("bookworm", "hwloc_2.9.0.orig.tar.bz2"),
        sha256="b3fb1a43a14d8fbcd8e976de5ede2ea7ce1d768ed173adb33c7ceaaf098dc970",
    )

    depends_on("c", type="build")

    sanity_check_is_file = ["lib/libhwloc.so"]

    def configure_args(self) -> list[str]:
        # configure would link each of these that the build host happens to have.
        optional = "cairo gl levelzero libudev libxml2 nvml opencl pci rsmi"
        return [
            "--disable-dependency-tracking",
            "--without-x",
            *self.enable_or_disable("cuda"),
            *self.with_or_without("cuda", activation_value="prefix"),
            *(f"--disable-{library}" for library in optional.split()),
        ]

from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.debian import debian_url


class Libfabric(AutotoolsPackage):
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
        values=("rxd", "rxm", "shm", "sockets", "tcp", "udp"),
        multi=True,
        description="The providers to build",
    )
    variant("debug", default=False, description="Build with assertions and debug logging")

    with default_args(type="build"):
        depends_on("c")
        depends_on("autoconf")
        depends_on("automake")
        depends_on("libtool")
        depends_on("m4")

    sanity_check_is_file = ["bin/fi_info", "lib/libfabric.so"]

    def configure_args(self) -> list[str]:
        # configure would use each of these that the build host happens to have.
        optional = "cuda dsa gdrcopy lttng neuron rocr synapseai uring ze"
        return [
            "--disable-dependency-tracking",
            "--disable-static",
            "--disable-xpmem",
            "--enable-only",
            *self.enable_or_disable("fabrics"),
            *self.enable_or_disable("debug"),
            *(f"--without-{library}" for library in optional.split()),
        ]

from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.debian import debian_url


class Numactl(AutotoolsPackage):
    """Places processes and their memory on NUMA nodes."""

    homepage = "https://github.com/numactl/numactl"

    license("LGPL-2.1-only AND GPL-2.0-only")

    version(
        "2.0.16",
        url=debian_url("bookworm", "numactl_2.0.16.orig.tar.gz"),
        sha256="a35c3bdb3efab5c65927e0de5703227760b1101f5e27ab741d8f32b3d5f0a44c",
    )

    with default_args(type="build"):
        depends_on("c")
        depends_on("autoconf")
        depends_on("automake")
        depends_on("libtool")
        depends_on("m4")

    sanity_check_is_file = ["lib/libnuma.so"]

    @property
    def libs(self) -> LibraryList:
        return find_libraries("libnuma", root=self.prefix.lib)

    def configure_args(self) -> list[str]:
        return ["--disable-dependency-tracking", "--disable-static"]

from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.debian import debian_url


class Libnl(AutotoolsPackage):
    """Speaks netlink, the protocol of the Linux kernel's network tables."""

    homepage = "https://github.com/thom311/libnl"

    license("LGPL-2.1-only")

    version(
        "3.7.0",
        url=debian_url("bookworm", "libnl3_3.7.0.orig.tar.gz"),
        sha256="9fe43ccbeeea72c653bdcf8c93332583135cda46a79507bfd0a483bb57f65939",
    )

    with default_args(type="build"):
        depends_on("c")
        depends_on("bison")
        depends_on("flex")
        depends_on("m4")
        depends_on("pkgconfig")

    sanity_check_is_file = ["lib/libnl-3.so", "lib/libnl-route-3.so"]

    @property
    def libs(self) -> LibraryList:
        return find_libraries(["libnl-route-3", "libnl-3"], root=self.prefix.lib)

    def configure_args(self) -> list[str]:
        return ["--disable-cli", "--disable-dependency-tracking", "--disable-static"]

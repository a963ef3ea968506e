import sys

from spack.package import *
from spack_repo.weft.build_systems.cmake import CMakePackage
from spack_repo.weft.build_systems.debian import debian_url


class RdmaCore(CMakePackage):
    """The verbs libraries, and their drivers for InfiniBand, RoCE, iWARP and EFA adapters."""

    homepage = "https://github.com/linux-rdma/rdma-core"

    license("GPL-2.0-only OR Linux-OpenIB")

    version(
        "56.1",
        url=debian_url("trixie", "rdma-core_56.1.orig.tar.gz"),
        sha256="63ce7f2baa7242c2dbc76375dac957c420187dd27f8c5e148efc07971ee522a8",
    )

    variant("static", default=False, description="Build static libraries too")

    depends_on("libnl")

    with default_args(type="build"):
        depends_on("c")
        depends_on("pkgconfig")

    sanity_check_is_file = ["bin/ibv_devinfo", "include/infiniband/verbs.h"]

    @property
    def libs(self) -> LibraryList:
        return find_libraries(["librdmacm", "libibverbs"], root=self.prefix, recursive=True)

    def cmake_args(self) -> list[str]:
        return [
            self.define_from_variant("ENABLE_STATIC", "static"),
            self.define("CMAKE_INSTALL_LIBDIR", "lib"),
            # librdmacm looks here for the host's address service.
            self.define("CMAKE_INSTALL_RUNDIR", "/var/run"),
            self.define("PYTHON_EXECUTABLE", sys.executable),
            self.define("NO_MAN_PAGES", True),
            self.define("NO_PYVERBS", True),
            # CMake would use each of these that the build host happens to have.
            self.define("ENABLE_VALGRIND", False),
            self.define("CMAKE_DISABLE_FIND_PACKAGE_Systemd", True),
            self.define("CMAKE_DISABLE_FIND_PACKAGE_UDev", True),
        ]

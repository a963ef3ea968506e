from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.debian import debian_url

# The variants that are plain switches, and the configure option of each.
SWITCHES = {
    "assertions": "assertions",
    "cma": "cma",
    "debug": "debug",
    "logging": "logging",
    "numa": "numa",
    "openmp": "openmp",
    "parameter_checking": "params-check",
    "thread_multiple": "mt",
}


class Ucx(AutotoolsPackage):
    """Unified Communication X: messages, remote memory access and atomics for HPC runtimes.

    This recipe builds the shared memory and TCP transports.
    """

    homepage = "https://openucx.org"

    license("BSD-3-Clause")

    version(
        "1.13.1",
        url=debian_url("bookworm", "ucx_1.13.1.orig.tar.xz"),
        sha256="1a88e09ca1b406c046a469c2ae271d2c330050b5664c0bcd9890e26c6ef09f3c",
    )

    variant("assertions", default=False, description="Check internal invariants at run time")
    variant("cma", default=True, description="Copy between processes with Cross Memory Attach")
    variant("debug", default=False, description="Build without optimisation")
    variant("logging", default=False, description="Keep the log levels finer than debug")
    variant("numa", default=True, description="Place memory with libnuma")
    variant("openmp", default=False, description="Let ucx_perftest run several threads")
    variant("parameter_checking", default=False, description="Check the arguments of each call")
    variant("thread_multiple", default=False, description="Let threads share a worker")

    depends_on("numactl", when="+numa")

    with default_args(type="build"):
        depends_on("c")
        depends_on("cxx")
        depends_on("autoconf")
        depends_on("automake")
        depends_on("libtool")
        depends_on("m4")
        depends_on("pkgconfig")

    sanity_check_is_file = ["bin/ucx_info", "lib/libucp.so"]

    @property
    def libs(self) -> LibraryList:
        return find_libraries(["libucp", "libuct", "libucs", "libucm"], root=self.prefix.lib)

    def patch(self) -> None:
        # configure fills in templates in this folder, which Debian's tarball has renamed.
        symlink("debian.upstream", "debian")

    def configure_args(self) -> list[str]:
        args = ["--disable-dependency-tracking", "--disable-static"]
        for name, option in SWITCHES.items():
            args += self.enable_or_disable(option, variant=name)
        # configure would use each of these that the build host happens to have.
        optional = "bfd cuda fuse3 gdrcopy go java knem rdmacm rocm ugni verbs xpmem"
        return args + [f"--without-{library}" for library in optional.split()]

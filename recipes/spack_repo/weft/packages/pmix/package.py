from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.debian import debian_url


class Pmix(AutotoolsPackage):
    """The interface through which parallel programs are launched and find one another."""

    homepage = "https://openpmix.github.io"

    license("BSD-3-Clause-Open-MPI")

    version(
        "4.2.2",
        url=debian_url("bookworm", "pmix_4.2.2.orig.tar.xz"),
        sha256="4a534a8f87220c6f0d1b4b3195820f585ffaf3ceb8e21e40460d58439b81d47b",
    )

    patch("include-private-variables.patch", when="@4.2.2")

    depends_on("hwloc@2")
    depends_on("libevent@2.0.21:")

    with default_args(type="build"):
        depends_on("c")
        depends_on("autoconf")
        depends_on("automake")
        depends_on("libtool")
        depends_on("m4")
        depends_on("flex")
        depends_on("perl")
        depends_on("pkgconfig")

    sanity_check_is_file = ["lib/libpmix.so"]

    def autoreconf(self, spec: Spec, prefix: Prefix) -> None:
        self.spec["perl"].command("autogen.pl")

    def configure_args(self) -> list[str]:
        return [
            "--disable-dependency-tracking",
            "--disable-static",
            f"--with-hwloc={self.spec['hwloc'].prefix}",
            f"--with-libevent={self.spec['libevent'].prefix}",
            "--without-tests-examples",
            # configure would link each of these that the build host happens to have.
            *(f"--without-{library}" for library in ("curl", "jansson", "munge", "zlib")),
        ]

    @run_after("install")
    def silence_advice_to_install_zlib(self) -> None:
        with open(self.prefix.etc.join("pmix-mca-params.conf"), "a") as settings:
            settings.write("pcompress_base_silence_warning = 1\n")

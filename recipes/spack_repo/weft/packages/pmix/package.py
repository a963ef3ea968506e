import os

from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.debian import OPEN_MPI_5, debian_url, folder_of


class Pmix(AutotoolsPackage):
    """The interface through which parallel programs are launched and find one another."""

    homepage = "https://openpmix.github.io"

    license("BSD-3-Clause-Open-MPI")

    # The copy that comes with Open MPI 5.
    version("5.0.5", **OPEN_MPI_5)
    version(
        "4.2.2",
        url=debian_url("bookworm", "pmix_4.2.2.orig.tar.xz"),
        sha256="4a534a8f87220c6f0d1b4b3195820f585ffaf3ceb8e21e40460d58439b81d47b",
    )

    variant("ipv6", default=False, description="Use IPv6 addresses too")

    patch("include-private-variables.patch", when="@4.2.2")

    depends_on("hwloc@2")
    depends_on("libevent@2.0.21:")

    with default_args(type="build"):
        depends_on("c")
        depends_on("perl")
        depends_on("pkgconfig")
        for _tool in ("autoconf", "automake", "flex", "libtool", "m4"):
            depends_on(_tool, when="@:4")

    sanity_check_is_file = ["lib/libpmix.so"]

    filter_compiler_wrappers("pmixcc-wrapper-data.txt", relative_root="share/pmix")

    @property
    def configure_directory(self) -> str:
        return folder_of("3rd-party/openpmix", self.stage.source_path)

    def autoreconf(self, spec: Spec, prefix: Prefix) -> None:
        if not os.path.exists(os.path.join(self.configure_directory, "configure")):
            self.spec["perl"].command("autogen.pl")

    def configure_args(self) -> list[str]:
        # configure would link each of these that the build host happens to have.
        optional = "munge zlib zlibng" if self.spec.satisfies("@5:") else "curl jansson munge zlib"
        return [
            "--disable-dependency-tracking",
            "--disable-static",
            f"--with-hwloc={self.spec['hwloc'].prefix}",
            f"--with-libevent={self.spec['libevent'].prefix}",
            "--without-tests-examples",
            *self.enable_or_disable("ipv6"),
            *(f"--without-{library}" for library in optional.split()),
        ]

    @run_after("install")
    def silence_advice_to_install_zlib(self) -> None:
        with open(self.prefix.etc.join("pmix-mca-params.conf"), "a") as settings:
            settings.write("pcompress_base_silence_warning = 1\n")

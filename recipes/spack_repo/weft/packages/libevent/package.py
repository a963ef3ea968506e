from spack.package import *
from spack_repo.weft.build_systems.autotools import AutotoolsPackage
from spack_repo.weft.build_systems.debian import debian_url


class Libevent(AutotoolsPackage):
    """Calls back when a descriptor is ready, a timer expires or a signal arrives."""

    homepage = "https://libevent.org"

    license("BSD-3-Clause")

    version(
        "2.1.12",
        url=debian_url("bookworm", "libevent_2.1.12-stable.orig.tar.gz"),
        sha256="92e6de1be9ec176428fd2367677e61ceffc2ee1cb119035037a27d346b0403bb",
    )

    depends_on("c", type="build")

    sanity_check_is_file = ["lib/libevent_core.so", "lib/libevent_pthreads.so"]

    def configure_args(self) -> list[str]:
        unwanted = ("dependency-tracking", "libevent-regress", "openssl", "samples", "static")
        return [f"--disable-{feature}" for feature in unwanted]

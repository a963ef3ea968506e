from spack.package import *
from spack_repo.weft.build_systems.host import HostTool


class Pkgconf(HostTool):
    """Tells a build the flags that a library needs. The older pkg-config serves as well."""

    homepage = "http://pkgconf.org"

    executables = [r"^(pkgconf|pkg-config)$"]
    version_pattern = r"^(\d[\d.]*)"

    provides("pkgconfig")

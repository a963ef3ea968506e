from spack.package import *
from spack_repo.weft.build_systems.host import HostPackage


class Musl(HostPackage):
    """The C library of Alpine and other small systems."""

    homepage = "https://musl.libc.org"
    tags = ["runtime"]

    provides("libc")
    provides("iconv")

    # The compiler finds these by itself.
    libs = LibraryList([])
    headers = HeaderList([])

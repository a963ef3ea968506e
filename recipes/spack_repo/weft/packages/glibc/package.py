from spack.package import *
from spack_repo.weft.build_systems.host import HostPackage


class Glibc(HostPackage):
    """The GNU C library."""

    homepage = "https://www.gnu.org/software/libc/"
    tags = ["runtime"]

    provides("libc")
    provides("iconv")

    # The compiler finds these by itself.
    libs = LibraryList([])
    headers = HeaderList([])

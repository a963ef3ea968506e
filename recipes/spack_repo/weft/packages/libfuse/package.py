from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place


class Libfuse(HostLibrary):
    """Lets a program serve a file system."""

    homepage = "https://github.com/libfuse/libfuse"

    library = "libfuse3.so"

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        return place.pkg_config_version("fuse3")

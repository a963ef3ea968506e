from spack.package import *
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, dotted


class Mxm(HostLibrary):
    """Mellanox's messaging library, which UCX replaced."""

    homepage = "https://network.nvidia.com"

    library = "libmxm.so"
    places = ("/opt/mellanox/mxm",)

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        return dotted(place.macros("mxm/api/mxm_version.h"), "MXM_VERNO_{}", "MAJOR MINOR")

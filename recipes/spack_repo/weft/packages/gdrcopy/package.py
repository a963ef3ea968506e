from spack.package import *
from spack_repo.weft.build_systems.cuda import CudaPackage
from spack_repo.weft.build_systems.host_library import HostLibrary
from spack_repo.weft.build_systems.survey import Place, dotted


class Gdrcopy(HostLibrary, CudaPackage):
    """Lets the CPU copy to and from an NVIDIA GPU's memory, with little latency."""

    homepage = "https://github.com/NVIDIA/gdrcopy"

    library = "libgdrapi.so"
    variables = ("GDRCOPY_HOME", "GDRCOPY_ROOT")
    places = ("/usr/local/gdrcopy", "/opt/gdrcopy")

    @classmethod
    def version_in(cls, place: Place) -> Optional[str]:
        return dotted(place.macros("gdrapi.h"), "GDR_API_{}_VERSION", "MAJOR MINOR")
